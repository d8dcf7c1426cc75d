package io.tapelake.benchmarks;

import com.paritytrading.juncture.nasdaq.itch50.ITCH50;
import com.paritytrading.juncture.nasdaq.itch50.ITCH50Listener;

/** Ignores those of Juncture's messages that change no book. */
public abstract class QuietListener implements ITCH50Listener {
  @Override
  public void systemEvent(ITCH50.SystemEvent in) {}

  @Override
  public void stockDirectory(ITCH50.StockDirectory in) {}

  @Override
  public void stockTradingAction(ITCH50.StockTradingAction in) {}

  @Override
  public void regSHORestriction(ITCH50.RegSHORestriction in) {}

  @Override
  public void marketParticipantPosition(ITCH50.MarketParticipantPosition in) {}

  @Override
  public void mwcbDeclineLevel(ITCH50.MWCBDeclineLevel in) {}

  @Override
  public void mwcbStatus(ITCH50.MWCBStatus in) {}

  @Override
  public void ipoQuotingPeriodUpdate(ITCH50.IPOQuotingPeriodUpdate in) {}

  @Override
  public void luldAuctionCollar(ITCH50.LULDAuctionCollar in) {}

  @Override
  public void operationalHalt(ITCH50.OperationalHalt in) {}

  @Override
  public void trade(ITCH50.Trade in) {}

  @Override
  public void crossTrade(ITCH50.CrossTrade in) {}

  @Override
  public void brokenTrade(ITCH50.BrokenTrade in) {}

  @Override
  public void noii(ITCH50.NOII in) {}

  @Override
  public void rpii(ITCH50.RPII in) {}
}
