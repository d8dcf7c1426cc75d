package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;

/** One finished command. */
record Run(int status, String out, String err) {
  static Run of(Object... args) {
    return run("", false, args);
  }

  static Run answering(String typed, Object... args) {
    return run(typed, true, args);
  }

  /** The output's lines, of a command that must have succeeded. */
  List<String> lines() {
    assertThat(status).as(err).isZero();
    return out.lines().toList();
  }

  private static Run run(String typed, boolean interactive, Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Terminal terminal =
        new Terminal(
            new BufferedReader(new StringReader(typed)), out, new PrintWriter(err), interactive);
    int status =
        Main.run(terminal, Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }
}
