package io.tapelake.compaction;

import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.DataFile;

/**
 * What one task of a rewrite made.
 *
 * @param read rows of the old files, as they were read
 * @param stored rows of the new files, as they were read back from the store
 */
record Written(List<DataFile> files, Tally read, Tally stored) implements Serializable {}
