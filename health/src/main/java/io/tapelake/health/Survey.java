package io.tapelake.health;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.reference.Reference;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Asks Kafka and the catalog, side by side, how the lake is. What cannot be read in time becomes a
 * problem, and the rest is still reported. It writes nothing.
 */
public final class Survey {
  private static final int MOST_CHANNELS = 50;
  private static final Duration TIME_FOR_ALL = Duration.ofHours(1);

  private final Supplier<List<Server>> servers;
  private final Supplier<KafkaSettings> kafka;
  private final Supplier<CatalogSettings> catalog;
  private final Limits limits;
  private final @Nullable Upkeep upkeep;
  private final Clock clock;

  /**
   * The suppliers may fail, as they do in a home that has never been up.
   *
   * @param upkeep null to leave maintenance out
   */
  public Survey(
      Supplier<List<Server>> servers,
      Supplier<KafkaSettings> kafka,
      Supplier<CatalogSettings> catalog,
      Limits limits,
      @Nullable Upkeep upkeep,
      Clock clock) {
    this.servers = servers;
    this.kafka = kafka;
    this.catalog = catalog;
    this.limits = limits;
    this.upkeep = upkeep;
    this.clock = clock;
  }

  /** Lists the recent channels and gaps, within the timeout. */
  public Report recent() {
    return new Run(false).report();
  }

  /** Lists every channel and gap that there has been, which reads all receipts. */
  public Report all() {
    return new Run(true).report();
  }

  private KafkaSettings impatientKafka() {
    KafkaSettings settings = kafka.get();
    Map<String, String> client = new HashMap<>(settings.client());
    client.put("default.api.timeout.ms", patienceMillis());
    client.put("request.timeout.ms", patienceMillis());
    return new KafkaSettings(client, settings.topicPrefix(), settings.shards());
  }

  private Lake openLake() {
    Map<String, String> properties = new HashMap<>(catalog.get().properties());
    properties.put("rest.client.connection-timeout-ms", patienceMillis());
    properties.put("rest.client.socket-timeout-ms", patienceMillis());
    properties.put("rest.client.max-retries", "1");
    properties.put("snapshot-loading-mode", "refs");
    return Lake.open(new CatalogSettings(properties));
  }

  private String patienceMillis() {
    return Long.toString(limits.patience().toMillis());
  }

  /** The steps of one survey. Each is awaited after those that it needs. */
  private final class Run {
    private final Report report = new Report();
    private final Instant now = clock.instant();
    private final Instant recent = now.minus(limits.recent());
    private final Map<String, Step<Optional<TableState>>> tables = new LinkedHashMap<>();
    private final Map<String, Step<Optional<Backlog>>> backlogs = new HashMap<>();
    private final boolean isAll;
    private final Instant since;
    private final Duration budget;
    private final Deadline deadline;
    private final Step<List<Server>> states;
    private final Step<Lake> lake;
    private final Step<TopicEnds> receiptEnds;

    Run(boolean isAll) {
      this.isAll = isAll;
      this.since = isAll ? Instant.EPOCH : recent;
      this.budget = isAll ? TIME_FOR_ALL : limits.budget();
      this.deadline = Deadline.in(limits.timeout());
      this.states = new Step<>("services", "the state of the services", servers::get);
      this.lake = new Step<>("catalog", "the catalog", Survey.this::openLake);
      this.receiptEnds = new Step<>("kafka", "Kafka's topics", this::readReceiptEnds);
    }

    Report report() {
      TableState.names().forEach(this::startTable);
      Step<Activity> activity = new Step<>("channels", "the receipts", this::readActivity);
      Step<Gaps> gaps =
          new Step<>(
              "gaps",
              "the gaps",
              () -> Gaps.read(table(EventTable.RECEIPTS), since, limits, budget));
      Step<Unmapped> unmapped =
          new Step<>(
              "unmapped",
              "the accounts and symbols of recent orders",
              () -> Unmapped.read(lake.need(), table(EventTable.ORDERS), recent, limits.budget()));
      Step<Reference> calendars =
          new Step<>(
              "calendars",
              "the calendars",
              () ->
                  limits.feeds().isEmpty()
                      ? Reference.builtIn()
                      : Reference.read(lake.need(), ReferenceKind.CALENDARS));
      UpkeepSteps maintenance = upkeep == null ? null : new UpkeepSteps(upkeep, lake, now);

      reportServers();
      receiptEnds.await(deadline, report);
      try (Lake open = lake.await(deadline, report)) {
        List<Backlog> ofEvents = reportTables();
        Reference hours =
            Objects.requireNonNullElse(calendars.await(deadline, report), Reference.builtIn());
        Deadline lists = isAll ? Deadline.in(TIME_FOR_ALL) : deadline;
        int most = isAll ? Integer.MAX_VALUE : MOST_CHANNELS;

        Activity delivered =
            Objects.requireNonNullElse(
                activity.await(lists, report), new Activity(limits, now, since));
        Deliveries.reportFeeds(delivered, hours, limits, report);
        Deliveries.reportChannels(
            delivered,
            ofEvents.size() == EventTable.values().length ? ofEvents : null,
            most,
            report);
        if (delivered.isCut) {
          Instant reach = delivered.reach;
          report.note(
              "There was no time to read all recent receipts: feeds and channels count only "
                  + (reach == null ? "some." : "those since " + Words.of(reach) + "."));
        }

        Optional.ofNullable(gaps.await(lists, report))
            .ifPresent(found -> found.report(recent, most, report));
        reportUnmapped(unmapped);
        if (maintenance != null) {
          maintenance.report(lists, most, report);
        }
      }
      return report;
    }

    private void reportUnmapped(Step<Unmapped> step) {
      // Where no count could be a problem, neither is the lack of one.
      Report aside = new Report();
      Unmapped unmapped =
          step.await(deadline, limits.maxUnmapped() == Long.MAX_VALUE ? aside : report);
      aside.problems().forEach(problem -> report.note(problem.sentence()));
      if (unmapped != null) {
        unmapped.report(limits, report);
      }
    }

    private TopicEnds readReceiptEnds() throws ExecutionException, InterruptedException {
      KafkaSettings settings = impatientKafka();
      return TopicEnds.read(settings, Topics.of(settings, EventTable.RECEIPTS), clock);
    }

    private void startTable(String name) {
      Step<Optional<TableState>> table =
          new Step<>(name, "table " + name, () -> TableState.load(lake.need(), name, clock));
      tables.put(name, table);
      backlogs.put(
          name,
          new Step<>(
              name, "the lag of table " + name, () -> readBacklog(table.need().orElse(null))));
    }

    private Optional<Backlog> readBacklog(@Nullable TableState state)
        throws ExecutionException, InterruptedException {
      EventTable source = state == null ? null : state.source();
      if (state == null || source == null) {
        return Optional.empty();
      }

      receiptEnds.need();
      return Optional.of(
          Backlog.read(
              impatientKafka(),
              source,
              Progress.of(state.table()),
              limits,
              limits.budget(),
              clock));
    }

    private Activity readActivity() throws InterruptedException {
      Activity activity = new Activity(limits, now, since);
      if (!receiptEnds.succeeds()) {
        return activity.fromTable(table(EventTable.RECEIPTS), budget);
      }
      if (!isAll || !lake.succeeds()) {
        return activity.fromKafka(impatientKafka(), receiptEnds.need(), budget);
      }

      Table receipts = table(EventTable.RECEIPTS);
      return activity
          .fromTable(receipts, budget)
          .andTail(impatientKafka(), receiptEnds.need(), Progress.of(receipts));
    }

    private Table table(EventTable table) throws InterruptedException {
      return Objects.requireNonNull(tables.get(table.tableName())).need().orElseThrow().table();
    }

    private void reportServers() {
      for (Server server :
          Objects.requireNonNullElse(states.await(deadline, report), List.<Server>of())) {
        Row row = report.add(server.row());
        if (!server.healthy()) {
          String advice = server.isGone() ? " `tapelake up` starts it." : "";
          report.fail(
              row,
              Check.SERVICE,
              "Service %s is unwell: %s.%s"
                  .formatted(server.name(), server.state().replaceFirst("\\.$", ""), advice));
        }
        if (server.isGone() && server.name().equals("kafka")) {
          receiptEnds.abandon();
        } else if (server.isGone() && server.name().equals("catalog")) {
          lake.abandon();
        }
      }
    }

    /** Returns the backlogs that are known of the event tables. */
    private List<Backlog> reportTables() {
      boolean isFlinkWell =
          report.problems().stream().noneMatch(problem -> problem.subject().equals("flink"));
      List<Backlog> ofEvents = new ArrayList<>();
      tables.forEach(
          (name, step) -> {
            Optional<TableState> state =
                Objects.requireNonNullElse(step.await(deadline, report), Optional.empty());
            if (state.isPresent()) {
              Optional<Backlog> backlog =
                  Objects.requireNonNullElse(
                      Objects.requireNonNull(backlogs.get(name)).await(deadline, report),
                      Optional.empty());
              state.get().report(backlog.orElse(null), isFlinkWell, limits, report);
              if (!name.equals(TableState.EXECUTIONS)) {
                backlog.ifPresent(ofEvents::add);
              }
            }
          });
      return ofEvents;
    }
  }
}
