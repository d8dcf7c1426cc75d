package io.tapelake.simulator;

import java.io.OutputStream;

/**
 * Where a day is written. The streams are flushed and left open.
 *
 * @param itch ITCH 5.0 of the first venue, in BinaryFILE framing
 * @param secondItch the same of the second venue
 * @param fix the firm's drop copy of both venues, one message a line
 * @param ouch a pcap of the OUCH 5.0 port that some accounts use on the first venue
 */
public record DayStreams(
    OutputStream itch, OutputStream secondItch, OutputStream fix, OutputStream ouch) {}
