package io.tapelake.queries.day;

import static java.util.Objects.requireNonNull;

import com.github.luben.zstd.Zstd;
import io.tapelake.events.TapelakeException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes timed records in any order, and gives each key's back by time and then by their bytes. What
 * does not fit in memory goes to a temporary file, which not even a kill leaves behind. Reading
 * holds 18 minutes of one key. Not thread-safe.
 */
final class Spool implements AutoCloseable {
  static final int USUAL_BYTES = 64 << 20;

  private static final int SLOT_BITS = 40;
  private static final int HEADER_BYTES = Long.BYTES + 2 * Integer.BYTES;
  private static final int ITEM_HEADER_BYTES = Long.BYTES + Integer.BYTES;
  private static final long NOWHERE = -1;

  @SuppressWarnings("ArrayRecordComponent") // Items are never compared for equality.
  record Item(long tsNs, byte[] bytes) {
    static final Comparator<Item> ORDER =
        Comparator.comparingLong(Item::tsNs).thenComparing(Item::bytes, Arrays::compareUnsigned);
  }

  /** Its segments in the file are chained backwards, so that their index takes no memory. */
  private static final class Slot {
    @Nullable ByteBuffer unwritten;
    long lastSegment = NOWHERE;
  }

  private final int limit;
  private final Map<String, SortedMap<Long, Slot>> slots = new HashMap<>();
  private final List<Slot> unwritten = new ArrayList<>();
  private long heldBytes;
  private @Nullable FileChannel file;

  Spool(int limit) {
    this.limit = limit;
  }

  /** Takes the bytes before the buffer's position. */
  void add(String key, long tsNs, ByteBuffer bytes) {
    Slot slot =
        slots
            .computeIfAbsent(key, unused -> new TreeMap<>())
            .computeIfAbsent(tsNs >> SLOT_BITS, unused -> new Slot());
    int size = bytes.position();
    room(slot, ITEM_HEADER_BYTES + size).putLong(tsNs).putInt(size).put(bytes.flip());
    if (heldBytes > limit) {
      spill();
    }
  }

  SortedSet<String> keys() {
    return new TreeSet<>(slots.keySet());
  }

  void read(String key, Consumer<Item> reader) {
    for (Slot slot : slots.getOrDefault(key, Collections.emptySortedMap()).values()) {
      List<Item> items = new ArrayList<>();
      for (long at = slot.lastSegment; at != NOWHERE; ) {
        ByteBuffer header = readAt(at, HEADER_BYTES);
        long previous = header.getLong();
        byte[] packed = readAt(at + HEADER_BYTES, header.getInt()).array();
        unpack(ByteBuffer.wrap(Zstd.decompress(packed, header.getInt())), items);
        at = previous;
      }

      if (slot.unwritten != null) {
        unpack(slot.unwritten.duplicate().flip(), items);
      }

      items.sort(Item.ORDER);
      items.forEach(reader);
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private ByteBuffer room(Slot slot, int size) {
    ByteBuffer old = slot.unwritten;
    if (old != null && old.remaining() >= size) {
      return old;
    }

    int capacity = old == null ? 0 : old.capacity();
    ByteBuffer grown = ByteBuffer.allocate(capacity + Math.max(capacity / 2, 2 * size));
    heldBytes += grown.capacity() - capacity;
    slot.unwritten = grown;
    if (old == null) {
      unwritten.add(slot);
      return grown;
    }

    return grown.put(old.flip());
  }

  private void spill() {
    try {
      if (file == null) {
        this.file =
            FileChannel.open(
                Files.createTempFile("tapelake-day", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }

      for (Slot slot : unwritten) {
        ByteBuffer bytes = requireNonNull(slot.unwritten);
        byte[] plain = new byte[bytes.position()];
        bytes.get(0, plain);
        byte[] packed = Zstd.compress(plain, 1);
        ByteBuffer segment = ByteBuffer.allocate(HEADER_BYTES + packed.length);
        segment.putLong(slot.lastSegment).putInt(packed.length).putInt(bytes.position());
        segment.put(packed).flip();
        slot.lastSegment = file.position();
        slot.unwritten = null;
        while (segment.hasRemaining()) {
          file.write(segment);
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }

    unwritten.clear();
    this.heldBytes = 0;
  }

  private ByteBuffer readAt(long position, int size) {
    ByteBuffer bytes = ByteBuffer.allocate(size);
    try {
      while (bytes.hasRemaining()) {
        if (requireNonNull(file).read(bytes, position + bytes.position()) < 0) {
          throw new EOFException("it ends too early");
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }

    return bytes.flip();
  }

  private static void unpack(ByteBuffer bytes, List<Item> items) {
    while (bytes.hasRemaining()) {
      Item item = new Item(bytes.getLong(), new byte[bytes.getInt()]);
      bytes.get(item.bytes());
      items.add(item);
    }
  }

  private static TapelakeException failure(IOException cause) {
    return new TapelakeException(
        "Cannot use a temporary file in %s: %s."
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()),
        cause);
  }
}
