package io.tapelake.benchmarks.archive;

import com.paritytrading.juncture.nasdaq.itch50.ITCH50Parser;
import com.paritytrading.nassau.binaryfile.BinaryFILEReader;
import io.tapelake.benchmarks.ChildFlink;
import io.tapelake.events.DecodeOptions;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.ingest.Loader;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Sends a simulated day's file to Kafka from a new JVM, as a command would. */
final class SenderMain {
  static final String SENT = "sent";

  record Order(Setup setup, String file) implements Serializable {}

  private SenderMain() {}

  public static void main(String[] arguments) {
    try {
      ObjectInputStream requests = new ObjectInputStream(System.in);
      Order order = (Order) requests.readObject();
      if (Contender.valueOf(arguments[0]) == Contender.ARCHIVE) {
        ingest(order.setup(), Path.of(order.file()));
      } else {
        produce(order.setup(), Path.of(order.file()));
      }

      System.out.println(SENT);
      // A process that has ended cannot be asked for its CPU time.
      System.in.readAllBytes();
      System.exit(0);
    } catch (Exception | LinkageError e) {
      ChildFlink.fail(e);
    }
  }

  private static void ingest(Setup setup, Path file) {
    DecodeOptions options = DecodeOptions.of(file.toString()).withDate(Input.DAY);
    try (Loader loader = new Loader(setup.kafka(), setup.catalog(), Duration.ofMinutes(1))) {
      loader.publish(new FeedFile(file, options), new LoadListener() {});
    }
  }

  /** Juncture reads 4 bytes of a cross's shares, where ITCH has 8. It is given the low half. */
  private static ByteBuffer mended(ByteBuffer message) {
    int at = message.position();
    return message.get(at) != 'Q'
        ? message
        : ByteBuffer.allocate(36).put(message.slice(at, 11)).put(message.slice(at + 15, 25)).flip();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost record fails the count of rows.
  private static void produce(Setup setup, Path file) throws IOException {
    String topic = PeerTopics.name(setup.kafka(), Contender.STOCK);
    try (Producer<byte[], byte[]> producer = PeerTopics.producer(setup.kafka())) {
      PeerRow row =
          new PeerRow(
              Input.DAY,
              event ->
                  producer.send(
                      new ProducerRecord<>(
                          topic, event.getSymbol().toByteArray(), event.toByteArray())));
      ITCH50Parser parser = new ITCH50Parser(new JunctureRows(row));
      try (BinaryFILEReader reader =
          BinaryFILEReader.open(file.toFile(), message -> parser.message(mended(message)))) {
        while (reader.read() >= 0) {
          // The listener does the work.
        }
      }
    }
  }
}
