package io.tapelake.detection;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A day's alerts in one symbol. A finding joins the episode that it continues, or starts one. */
final class Episodes implements Stored {
  private final List<Episode> episodes = new ArrayList<>();

  void raise(Finding finding, Day day) {
    long gapNs = day.parameters.nanos(Parameter.episodeGap(finding.rule));
    Set<String> owners = new LinkedHashSet<>(finding.counterparties);
    owners.add(finding.owner);
    Episode joined = null;
    int earlier = 0;
    for (Episode episode : episodes) {
      if (episode.rule == finding.rule && !Collections.disjoint(episode.owners, owners)) {
        earlier++;
        if (finding.startNs - episode.endNs <= gapNs) {
          joined = episode;
        }
      }
    }

    if (joined == null) {
      joined = Episode.start(finding, day, earlier);
      episodes.add(joined);
    }

    joined.add(finding);
    day.context.output.alert(joined.nextVersion(day.nowNs, day.context));
  }

  /** Gives a new version to each alert that a bust or a correction has undermined. */
  void review(Fill fill, Alert.EventRef amendment, Context context) {
    for (Episode episode : episodes) {
      if (episode.undermine(fill, amendment)) {
        context.output.alert(episode.nextVersion(amendment.tsNs(), context));
      }
    }
  }

  Set<Fill> fills() {
    Set<Fill> fills = new LinkedHashSet<>();
    episodes.forEach(episode -> episode.collectFills(fills));
    return fills;
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(episodes, Episode::new);
  }
}
