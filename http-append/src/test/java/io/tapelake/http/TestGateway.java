package io.tapelake.http;

import io.tapelake.events.Event;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.Selection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/** Keeps what a feed says. */
abstract class TestGateway implements Gateway {
  final BlockingQueue<String> announced = new LinkedBlockingQueue<>();
  final List<String> said = new CopyOnWriteArrayList<>();

  @Override
  public final void ready(String what) {
    announced.add(what);
  }

  @Override
  public final void say(String sentence) {
    said.add(sentence);
  }

  static boolean matches(Selection selection, Event row) {
    return row.table() == selection.table()
        && selection.among().entrySet().stream()
            .allMatch(among -> among.getValue().contains(row.string(among.getKey())));
  }
}
