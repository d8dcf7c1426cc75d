package io.tapelake.queries.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveCheckTest {
  private static final String ID = "00000000-0000-0000-0000-000000000001";

  private final Archive archive = archive("{\"price\":\"10.01\"}\n");
  private final byte[] zip = archive.zip(Instant.EPOCH.plusSeconds(1_000_000_000));
  private final Pack pack =
      new Pack(
          ID,
          Instant.EPOCH,
          "analyst",
          null,
          List.of("a"),
          null,
          zip.length,
          Archive.sha256(zip),
          archive.hashes());
  private final List<Pack> records = new ArrayList<>(List.of(pack));

  @Test
  void anyChangedByteAndAnyOtherLengthFails() {
    assertThat(failures(zip)).isEmpty();
    for (int at = 0; at < zip.length; at++) {
      for (int bits : new int[] {0x01, 0x80, 0xFF}) {
        byte[] changed = zip.clone();
        changed[at] = (byte) (changed[at] ^ bits);
        assertThat(failures(changed)).as("byte %d", at).isNotEmpty();
      }

      assertThat(failures(Arrays.copyOf(zip, at))).as("cut at %d", at).isNotEmpty();
    }

    assertThat(failures(Arrays.copyOf(zip, zip.length + 1)))
        .singleElement()
        .asString()
        .contains("the zip's own bytes have changed");
  }

  @Test
  void aChangerWhoMendsTheHashesIsNamed() {
    Archive forged = archive("{\"price\":\"10.02\"}\n");
    forged.add("extra.txt", "x");

    assertThat(failures(forged.zip(Instant.EPOCH)))
        .hasSize(4)
        .contains(
            "rows.jsonl: It has changed since the pack was recorded.",
            "SHA256SUMS: It has changed since the pack was recorded.",
            "extra.txt: It was not in the pack.");
  }

  @Test
  void aPackNeedsExactlyOneRecord() {
    records.add(pack);
    assertThat(failures(zip)).singleElement().asString().contains("has 2 records");
    records.clear();
    assertThat(failures(zip)).singleElement().asString().contains("no record of it");
  }

  @Test
  void whatIsLargerThanAnyPackIsRefused(@TempDir Path folder) throws IOException {
    Path huge = folder.resolve("huge.zip");
    try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
      file.setLength(Archive.MAX_BYTES + 1);
    }

    assertThatThrownBy(() -> Archive.bytesOf(huge)).hasMessageContaining("at most 64 MiB");
    assertThatThrownBy(() -> Archive.bytesOf(folder)).hasMessageContaining("no such file");
    assertThat(new Archive(1_000).unpack(zeros(1, 1_001))).contains("in 0: a pack has at most");
    assertThat(new Archive(1_000).unpack(zeros(3, 400))).contains("in 2: a pack has at most");
    assertThat(new Archive().unpack(zeros(Archive.MAX_FILES + 1, 0))).contains("20000 files");
  }

  private List<String> failures(byte[] bytes) {
    return ArchiveCheck.run(bytes, new Archive(), this::find).stream()
        .filter(Check::fails)
        .map(check -> check.part() + ": " + check.detail())
        .toList();
  }

  private List<Pack> find(String id) {
    return records.stream().filter(each -> id.equals(each.packId())).toList();
  }

  private static Archive archive(String rows) {
    Archive archive = new Archive();
    archive.add("rows.jsonl", rows);
    archive.add(Manifest.FILE, "{\"pack_id\" : \"" + ID + "\"}");
    archive.add(Archive.SUMS, archive.sums());
    return archive;
  }

  private static byte[] zeros(int files, int bytes) throws IOException {
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      for (int i = 0; i < files; i++) {
        out.putNextEntry(new ZipEntry(Integer.toString(i)));
        out.write(new byte[bytes]);
      }
    }

    return zip.toByteArray();
  }
}
