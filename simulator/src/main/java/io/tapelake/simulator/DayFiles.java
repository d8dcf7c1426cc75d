package io.tapelake.simulator;

import java.nio.file.Path;
import java.time.LocalDate;

/** The files of one day in a folder. Their names give the date and the venue. */
public record DayFiles(Path itch, Path secondItch, Path fix, Path ouch, Path truth) {
  public static DayFiles in(Path folder, LocalDate date) {
    String first = date + ".venue-" + Simulation.VENUES.get(0);
    return new DayFiles(
        folder.resolve(first + ".itch"),
        folder.resolve(date + ".venue-" + Simulation.VENUES.get(1) + ".itch"),
        folder.resolve(date + ".drop-copy.fix"),
        folder.resolve(first + ".ouch.pcap"),
        folder.resolve(date + ".truth.csv"));
  }
}
