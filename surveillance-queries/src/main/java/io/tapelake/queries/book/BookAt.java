package io.tapelake.queries.book;

/** A book at an instant, and how far it can be trusted. The book is the caller's to keep. */
public record BookAt(Book book, Completeness completeness) {}
