package io.tapelake.simulator;

import org.jspecify.annotations.Nullable;

/** What the firm's feeds say of an order beyond its terms. */
final class Ticket {
  String firstId = "";
  String id = "";
  int userReference;

  /** Further FIX fields, each ending with a vertical bar. */
  String fields = "";

  /** 0 for the account's usual one. */
  char capacity;

  boolean manual;
  boolean pegged;
  boolean crossed;
  int stopPrice;
  long expiresAt;

  /** When the firm received the client's order, or 0. */
  long receivedAt;

  @Nullable Order parent;
}
