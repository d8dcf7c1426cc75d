package io.tapelake.fix;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Splits a list into its orders, and a cross or a trade report into its sides. */
final class Entries {
  /** The one entry of a message with so many fields, for the usual numbers. */
  private static final List<List<int[]>> WHOLE =
      IntStream.range(0, 128).mapToObj(Entries::whole).toList();

  private Entries() {}

  static int count(Message message, String type) {
    return Math.max(1, starts(message, type).length);
  }

  /**
   * For each event, the indexes of its fields: the entry's own, and then the shared ones. They must
   * not be changed.
   */
  static List<int[]> of(Message message, String type) {
    int[] starts = starts(message, type);
    int stated = starts.length == 0 ? -1 : message.find(countTag(type));
    if (stated >= 0 && message.number(stated) != starts.length) {
      message.flag(Flags.BAD_GROUP_COUNT);
    }

    if (starts.length <= 1) {
      return message.count() < WHOLE.size() ? WHOLE.get(message.count()) : whole(message.count());
    }

    int[] owners = owners(message, starts, countTag(type) == Tags.NO_SIDES);
    List<int[]> entries = new ArrayList<>();
    for (int entry = 0; entry < starts.length; entry++) {
      int[] fields = new int[owners.length];
      int length = 0;
      for (int owner : new int[] {entry, -1}) {
        for (int field = 0; field < owners.length; field++) {
          if (owners[field] == owner) {
            fields[length++] = field;
          }
        }
      }

      entries.add(Arrays.copyOf(fields, length));
    }

    return entries;
  }

  private static List<int[]> whole(int fields) {
    return List.of(IntStream.range(0, fields).toArray());
  }

  // Nothing marks the end of the last side but a tag that cannot be in one.
  private static int[] owners(Message message, int[] starts, boolean sides) {
    int[] owners = new int[message.count()];
    int entry = -1;
    boolean ended = false;
    for (int field = 0; field < owners.length; field++) {
      if (entry + 1 < starts.length && starts[entry + 1] == field) {
        entry++;
      }

      int tag = message.tag(field);
      ended |= sides && entry == starts.length - 1 && isNeverInSide(tag);
      owners[field] = ended && !isOnlyInSide(tag) ? -1 : entry;
    }

    return owners;
  }

  private static int[] starts(Message message, String type) {
    int countTag = countTag(type);
    if (countTag == Tags.NONE) {
      return new int[0];
    }

    int delimiter = countTag == Tags.NO_SIDES ? Tags.SIDE : Tags.CL_ORD_ID;
    int[] starts = new int[message.count()];
    int length = 0;
    for (int field = message.find(countTag) + 1; field < message.count(); field++) {
      if (message.tag(field) == delimiter) {
        starts[length++] = field;
      }
    }

    return Arrays.copyOf(starts, length);
  }

  private static int countTag(String type) {
    return switch (type) {
      case "E" -> Tags.NO_ORDERS;
      case "AE", "s", "t", "u" -> Tags.NO_SIDES;
      default -> Tags.NONE;
    };
  }

  private static boolean isNeverInSide(int tag) {
    return switch (tag) {
      case 22, 48, 55, 65, 107, 167, 200, 201, 202, 207, 454, 541, 555 -> true;
      case 17, 19, 21, 30, 31, 32, 60, 64, 75, 100, 150, 487, 548, 549, 550, 551 -> true;
      case 570, 571, 572, 768, 797, 828, 856, 880, 1003, 1116 -> true;
      default -> false;
    };
  }

  private static boolean isOnlyInSide(int tag) {
    return switch (tag) {
      case 1, 11, 37, 38, 41, 447, 448, 452, 453, 523, 528, 802, 803, 1057, 1427, 2376 -> true;
      default -> false;
    };
  }
}
