package io.tapelake.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String ROLES =
      """
      roles:
        equities: {desks: [EQ, NO, 007], permissions: cases}
        head: {desks: [EQ, NO, 007], clients: clear, permissions: [export]}
        rates: {desks: RATES}
        overview: {desks: all}
        officer: {desks: all, clients: clear, permissions: [audit]}
      """;

  @TempDir Path folder;

  @Test
  void aRoleIsMaskedUnlessItSaysOtherwiseAndDesksStayText() {
    assertThat(holding("equities"))
        .isEqualTo(
            new Person("u", false, Set.of("EQ", "NO", "007"), false, Set.of(Permission.CASES)));
    assertThat(parse(ROLES).person("u")).isEmpty();
  }

  @Test
  void rolesAddUpButOneDesksClearViewDoesNotUnmaskAnother() {
    assertThat(holding("equities, head").seesClients()).isTrue();
    assertThat(holding("equities, head").permissions()).hasSize(2);
    assertThat(holding("head, rates").desks()).contains("EQ", "RATES");
    assertThat(holding("head, rates").seesClients()).isFalse();
    assertThat(holding("head, overview").seesClients()).isFalse();
    assertThat(holding("rates, officer").isUnrestricted()).isTrue();
  }

  @Test
  void enginesGetOnlyWhatIsListedAndOnlyOneWritesTheAudit() {
    Policy policy = parse("engines: {reader: {read: bars}, spark: {write: [scratch]}}");

    assertThat(policy.engine("reader").mayRead("bars")).isTrue();
    assertThat(policy.engine("reader").mayRead("orders")).isFalse();
    assertThat(policy.engine("reader").mayWrite("bars")).isFalse();
    assertThat(policy.engine("spark").mayRead("scratch")).isTrue();
    assertThat(policy.engine("stranger").mayRead("bars")).isFalse();
    assertThat(policy.engine("trino").mayWrite("orders")).isTrue();
    assertThat(policy.engine("trino").mayWrite("audit")).isFalse();
    assertThat(policy.engine("tapelake").mayWrite("audit")).isTrue();
  }

  @Test
  void aColumnsMaskReachesTheViewsOfItsTable() {
    Policy policy = parse("tables: {orders: {pseudonym: trader}, mine: {like: orders, clear: x}}");

    assertThat(policy.tables().get("distinct_orders").columns())
        .containsEntry("trader", Mask.PSEUDONYM);
    assertThat(policy.tables().get("mine").rows()).isEqualTo(Exposure.Rows.OWN_DESKS);
    assertThat(TrinoRules.of(policy))
        .containsEntry("column.mine.x", "clear")
        .containsEntry("column.mine.raw", "NULL")
        .doesNotContainKey("rows.audit");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          role: {} | there is no key 'role'. Did you mean roles?
          roles: {a: {desk: EQ}} | Did you mean desks?
          roles: {a: {clients: yes}} | Use one of masked, clear.
          roles: {a: {permissions: [evidense]}} | Did you mean evidence?
          roles: {a: {desks: all, permissions: audit}} | needs `desks: all` and `clients: clear`
          roles: {a: {desks: [[EQ]]}} | write one word or name here
          roles: {a: {}, a: {desks: all}} | 'a' is given twice
          roles: [a] | write lines of the form
          users: {u: [nobody]} | there is no role 'nobody'
          users: {u: []} | at least one role
          users: {owner: [a]} | is the name of the owner
          users: {a b: [a]} | is not a name
          engines: {tapelake: {read: all}} | needs `write: all`
          engines: {spark: {write: [audit]}} | only tapelake may write audit
          tables: {order: {clear: x}} | Did you mean orders?
          tables: {orders: {like: bars}} | there is no key 'like'
          tables: {orders: {clear: x, hidden: x}} | 'x' is given twice
          tables: {orders$files: {rows: everyone}} | is not a table or column
          tables: {orders: {rows: everyone}} | there is no key 'rows'
          tables: {alerts: {hidden: symbol}} | there is no key 'hidden'. Use one of clear.
          version: 2 | only version 1
          roles: a: b | it is not YAML
          """)
  void faultsNameTheFileTheLineAndTheCause(String line, String cause) {
    assertThatThrownBy(() -> parse("# A comment\n\n" + line))
        .hasMessageStartingWith("Cannot use policy.yaml, line 3: ")
        .hasMessageContaining(cause);
  }

  @Test
  void refusesDeepNesting() {
    assertThatThrownBy(() -> parse("roles: " + "[".repeat(100_000)))
        .hasMessageStartingWith("Cannot use policy.yaml");
  }

  @Test
  void aBadFileLeavesTheLastGoodPolicyOrNone() throws IOException {
    Path path = folder.resolve("policy.yaml");
    Path applied = folder.resolve("applied.yaml");
    PolicyFile file = new PolicyFile(path, applied, Set.of());
    assertThat(file.current().people()).isEmpty();
    Files.writeString(path, ROLES + "users: {u: rates}");
    assertThat(file.current().person("u")).isPresent();

    Files.writeString(path, ROLES + "users: {u: officer, v: oficer}");
    assertThat(file.current().rolesOf("u")).containsExactly("rates");
    Policy unseen = new PolicyFile(path, applied, Set.of()).current();
    assertThat(unseen.people()).isEmpty();
    assertThat(unseen.engine("reader").mayRead("bars")).isFalse();
    assertThat(unseen.engine("tapelake").mayWrite("orders")).isTrue();

    Files.writeString(applied, ROLES + "users: {u: head}");
    assertThat(new PolicyFile(path, applied, Set.of()).current().rolesOf("u"))
        .containsExactly("head");
    Files.delete(path);
    assertThat(file.current().people()).isEmpty();
  }

  @Test
  void editingUsersKeepsTheRestOfTheFile() {
    String text =
        "users: # People\n    a:\n      - rates\n      - head\n    # Kept\n    b: rates\n" + ROLES;

    assertThat(UserLines.with(text, "", "c", List.of("rates", "head")))
        .isEqualTo(text.replace("People\n", "People\n    c: [rates, head]\n"));
    assertThat(UserLines.without(text, "", "a"))
        .isEqualTo("users: # People\n    # Kept\n    b: rates\n" + ROLES);
    assertThat(UserLines.with(ROLES.strip(), "", "c", List.of("head")))
        .isEqualTo(ROLES + "users:\n  c: [head]\n");
    assertThat(UserLines.with("users:\n" + ROLES, "", "c", List.of("head")))
        .isEqualTo("users:\n  c: [head]\n" + ROLES);
    assertThatThrownBy(() -> UserLines.without("users: {a: x, b: x}", "", "a"))
        .hasMessageContaining("without braces");
  }

  private static Person holding(String roles) {
    return parse(ROLES + "users: {u: [" + roles + "]}").person("u").orElseThrow();
  }

  private static Policy parse(String text) {
    return Policy.parse(text, "policy.yaml", Set.of("owner"));
  }
}
