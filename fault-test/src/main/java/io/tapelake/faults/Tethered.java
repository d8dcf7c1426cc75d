package io.tapelake.faults;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Runs a main class until standard input closes, so that no server outlives the test, however the
 * test ends.
 */
final class Tethered {
  private Tethered() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Thread tether = new Thread(Tethered::haltWhenLetGo, "tether");
    tether.setDaemon(true);
    tether.start();
    Method main = Class.forName(arguments[0]).getDeclaredMethod("main", String[].class);
    main.setAccessible(true);
    main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
  }

  private static void haltWhenLetGo() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      // That is the end of the input too.
    }

    Runtime.getRuntime().halt(0);
  }
}
