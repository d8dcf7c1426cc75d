package io.tapelake.trino;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlSecretsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE CATALOG c USING postgresql WITH (\"connection-password\" = 'hunter2')",
        "CALL run(secret => 'hunter2', day => 'Monday')",
        "SELECT 'jdbc:x://host/db?user=me&password=hunter2&ssl=true'",
        "SELECT 'https://me:hunter2@host/path'",
        "SELECT 1 -- password=hunter2",
        "EXECUTE IMMEDIATE 'SET SESSION api_key = ''hunter2'''",
        "EXECUTE IMMEDIATE 'SELECT 1 FROM t WHERE password = ?' USING 'hunter2'"
      })
  void hidesOnlyThePassword(String sql) {
    assertThat(SqlSecrets.hide(sql)).isEqualTo(sql.replace("hunter2", "***"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'password', client_id FROM orders WHERE desk = 'RATES'",
        "/* password='*/ SELECT client_id FROM orders /*'*/",
        "EXECUTE IMMEDIATE -- password\n'SELECT client_id FROM orders'",
        "SELECT * FROM orders WHERE order_token = 'A1' AND text = 'it''s"
      })
  void cannotBeMadeToHideAStatement(String sql) {
    assertThat(SqlSecrets.hide(sql)).isEqualTo(sql);
  }

  @Test
  void keepsParametersUnlessOneIsAPassword() {
    String execute = "EXECUTE s USING 'a', 7";

    assertThat(SqlSecrets.hideParameters(execute, "SELECT ?, ?")).isEqualTo(execute);
    assertThat(SqlSecrets.hideParameters(execute, "SELECT password = ?, ?"))
        .isEqualTo("EXECUTE s USING '***', 7");
  }

  @Test
  void takesTheLongestStatementThatTrinoDoes() {
    String sql = "SELECT '" + "''".repeat(250_000) + "' /*" + "*".repeat(499_000);

    assertThat(SqlSecrets.hide(sql)).isEqualTo(sql);
  }
}
