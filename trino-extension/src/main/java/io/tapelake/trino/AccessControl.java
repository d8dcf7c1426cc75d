package io.tapelake.trino;

import io.trino.spi.connector.CatalogSchemaName;
import io.trino.spi.connector.CatalogSchemaRoutineName;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.security.Identity;
import io.trino.spi.security.SystemAccessControl;
import io.trino.spi.security.SystemSecurityContext;
import io.trino.spi.security.ViewExpression;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Answers Trino's {@link SystemAccessControl} from the rules.
 *
 * <p>It goes by the names of methods, since their signatures change from release to release. A
 * question that it does not know, as a later Trino may ask, is answered yes for the owner alone.
 */
final class AccessControl implements InvocationHandler {
  // Masks are analysed as this user, whose name no sign-in can carry.
  private static final String MASKER = "tapelake:mask";
  private static final String LAKE = "lake";
  private static final String SCHEMA = "surveillance";
  private static final Set<String> SESSION_PROPERTIES =
      Set.of("query_max_execution_time", "query_max_run_time", "join_distribution_type");
  // Their table is an argument, which Trino does not show here, so it could be audit.
  private static final Set<String> BLIND_PROCEDURES =
      Set.of("register_table", "unregister_table", "rollback_to_snapshot");

  private final Supplier<Rules> source;

  AccessControl(Supplier<Rules> source) {
    this.source = source;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] args)
      throws Throwable {
    String name = method.getName();
    if (args == null || name.equals("getColumnMasks") || isOfManyTables(method)) {
      return InvocationHandler.invokeDefault(proxy, method, args);
    }

    Question question = new Question(source.get(), user(args[0]), Arrays.asList(args));
    if (method.getReturnType() == boolean.class) {
      return question.isAllowed(name);
    } else if (method.getReturnType() != void.class) {
      Object answer = question.answer(name);
      return answer == null ? InvocationHandler.invokeDefault(proxy, method, args) : answer;
    } else if (question.isAllowed(name)) {
      return null;
    }

    throw new AccessDeniedException(question.refusal(name));
  }

  /** Its default asks about each table in turn. */
  private static boolean isOfManyTables(Method method) {
    return method.getName().equals("filterColumns") && method.getReturnType() != Set.class;
  }

  private static String user(Object first) {
    if (first instanceof SystemSecurityContext context) {
      return context.getIdentity().getUser();
    }

    return first instanceof Identity identity ? identity.getUser() : "";
  }

  private record Question(Rules rules, String user, List<Object> args) {
    boolean isAllowed(String method) {
      return switch (method) {
        // Trino asks checkCanImpersonateUser whenever the user is not the principal.
        case "checkCanSetUser" -> true;
        case "checkCanImpersonateUser" ->
            rules.isConsole(user) && rules.isPerson(last(String.class));
        case "canAccessCatalog" -> mayUse(last(String.class));
        case "checkCanExecuteQuery", "checkCanShowSchemas", "checkCanShowTables" -> isKnown();
        case "checkCanShowFunctions" -> isKnown();
        case "checkCanShowColumns" -> mayRead(table());
        case "checkCanSelectFromColumns", "checkCanCreateViewWithSelectFromColumns" ->
            user.equals(MASKER)
                || (mayRead(table()) && (rules.isUnrestricted(user) || !namesHiddenColumn()));
        case "checkCanShowCreateTable" -> mayRead(table()) && rules.isUnrestricted(user);
        case "canExecuteFunction" ->
            rules.isOwner(user)
                || (last(CatalogSchemaRoutineName.class).getCatalogName().equals(Pseudonyms.CATALOG)
                    && mayUse(Pseudonyms.CATALOG));
        case "checkCanSetSystemSessionProperty" ->
            rules.isOwner(user) || (isKnown() && SESSION_PROPERTIES.contains(last(String.class)));
        // Statistics cover every desk's rows, so the connector has them off.
        case "checkCanSetCatalogSessionProperty" ->
            rules.isOwner(user)
                || (rules.isUnrestricted(user) && last(String.class).equals("statistics_enabled"));
        case "checkCanDropSchema", "checkCanRenameSchema" ->
            rules.isOwner(user) && !args.contains(new CatalogSchemaName(LAKE, SCHEMA));
        case "checkCanExecuteProcedure" ->
            rules.isOwner(user)
                && !BLIND_PROCEDURES.contains(
                    last(CatalogSchemaRoutineName.class).getRoutineName());
        default -> rules.isOwner(user) && !namesAudit();
      };
    }

    /** Null for Trino's default, which gives nothing. */
    @Nullable Object answer(String method) {
      return switch (method) {
        case "getRowFilters" -> filter().stream().toList();
        case "getColumnMask" -> mask();
        case "filterCatalogs" -> keep(catalog -> mayUse((String) catalog));
        case "filterSchemas" -> keep(schema -> isKnown());
        case "filterTables" ->
            keep(
                table ->
                    mayRead(
                        new CatalogSchemaTableName(last(String.class), (SchemaTableName) table)));
        case "filterColumns" -> keep(column -> mayRead(table()));
        default ->
            rules.isOwner(user) && method.startsWith("filter") ? args.get(args.size() - 1) : null;
      };
    }

    /** Such as "Cannot insert into table lake.surveillance.orders as equities-analyst". */
    String refusal(String method) {
      String action = method.replace("checkCan", "").replace("FromColumns", "From");
      String objects =
          args.stream()
              .filter(
                  arg -> arg instanceof String || arg.getClass().getSimpleName().endsWith("Name"))
              .map(arg -> " " + arg)
              .collect(Collectors.joining());
      return "Cannot%s%s as %s"
          .formatted(action.replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT), objects, user);
    }

    private Optional<ViewExpression> filter() {
      CatalogSchemaTableName table = table();
      if (!isInSchema(table)) {
        return expression(mayRead(table) ? null : "false");
      }

      return expression(rules.filter(user, table.getSchemaTableName().getTableName()));
    }

    private Optional<ViewExpression> mask() {
      if (!isInSchema(table())) {
        return Optional.empty();
      }

      String column = last(String.class);
      String sql = rules.mask(user, table().getSchemaTableName().getTableName(), column);
      // Only text has pseudonyms, and a mask of the wrong type would stop every query.
      boolean isMisfit =
          (Pseudonyms.FUNCTION + "(\"" + column + "\")").equals(sql)
              && !(last(Type.class) instanceof VarcharType);
      return expression(isMisfit ? "NULL" : sql);
    }

    private static Optional<ViewExpression> expression(@Nullable String sql) {
      return Optional.ofNullable(sql)
          .map(text -> ViewExpression.builder().identity(MASKER).expression(text).build());
    }

    private boolean isKnown() {
      return rules.isOwner(user) || rules.isPerson(user);
    }

    /** Whoever can make pseudonyms can tell whose they are. */
    private boolean mayUse(String catalog) {
      return switch (catalog) {
        case LAKE, "system" -> isKnown() || user.equals(MASKER);
        case Pseudonyms.CATALOG -> user.equals(MASKER) || rules.seesClients(user);
        default -> rules.isOwner(user);
      };
    }

    private boolean mayRead(CatalogSchemaTableName table) {
      String schema = table.getSchemaTableName().getSchemaName();
      if (isInSchema(table)) {
        return rules.mayRead(user, table.getSchemaTableName().getTableName());
      } else if (table.getCatalogName().equals("system") && schema.equals("jdbc")) {
        return isKnown();
      } else if (schema.equals("information_schema")) {
        return mayUse(table.getCatalogName());
      }

      // DESCRIBE and SHOW CATALOGS need nothing more, and system.runtime has others' queries.
      return rules.isOwner(user)
          || (table.getCatalogName().equals(LAKE) && rules.isUnrestricted(user));
    }

    private boolean namesHiddenColumn() {
      return ((Collection<?>) args.get(args.size() - 1))
          .stream().anyMatch(column -> column.toString().startsWith("$"));
    }

    private boolean namesAudit() {
      return args.stream()
          .anyMatch(
              arg ->
                  arg instanceof CatalogSchemaTableName table
                      && isInSchema(table)
                      && Rules.isAudit(table.getSchemaTableName().getTableName()));
    }

    private static boolean isInSchema(CatalogSchemaTableName table) {
      return table.getCatalogName().equals(LAKE)
          && table.getSchemaTableName().getSchemaName().equals(SCHEMA);
    }

    private CatalogSchemaTableName table() {
      return last(CatalogSchemaTableName.class);
    }

    private <T> T last(Class<T> type) {
      return args.stream()
          .filter(type::isInstance)
          .map(type::cast)
          .reduce((a, b) -> b)
          .orElseThrow();
    }

    private Set<?> keep(Predicate<Object> test) {
      return ((Set<?>) args.get(args.size() - 1)).stream().filter(test).collect(Collectors.toSet());
    }
  }
}
