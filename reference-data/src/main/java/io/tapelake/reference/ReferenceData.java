package io.tapelake.reference;

import java.util.List;
import java.util.Map;

/** All that was known at one moment, indexed for look-ups. It never changes. */
record ReferenceData(
    Map<String, List<Entry>> accounts, Instruments instruments, TradingDays tradingDays) {

  static final ReferenceData BUILT_IN =
      new ReferenceData(Map.of(), new Instruments(Map.of()), new TradingDays(Map.of()));

  ReferenceData with(ReferenceKind kind, Map<String, List<Entry>> timelines) {
    return switch (kind) {
      case ACCOUNTS -> new ReferenceData(timelines, instruments, tradingDays);
      case INSTRUMENTS -> new ReferenceData(accounts, new Instruments(timelines), tradingDays);
      case CALENDARS -> new ReferenceData(accounts, instruments, new TradingDays(timelines));
    };
  }
}
