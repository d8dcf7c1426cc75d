package io.tapelake.trino;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RulesTest {
  private static final String TEXT =
      """
      version=1
      owner=owner
      desks.analyst=desk = 'EQ'
      desks.head=desk = 'EQ'
      clients.head=clear
      desks.overview=all
      desks.officer=all
      clients.officer=clear
      rows.orders=own-desks
      column.orders.symbol=clear
      rows.receipts=everyone
      rows.dead_letters=all-desks
      complete=true
      """;

  @TempDir Path folder;

  @Test
  void anUnknownColumnIsNullUnlessTheReaderSeesClientsAndTheRowIsTheirs() throws IOException {
    Rules rules = file(TEXT).get();

    assertThat(rules.mask("analyst", "orders", "symbol")).isNull();
    assertThat(rules.mask("analyst", "orders", "mapped")).isEqualTo("NULL");
    assertThat(rules.mask("overview", "orders", "mapped")).isEqualTo("NULL");
    assertThat(rules.mask("head", "orders", "mapped")).isNull();
    assertThat(rules.mask("head", "receipts", "input")).isEqualTo("NULL");
    assertThat(rules.mask("officer", "receipts", "input")).isNull();
  }

  @Test
  void rows() throws IOException {
    Rules rules = file(TEXT).get();

    assertThat(rules.filter("head", "orders")).isEqualTo("desk = 'EQ'");
    assertThat(rules.filter("head", "receipts")).isNull();
    assertThat(rules.filter("head", "dead_letters")).isEqualTo("false");
    assertThat(rules.filter("overview", "dead_letters")).isNull();
    assertThat(rules.filter("overview", "unknown")).isEqualTo("false");
    assertThat(rules.filter("stranger", "receipts")).isEqualTo("false");
    assertThat(rules.mayRead("officer", "orders$files")).isTrue();
    assertThat(rules.mayRead("officer", "audit$files")).isFalse();
    assertThat(file(TEXT + "audit.officer=true").get().mayRead("officer", "audit")).isTrue();
  }

  @Test
  void aFileThatIsCutShortOrGoneAdmitsNobody() throws IOException {
    RulesFile file = file(TEXT);
    assertThat(file.get().isOwner("owner")).isTrue();

    file(TEXT.substring(0, TEXT.indexOf("rows.orders")));
    assertThat(file.get().mayRead("officer", "orders")).isFalse();
    file(TEXT);
    assertThat(file.get().mayRead("officer", "orders")).isTrue();
    Files.delete(folder.resolve("rules"));
    assertThat(file.get().isOwner("owner")).isFalse();
  }

  @Test
  void aPseudonymIsTheStartOfAnHmacAndItsOwnPseudonym() {
    // The second case of RFC 4231.
    PseudonymKey key = new PseudonymKey("Jefe");

    assertThat(key.of("what do ya want for nothing?")).isEqualTo("anon-5bdcc146bf60754e");
    assertThat(key.of("anon-5bdcc146bf60754e")).isEqualTo("anon-5bdcc146bf60754e");
  }

  private RulesFile file(String text) throws IOException {
    Path path = Files.writeString(folder.resolve("rules"), text);
    return new RulesFile(Map.of("tapelake.rules-file", path.toString()));
  }
}
