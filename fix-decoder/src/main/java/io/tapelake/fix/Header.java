package io.tapelake.fix;

import java.util.Objects;

/**
 * Who sent a message, and when.
 *
 * @param type the MsgType, or empty
 * @param sequence -1 if there is none
 * @param sentNs when it was first sent, or {@link Values#INVALID}
 */
record Header(
    String type, String sender, String target, long sequence, boolean resent, long sentNs) {

  /** Stands for a comp id that the message lacks. */
  static final String NOBODY = "?";

  static final int MAX_COMP_ID_LENGTH = 128;

  static Header of(Message message) {
    int sequence = message.find(Tags.MSG_SEQ_NUM);
    boolean resent =
        "Y".equals(message.value(Tags.POSS_DUP)) || "Y".equals(message.value(Tags.POSS_RESEND));
    long first = resent ? time(message, Tags.ORIG_SENDING_TIME) : Values.INVALID;
    return new Header(
        Objects.requireNonNullElse(message.value(Tags.MSG_TYPE), ""),
        Objects.requireNonNullElse(message.value(Tags.SENDER), NOBODY),
        Objects.requireNonNullElse(message.value(Tags.TARGET), NOBODY),
        sequence < 0 ? -1 : message.number(sequence),
        resent,
        first == Values.INVALID ? time(message, Tags.SENDING_TIME) : first);
  }

  static long time(Message message, int tag) {
    int field = message.find(tag);
    return field < 0 ? Values.INVALID : message.time(field);
  }

  Header asResent() {
    return new Header(type, sender, target, sequence, true, sentNs);
  }

  Session session() {
    return Session.of(sender, target);
  }

  boolean hasType() {
    for (int i = 0; i < type.length(); i++) {
      if (!Character.isLetterOrDigit(type.charAt(i))) {
        return false;
      }
    }

    return !type.isEmpty();
  }

  boolean hasOversizedCompId() {
    return Math.max(sender.length(), target.length()) > MAX_COMP_ID_LENGTH;
  }

  boolean isSessionUpkeep() {
    return type.length() == 1 && "012345A".contains(type);
  }

  /** Both directions between two comp ids, which are sorted. */
  record Session(String first, String second) {
    static Session of(String one, String other) {
      return one.compareTo(other) <= 0 ? new Session(one, other) : new Session(other, one);
    }
  }
}
