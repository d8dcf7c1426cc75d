package io.tapelake.cli;

import io.tapelake.compaction.Storage;
import io.tapelake.compaction.Storage.Usage;
import io.tapelake.compaction.Storage.Use;
import io.tapelake.deploy.RetentionSettings;
import io.tapelake.deploy.Settings;
import io.tapelake.tables.Lake;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "storage",
    description = "Prints files, bytes and monthly cost by table and tier, and S3 lifecycle rules.")
final class StorageCommand extends Subcommand {
  @Option(names = "--lifecycle", description = "Prints only the rules, as JSON.")
  boolean lifecycle;

  @Override
  public Integer call() {
    Settings settings = tapelake.runningSettings();
    try (Lake lake = Lake.open(settings.catalog())) {
      Storage storage = new Storage(lake, new RetentionSettings(settings).prices());
      if (!lifecycle) {
        print(storage.usage(Instant.now()));
      }

      if (lifecycle || tapelake.format() == Format.TABLE) {
        try (ResultPrinter printer = Format.CSV.printer(tapelake.terminal().out())) {
          if (!lifecycle) {
            printer.line("\nS3 lifecycle rules for these tiers (alone with --lifecycle):");
          }

          printer.line(storage.lifecycleRules());
        }
      }
    }

    return ExitCode.OK;
  }

  private void print(List<Usage> all) {
    List<String> columns = new ArrayList<>(List.of("table", "tier", "files", "bytes"));
    for (Use use : Use.values()) {
      columns.add(use.name().toLowerCase(Locale.ROOT) + "_bytes");
    }

    columns.add("monthly_usd");
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(columns);
      for (Usage usage : all) {
        List<@Nullable Object> row =
            new ArrayList<>(
                List.of(usage.table(), usage.tier().name(), usage.files(), usage.totalBytes()));
        row.addAll(usage.bytes().values());
        row.add(usage.monthlyDollars().setScale(6, RoundingMode.HALF_UP));
        printer.add(row);
      }
    }

    BigDecimal dollars =
        all.stream().map(Usage::monthlyDollars).reduce(BigDecimal.ZERO, BigDecimal::add);
    tapelake
        .terminal()
        .say(
            String.format(
                Locale.ROOT,
                "In all: %,d bytes in %,d files, at $%,.2f a month.",
                all.stream().mapToLong(Usage::totalBytes).sum(),
                all.stream().mapToLong(Usage::files).sum(),
                dollars));
  }
}
