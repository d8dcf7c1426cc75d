package io.tapelake.withdrawal;

import io.tapelake.events.Channel;
import io.tapelake.events.kafka.ChannelMemories;
import io.tapelake.events.v1.ChannelMarks;
import io.tapelake.ingest.Opening;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What all channels remember, by input. It comes from Kafka and not from {@code receipts}, which
 * can be behind, and which have nothing on a load that stored nothing.
 *
 * @param contributions oldest first
 */
record History(List<Contribution> contributions, List<FirstBytes> firstBytes) {
  /** One load's entry in the memory of a file's first bytes. */
  record FirstBytes(Channel memory, ChannelMarks marks) {}

  static History read(ChannelMemories memories) {
    Map<Map.Entry<Channel, String>, Contribution> contributions = new LinkedHashMap<>();
    List<FirstBytes> firstBytes = new ArrayList<>();
    memories.read(
        memories.channels(),
        (channel, marks) -> {
          if (Opening.isMemory(channel)) {
            firstBytes.add(new FirstBytes(channel, marks));
          } else {
            contributions
                .computeIfAbsent(
                    Map.entry(channel, marks.getInput()), key -> new Contribution(channel, marks))
                .add(marks);
          }
        });
    return new History(List.copyOf(contributions.values()), firstBytes);
  }
}
