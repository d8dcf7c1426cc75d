package io.tapelake.deploy;

import io.tapelake.alerting.Rules;
import io.tapelake.audit.Audit;
import io.tapelake.audit.AuditEvent;
import io.tapelake.audit.Collector;
import io.tapelake.audit.Spool;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import io.tapelake.tables.SchemaChange;
import io.tapelake.tables.TableColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * How a home's processes reach the audit table. They write to the home's spool, which the local
 * catalog's process commits. With an outside catalog they commit it themselves.
 */
public final class Audits {
  private static @Nullable Path temporary;

  private Audits() {}

  /**
   * In a person's home it records nothing, since Trino and the console record what they do.
   *
   * @param source such as {@code console} or {@code cli}
   */
  public static Audit open(Home home, String source) {
    Optional<Spool> spool = spool(home, source);
    if (spool.isEmpty()) {
      return event -> {};
    }

    Runnable stop = collectIfOutside(home, Audits::warn);
    return new Audit() {
      @Override
      public void record(AuditEvent event) {
        spool.get().record(event);
      }

      @Override
      public void close() {
        stop.run();
      }
    };
  }

  /** Empty for a home with no stack or credentials. It works even if the settings are damaged. */
  public static Optional<Spool> spool(Home home, String source) {
    boolean isOwners =
        Files.isDirectory(home.data())
            || readable(home)
                .filter(
                    settings ->
                        hasOutsideCatalog(settings)
                            || settings.values().has(Key.OUTSIDE_KAFKA)
                            || settings.has(Key.CLIENT_SECRET))
                .isPresent();
    return isOwners ? Optional.of(new Spool(folder(home), source)) : Optional.empty();
  }

  /** Where the home's events wait. */
  public static Path folder(Home home) {
    String named = readable(home).map(all -> all.values().text(Key.AUDIT_SPOOL)).orElse("");
    if (!named.isEmpty()) {
      return home.path().resolve(named);
    }

    Path usual = home.data().resolve("audit");
    // A read-only home may have a volume at either of the two folders below it.
    boolean isWritable =
        Stream.of(usual, home.data(), home.path())
            .filter(Files::exists)
            .findFirst()
            .map(Files::isWritable)
            .orElse(true);
    return isWritable ? usual : temporary();
  }

  /** Collects on a thread, if the catalog is outside. The result commits the rest and stops. */
  public static Runnable collectIfOutside(Home home, Consumer<String> warnings) {
    return readable(home)
        .filter(Audits::hasOutsideCatalog)
        .map(settings -> follow(home, settings, warnings))
        .orElse(() -> {});
  }

  /** Whoever runs this process. */
  public static String operator() {
    return System.getProperty("user.name", "");
  }

  /** Records a change from the text that this home last gave for the object, if it differs. */
  public static void state(Home home, String source, String object, String text) {
    spool(home, source).ifPresent(spool -> spool.state(operator(), object, text));
  }

  /** The home's thresholds, for whatever is about to use them. A changed file is recorded. */
  public static Rules rules(Home home, String source) {
    Rules rules = Rules.in(home.rulesFile());
    state(home, source, "rules.properties", rules.text());
    return rules;
  }

  /** Commits a change of the schema, and records the mapped columns before and after it. */
  public static List<String> commit(Home home, Lake lake, SchemaChange change) {
    String before = mappedColumns(lake);
    List<String> effects = change.commit(lake);
    if (!effects.isEmpty()) {
      AuditEvent event =
          AuditEvent.change(operator(), "schema", before, mappedColumns(lake))
              .with("effects", String.join("\n", effects));
      spool(home, "cli").ifPresent(spool -> spool.record(event));
    }

    return effects;
  }

  /** Collects on a thread for as long as this process lives. */
  static void follow(Home home, Settings settings) {
    follow(home, settings, Audits::warn);
  }

  private static Runnable follow(Home home, Settings settings, Consumer<String> warnings) {
    return new Collector(folder(home), () -> Lake.open(settings.catalog()), warnings).start();
  }

  private static String mappedColumns(Lake lake) {
    return Arrays.stream(EventTable.values())
        .flatMap(
            table ->
                TableColumn.of(lake, table).stream()
                    .filter(column -> column.tag() != null)
                    .map(
                        column ->
                            "%s.%s=%s %s"
                                .formatted(
                                    table.tableName(), column.name(), column.tag(), column.type())))
        .collect(Collectors.joining("\n"));
  }

  // In a person's home no server is local, and no catalog is named either.
  private static boolean hasOutsideCatalog(Settings settings) {
    return settings.values().has(Key.OUTSIDE_CATALOG);
  }

  private static Optional<Settings> readable(Home home) {
    try {
      return Optional.of(home.settings());
    } catch (TapelakeException e) {
      return Optional.empty();
    }
  }

  // Its own, since in a folder with a known name another user could leave events.
  private static synchronized Path temporary() {
    if (temporary == null) {
      try {
        temporary = Files.createTempDirectory("tapelake-audit");
        temporary.toFile().deleteOnExit();
      } catch (IOException e) {
        throw Disk.failure(
            "make an audit spool in", Path.of(System.getProperty("java.io.tmpdir")), e);
      }
    }

    return temporary;
  }

  private static void warn(String line) {
    LoggerFactory.getLogger(Audits.class).warn("{}", line);
  }
}
