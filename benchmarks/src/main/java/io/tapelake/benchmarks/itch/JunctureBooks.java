package io.tapelake.benchmarks.itch;

import com.paritytrading.juncture.nasdaq.itch50.ITCH50;
import com.paritytrading.juncture.nasdaq.itch50.ITCH50Parser;
import io.tapelake.benchmarks.QuietListener;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The peer: Juncture's parser, reading the day in place, and {@link JdkBooks}. */
final class JunctureBooks extends QuietListener implements Books {
  private final JdkBooks books = new JdkBooks();

  @Override
  public void replay(byte[] day, long pauseEvery, Runnable pause) throws IOException {
    ITCH50Parser parser = new ITCH50Parser(this);
    ByteBuffer buffer = ByteBuffer.wrap(day);
    long untilPause = pauseEvery;
    while (buffer.hasRemaining()) {
      int length = Short.toUnsignedInt(buffer.getShort());
      int end = buffer.position() + length;
      parser.message(buffer.limit(end));
      buffer.limit(day.length).position(end);
      if (--untilPause == 0) {
        untilPause = pauseEvery;
        pause.run();
      }
    }
  }

  @Override
  public void describe(BookDigest digest) {
    books.describe(digest);
  }

  @Override
  public void addOrder(ITCH50.AddOrder message) {
    books.add(
        message.stockLocate,
        message.orderReferenceNumber,
        message.buySellIndicator == ITCH50.BUY,
        message.price,
        message.shares);
  }

  @Override
  public void addOrderMPID(ITCH50.AddOrderMPID message) {
    books.add(
        message.stockLocate,
        message.orderReferenceNumber,
        message.buySellIndicator == ITCH50.BUY,
        message.price,
        message.shares);
  }

  @Override
  public void orderExecuted(ITCH50.OrderExecuted message) {
    books.reduce(message.orderReferenceNumber, message.executedShares);
  }

  @Override
  public void orderExecutedWithPrice(ITCH50.OrderExecutedWithPrice message) {
    books.reduce(message.orderReferenceNumber, message.executedShares);
  }

  @Override
  public void orderCancel(ITCH50.OrderCancel message) {
    books.reduce(message.orderReferenceNumber, message.canceledShares);
  }

  @Override
  public void orderDelete(ITCH50.OrderDelete message) {
    books.delete(message.orderReferenceNumber);
  }

  @Override
  public void orderReplace(ITCH50.OrderReplace message) {
    books.replace(
        message.originalOrderReferenceNumber,
        message.newOrderReferenceNumber,
        message.price,
        message.shares);
  }
}
