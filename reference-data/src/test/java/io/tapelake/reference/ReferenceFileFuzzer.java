package io.tapelake.reference;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.TapelakeException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Jazzer's target: any bytes are refused with a cause, or give entries that can be used. */
public final class ReferenceFileFuzzer {
  private ReferenceFileFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    for (ReferenceKind kind : ReferenceKind.values()) {
      accepts(kind, data);
    }
  }

  static boolean accepts(ReferenceKind kind, byte[] data) {
    Map<String, List<Entry>> entries;
    try {
      entries = ReferenceFile.parse(kind, "f", data, CsvOptions.DETECT).entries();
    } catch (TapelakeException e) {
      require(e.getMessage().startsWith("Cannot load f: "), "a refusal names the file");
      return false;
    }

    require(!entries.isEmpty(), "a file that is taken has rows");
    entries.forEach(
        (key, timeline) -> {
          require(!key.isBlank() && key.length() <= Cell.MAX_VALUE_CHARACTERS, "keys are sound");
          long free = Entry.EARLIEST;
          for (Entry entry : timeline) {
            require(free <= entry.from() && entry.from() <= entry.to(), "periods do not overlap");
            require(kind.attributes().containsAll(entry.values().keySet()), "values have columns");
            free = entry.to() + 1;
          }

          require(Timelines.overlay(timeline, timeline).equals(timeline), "a reload adds nothing");
          if (kind == ReferenceKind.CALENDARS) {
            long day = timeline.get(0).from();
            require(
                new TradingDays(entries).of(key, day * 86_400).toEpochDay() >= day - 1,
                "a calendar gives a day");
          }
        });

    String text = new String(data, UTF_8);
    if (text.indexOf(0) < 0 && Arrays.equals(text.getBytes(UTF_8), data)) {
      byte[] wide = ("\uFEFF" + text).getBytes(UTF_16LE);
      require(
          ReferenceFile.parse(kind, "f", wide, CsvOptions.DETECT).entries().equals(entries),
          "the encoding makes no difference");
    }

    return true;
  }

  private static void require(boolean holds, String invariant) {
    if (!holds) {
      throw new AssertionError(invariant);
    }
  }
}
