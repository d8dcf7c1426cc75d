package io.tapelake.executions;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.jspecify.annotations.Nullable;

/** A real table, with something happening just as a commit goes to the catalog. */
final class Meddler {
  private Meddler() {}

  /** Runs the rival once, after all of the first try's checks have passed. */
  static Table beforeCommit(Table table, Runnable rival) {
    AtomicBoolean isFirst = new AtomicBoolean(true);
    return aroundCommits(
        table,
        commit -> {
          if (isFirst.getAndSet(false)) {
            rival.run();
          }

          commit.run();
        });
  }

  static Table aroundCommits(Table table, Consumer<Runnable> around) {
    TableOperations real = ((HasTableOperations) table).operations();
    Object operations =
        Proxy.newProxyInstance(
            Meddler.class.getClassLoader(),
            new Class<?>[] {TableOperations.class},
            (proxy, method, arguments) -> {
              if (!method.getName().equals("commit")) {
                return call(real, method, arguments);
              }

              around.accept(
                  () -> real.commit((TableMetadata) arguments[0], (TableMetadata) arguments[1]));
              return null;
            });
    return new BaseTable((TableOperations) operations, table.name());
  }

  private static @Nullable Object call(Object target, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
