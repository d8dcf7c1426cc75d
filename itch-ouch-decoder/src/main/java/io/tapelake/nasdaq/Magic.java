package io.tapelake.nasdaq;

/** Kinds of file that their first bytes give away. */
enum Magic {
  GZIP("gzip-compressed"),
  PCAP("a pcap capture"),
  PCAPNG("a pcapng capture"),
  NONE("of no known kind");

  static final int BYTES = 4;

  private final String description;

  Magic(String description) {
    this.description = description;
  }

  static Magic of(Slice head) {
    if (head.length() < BYTES) {
      return NONE;
    }

    return switch ((int) head.u32(0)) {
      case 0xA1B2C3D4, 0xD4C3B2A1, 0xA1B23C4D, 0x4D3CB2A1 -> PCAP;
      case 0x0A0D0D0A -> PCAPNG;
      default -> head.u16(0) == 0x1F8B ? GZIP : NONE;
    };
  }

  String description() {
    return description;
  }
}
