package io.tapelake.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;

/**
 * A command's three streams.
 *
 * @param out takes results only
 * @param interactive whether a person is at both {@code in} and {@code err}
 */
record Terminal(BufferedReader in, Writer out, PrintWriter err, boolean interactive) {

  static Terminal ofProcess() {
    // System.out would hide a full disk or a closed pipe.
    return new Terminal(
        new BufferedReader(new InputStreamReader(System.in, UTF_8)),
        new BufferedWriter(
            new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8), 1 << 16),
        new PrintWriter(new OutputStreamWriter(System.err, UTF_8)),
        // The launcher sets it, since Java cannot tell whether standard error is a terminal.
        Boolean.getBoolean("tapelake.interactive"));
  }

  /** Writes a line of progress, a warning or an error. */
  void say(String line) {
    err.println(Texts.visible(line));
    err.flush();
  }
}
