package io.tapelake.queries.named;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Sql;
import io.tapelake.queries.SqlToken;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InvestigationTest {
  private static final LocalDate DAY = LocalDate.of(2026, 3, 2);
  private static final Path HERE = Path.of("");

  @Test
  void everyValueThatAFileIsGivenIsAParameter() {
    for (Investigation one : Investigation.builtIn()) {
      String given = one.text().split("given AS \\(SELECT\n", 2)[1].split("\n  \\)", 2)[0];
      assertThat(one.parameters()).as(one.name()).hasSize((int) given.lines().count());
      for (Parameter parameter : one.parameters()) {
        if (parameter.fallback() != null) {
          assertThat(parameter.read(parameter.fallback(), null)).hasToString(parameter.fallback());
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"O'NEIL", "=1+1", "a\n1 AS symbol, -- text: b", "$1\\", "' -- /*", ""})
  void textStaysOneLiteral(String client) {
    Investigation one = Investigation.find("client-activity", HERE);
    List<SqlToken> plain = SqlToken.split(one.with(List.of("client=x"), DAY, null).sql());
    List<SqlToken> odd = SqlToken.split(one.with(List.of("client=" + client), DAY, null).sql());

    assertThat(odd.stream().map(SqlToken::text))
        .containsExactlyElementsOf(
            plain.stream()
                .map(token -> token.is("'x'") ? Sql.literal(client) : token.text())
                .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "open_orders, symbol=A, give at=TIME",
    "open_orders, at=2026-03-02T10:00, no offset",
    "open_orders, when=1, 'one of the names at, days'",
    "open_orders, days=1 days=2, given twice",
    "spoofing, date=2026-02-30, not a date",
    "spoofing, size_ratio=1;1, not a number",
    "cancels, from=2026-03-02T10:00Z to=2026-03-02T10:00Z, before to",
    "cancel, a=b, Cannot find the investigation",
    "none.sql, a=b, not a file"
  })
  void refusesWhatItCannotRun(String name, String arguments, String cause) {
    assertThatThrownBy(
            () ->
                Investigation.find(name, HERE).with(List.of(arguments.split(" ", -1)), null, null))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aParameterInsideACommentIsRefused() {
    assertThatThrownBy(() -> new Investigation("a.sql", "SELECT 1 /*\n'a' AS b -- text: c\n*/"))
        .hasMessageContaining("in a comment");
  }

  @Test
  void theScheduleIsCheckedAsItIsRead() {
    List<ScheduledQuery> all =
        ScheduledQuery.parseAll("open-orders,, client_activity client=\"A, B\"", HERE, null);

    assertThat(all)
        .extracting(ScheduledQuery::title)
        .containsExactly("open_orders", "client_activity client=\"A, B\"");
    assertThat(all.get(0).on(DAY).sql()).contains("'2026-03-02 23:59:59.999999999 UTC' AS at");
    assertThat(all.get(1).on(DAY).sql())
        .contains("'A, B' AS client", "'2026-03-03 00:00:00.000000000 UTC'");
    assertThatThrownBy(() -> ScheduledQuery.parseAll("client_activity", HERE, null))
        .hasMessageContaining("give client");
    assertThatThrownBy(() -> ScheduledQuery.parseAll("busts symbol=\"A", HERE, null))
        .hasMessageContaining("not closed");
  }
}
