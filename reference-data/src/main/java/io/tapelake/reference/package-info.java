/** Accounts, instruments and calendars: loading them, and adding them to events. */
@NullMarked
package io.tapelake.reference;

import org.jspecify.annotations.NullMarked;
