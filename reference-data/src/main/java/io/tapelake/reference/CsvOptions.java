package io.tapelake.reference;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * What a CSV file may leave in doubt. A null is worked out from the file, which is refused if it
 * does not settle the matter.
 *
 * @param encoding for a file without a byte order mark
 */
public record CsvOptions(
    @Nullable Charset encoding, @Nullable DateOrder dateOrder, @Nullable DecimalMark decimalMark) {

  public static final CsvOptions DETECT = new CsvOptions(null, null, null);

  /** The order of day, month and year in a date such as 01/02/03. */
  public enum DateOrder {
    DMY,
    MDY,
    YMD
  }

  /** What comes before a number's fraction. The other mark may group thousands. */
  public enum DecimalMark {
    POINT,
    COMMA
  }
}
