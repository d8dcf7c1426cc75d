package io.tapelake.console.desk;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tapelake.access.Person;
import io.tapelake.console.api.Json;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import org.junit.jupiter.api.Test;

class MeasureBoardTest {
  private static final Person OWNER = new Person("owner", true, Set.of(), true, Set.of());
  private static final Person ANALYST = new Person("a", false, Set.of("CASH"), false, Set.of());
  private static final MeasureBoard.Filter ALL = new MeasureBoard.Filter(null, null, 10);

  private final MeasureBoard board = new MeasureBoard();

  @Test
  void anAnalystGetsNoRowTotalOrNameOfAnotherDeskAndNoAccount() {
    put("A1", "CASH", "USD", 5);
    put("A1", "CASH", "USD", -100);
    put("A2", "SWAPS", "USD", 7_000);
    put("A3", null, "EUR", 30);

    assertThat(json(ANALYST, ALL))
        .isEqualTo(
            "{'measures':[{'account':null,'symbol':'X','currency':'USD','desk':'CASH','exposure':'-100'}],"
                + "'totals':[{'currency':'USD','positions':1,'net_exposure':'-100','gross_exposure':'100'}],"
                + "'desks':['CASH']}");
    assertThat(json(ANALYST, new MeasureBoard.Filter("SWAPS", null, 10)))
        .isEqualTo("{'measures':[],'totals':[],'desks':['CASH']}");
    assertThat(json(OWNER, ALL)).containsSubsequence("A2", "A1", "A3");
  }

  @Test
  void whatAddsUpSeveralDesksIsOnlyForThoseWhoSeeAll() {
    put("OMNIBUS", "CASH", "USD", 1);
    put("OMNIBUS", null, "USD", 2);

    assertThat(board.view(ANALYST, ALL).measures()).isEmpty();
    assertThat(board.view(OWNER, ALL).measures()).hasSize(1);
  }

  @Test
  void totalsCoverWhatTheLimitCutsAndNeverAddCurrencies() {
    put("A1", "CASH", "USD", 10);
    put("A2", "CASH", "USD", -30);
    put("A1", "CASH", "EUR", 20);

    assertThat(json(OWNER, new MeasureBoard.Filter(null, "X", 1)))
        .contains("'A2'")
        .doesNotContain("'A1'")
        .contains("'EUR','positions':1,'net_exposure':'20','gross_exposure':'20'")
        .contains("'USD','positions':2,'net_exposure':'-20','gross_exposure':'40'");
  }

  private void put(String account, String desk, String currency, int exposure) {
    board.put(
        JsonNodeFactory.instance
            .objectNode()
            .put("account", account)
            .put("symbol", "X")
            .put("currency", currency)
            .put("desk", desk)
            .put("exposure", Integer.toString(exposure))
            .toString());
  }

  private String json(Person person, MeasureBoard.Filter filter) {
    return new String(Json.bytes(board.view(person, filter)), StandardCharsets.UTF_8)
        .replace('"', '\'');
  }
}
