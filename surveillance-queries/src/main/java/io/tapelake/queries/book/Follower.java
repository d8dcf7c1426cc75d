package io.tapelake.queries.book;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Applies one symbol's sorted rows to its book. A message that several channels have counts once.
 */
abstract class Follower {
  final Book book;
  private long knownChannel = Cells.NULL + 1;

  Follower(Book book) {
    this.book = book;
  }

  /** Applies the event to the book, or does not. */
  abstract void take(BookEvent event);

  /** Called after all events of a nanosecond. */
  void endInstant(int events) {}

  final void follow(Window window, int[] rows) {
    for (int from = 0; from < rows.length; ) {
      long tsNs = window.cell(rows[from], Window.TS);
      int end = from;
      for (; end < rows.length && window.cell(rows[end], Window.TS) == tsNs; end++) {
        if (window.cell(rows[end], Window.CHANNEL) != knownChannel) {
          this.knownChannel = window.cell(rows[end], Window.CHANNEL);
          book.channels.add(window.text(rows[end], Window.CHANNEL));
        }
      }

      if (book.channels.size() == 1) {
        for (int i = from; i < end; i++) {
          take(window.event(rows[i]));
        }
      } else {
        merge(window, Arrays.copyOfRange(rows, from, end));
      }

      endInstant(end - from);
      from = end;
    }
  }

  /** The channel with most rows at this nanosecond gives the order, and the others add the rest. */
  private void merge(Window window, int[] rows) {
    Map<String, List<Integer>> byChannel = new TreeMap<>();
    for (int row : rows) {
      byChannel
          .computeIfAbsent(window.text(row, Window.CHANNEL), any -> new ArrayList<>())
          .add(row);
    }

    List<List<Integer>> channels = new ArrayList<>(byChannel.values());
    channels.sort(Comparator.comparingInt(channel -> -channel.size()));
    // One channel may well have the same message twice, so each copy is counted apart.
    Map<Copy, Integer> first = new LinkedHashMap<>();
    Set<Copy> shared = new HashSet<>();
    for (List<Integer> channel : channels) {
      Map<Window.Message, Integer> counts = new HashMap<>();
      for (int row : channel) {
        Window.Message message = window.message(row);
        Copy copy = new Copy(message, counts.merge(message, 1, Integer::sum));
        if (first.putIfAbsent(copy, row) != null) {
          shared.add(copy);
        }
      }
    }

    first.forEach(
        (copy, row) -> {
          BookEvent event = window.event(row);
          if (!shared.contains(copy)) {
            book.unshared.add(event.tsNs());
          }

          take(event);
        });
  }

  private record Copy(Window.Message message, int number) {}
}
