package io.tapelake.simulator;

import java.util.List;

/** The parts of one day's market that traders use. Instruments are in order of activity. */
record Market(
    Clock clock,
    MatchingEngine engine,
    Crowd crowd,
    DropCopy dropCopy,
    Ratios ratios,
    List<Instrument> instruments) {}
