package io.tapelake.jobs;

import io.tapelake.catalog.StoreFileIO;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.util.FlinkUserCodeClassLoader;
import org.apache.iceberg.util.ThreadPools;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the threads that Iceberg, Hadoop and the S3 client keep for the life of a process. On a
 * session cluster each job has its own copy of those classes, which these threads would hold in
 * memory for ever. Every task that touches the lake registers this.
 */
public final class Leftovers {
  private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);
  private static final String HOOK = "tapelake-leftovers";

  private Leftovers() {}

  public static void endWithJob(RuntimeContext context) {
    if (isJobsOwnCopy()) {
      ClassLoader loader = context.getUserCodeClassLoader();
      context.registerUserCodeClassLoaderReleaseHookIfAbsent(HOOK, () -> end(loader));
    }
  }

  static void endWithJob(SourceReaderContext context) {
    if (isJobsOwnCopy()) {
      ClassLoader loader = context.getUserCodeClassLoader().asClassLoader();
      context.getUserCodeClassLoader().registerReleaseHookIfAbsent(HOOK, () -> end(loader));
    }
  }

  /** Not so in a mini cluster, or with the jar in Flink's lib, where jobs share the threads. */
  private static boolean isJobsOwnCopy() {
    return Leftovers.class.getClassLoader() instanceof FlinkUserCodeClassLoader;
  }

  private static void end(ClassLoader loader) {
    // What is loaded from here on must mark its threads as this job's, too.
    Thread current = Thread.currentThread();
    ClassLoader before = current.getContextClassLoader();
    current.setContextClassLoader(loader);
    try {
      StoreFileIO.disconnectAll();
      // It would wait for the next renewal of a token, which can be a day away.
      ThreadPools.authRefreshPool().shutdownNow();
    } finally {
      current.setContextClassLoader(before);
    }

    if (ownStatic("org.apache.hadoop.fs.FileSystem$Statistics", "STATS_DATA_CLEANER")
        instanceof Thread cleaner) {
      cleaner.interrupt();
    }

    if (ownStatic("software.amazon.awssdk.core.ResponseInputStream$TimeoutScheduler", "INSTANCE")
        instanceof ExecutorService timeouts) {
      timeouts.shutdownNow();
    }

    // Iceberg's pools are ended only by these hooks, each of which holds its pool.
    for (Thread hook : shutdownHooks()) {
      if (loader.equals(hook.getContextClassLoader())
          && hook.getName().startsWith("DelayedShutdownHook-for-")
          && Runtime.getRuntime().removeShutdownHook(hook)) {
        hook.start();
      }
    }
  }

  /** These libraries offer no other way. Null if the class is the cluster's, as Hadoop's can be. */
  private static @Nullable Object ownStatic(String type, String name) {
    ClassLoader own = Leftovers.class.getClassLoader();
    try {
      Field field = Class.forName(type, false, own).getDeclaredField(name);
      field.setAccessible(true);
      return own.equals(field.getDeclaringClass().getClassLoader()) ? field.get(null) : null;
    } catch (ReflectiveOperationException | RuntimeException e) {
      LOG.warn(
          "Cannot end the thread of {}, so this job's classes stay in memory: {}",
          type,
          e.toString());
      return null;
    }
  }

  private static List<Thread> shutdownHooks() {
    List<Thread> threads = new ArrayList<>();
    try {
      Class<?> registry = Class.forName("java.lang.ApplicationShutdownHooks");
      Field hooks = registry.getDeclaredField("hooks");
      hooks.setAccessible(true);
      synchronized (registry) {
        if (hooks.get(null) instanceof Map<?, ?> registered) {
          registered.keySet().forEach(hook -> threads.add((Thread) hook));
        }
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      LOG.warn(
          "Cannot end Iceberg's threads, so this job's classes stay in memory: {}", e.toString());
    }

    return threads;
  }
}
