package io.tapelake.cli;

import io.tapelake.alerting.MeasureJson;
import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.kafka.TopicFollower;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tail", description = "Prints alerts, measures or events from Kafka as they come.")
final class TailCommand extends Subcommand {
  // Too wide to read in a table. `alerts show` lays them out.
  private static final List<Column> BULKY =
      List.of(
          Column.RAW,
          Column.MEASUREMENTS,
          Column.PARAMETERS,
          Column.REFERENCE_DATA,
          Column.ALERT_EVENTS,
          Column.EVENTS_OMITTED,
          Column.RULE_VERSION,
          Column.COUNTERPARTIES,
          Column.START_NS,
          Column.END_NS);

  @Parameters(
      paramLabel = "TOPIC",
      description = "Such as alerts, measures, orders or market-data.bulk.")
  String topic = "";

  @Option(names = "--from-start", description = "Begins with what the topic already holds.")
  boolean fromStart;

  @Option(names = "--limit", paramLabel = "ROWS", description = "Ends after so many rows.")
  long limit = Long.MAX_VALUE;

  @Override
  public Integer call() {
    boolean isTable = tapelake.format() == Format.TABLE;
    try (TopicFollower follower =
            new TopicFollower(tapelake.home().settings().kafka(), topic, fromStart);
        ResultPrinter printer =
            isTable ? TablePrinter.sparse(tapelake.terminal().out()) : tapelake.printer()) {
      tapelake.terminal().say("Following " + topic + ". Stop with Ctrl-C.");
      Lines lines = new Lines(printer, new EventPrinter(printer, isTable ? BULKY : List.of()));
      while (lines.count < limit && follower.poll(lines)) {
        printer.flush();
      }
    }

    return ExitCode.OK;
  }

  private final class Lines implements TopicFollower.Listener {
    private final ResultPrinter printer;
    private final EventPrinter events;
    long count;

    Lines(ResultPrinter printer, EventPrinter events) {
      this.printer = printer;
      this.events = events;
    }

    @Override
    public void batch(Batch batch) {
      for (Event event : batch.events()) {
        if (count++ < limit) {
          events.print(batch.channel(), event);
        }
      }
    }

    @Override
    public void measure(String json) {
      Map<String, @Nullable Object> values = MeasureJson.values(json);
      if (count == 0) {
        printer.start(List.copyOf(values.keySet()));
      }

      if (count++ < limit) {
        printer.add(new ArrayList<>(values.values()));
      }
    }

    @Override
    public void unreadable(String sentence) {
      tapelake.terminal().say(sentence);
    }
  }
}
