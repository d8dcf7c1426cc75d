package io.tapelake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalFileIOTest {
  private final LocalFileIO io = new LocalFileIO();

  @TempDir private Path folder;

  @Test
  void readsWhatWasWrittenWhateverTheSeeksAndSizes() throws IOException {
    Random random = new Random(7);
    byte[] content = new byte[3_000_000];
    random.nextBytes(content);
    try (PositionOutputStream out = io.newOutputFile(location("a b/%41#?.bin")).create()) {
      for (int at = 0; at < content.length; ) {
        out.write(content[at++]);
        int length = Math.min(content.length - at, random.nextInt(1 << random.nextInt(19)));
        out.write(content, at, length);
        at += length;
        assertThat(out.getPos()).isEqualTo(at);
      }
    }

    assertThat(Files.readAllBytes(folder.resolve("a b/%41#?.bin"))).isEqualTo(content);
    try (SeekableInputStream in = io.newInputFile(location("a b/%41#?.bin")).newStream()) {
      for (int i = 0; i < 1000; i++) {
        int step = random.nextInt(1 << random.nextInt(22)) * (random.nextBoolean() ? 1 : -1);
        int at = Math.floorMod(in.getPos() + step, content.length - 1);
        in.seek(at);
        assertThat(in.read()).isEqualTo(Byte.toUnsignedInt(content[at++]));
        byte[] bytes = new byte[3 + random.nextInt(1 << random.nextInt(22))];
        int end = Math.min(content.length, at + bytes.length - 3);
        assertThat(in.read(bytes, 3, bytes.length - 3)).isEqualTo(end - at);
        assertThat(Arrays.mismatch(bytes, 3, 3 + end - at, content, at, end)).isEqualTo(-1);
        assertThat(in.getPos()).isEqualTo(end);
      }

      in.seek(content.length);
      assertThat(in.read()).isEqualTo(-1);
      assertThat(in.read(new byte[100_000])).isEqualTo(-1);
    }
  }

  @Test
  void overwritesOnlyWhenAsked() throws IOException {
    write("file");

    assertThatThrownBy(() -> write("file"))
        .isInstanceOf(AlreadyExistsException.class)
        .hasMessageEndingWith("it already exists");
    assertThat(io.newInputFile(location("file")).getLength()).isEqualTo(1);
    io.newOutputFile(location("file")).createOrOverwrite().close();
    assertThat(folder.resolve("file")).isEmptyFile();
  }

  @Test
  void writersShareNewFolders() {
    IntStream.range(0, 64).parallel().forEach(i -> write(i % 32 + "/x/y/" + i));

    assertThat(io.listPrefix(location(""))).hasSize(64);
  }

  @Test
  void aPrefixIsAFolder() {
    write("table/a");
    write("table/deep/b");
    write("table2/c");

    assertThat(io.listPrefix(location("table")))
        .extracting(FileInfo::location)
        .containsExactlyInAnyOrder(location("table/a"), location("table/deep/b"));
    assertThat(io.listPrefix(location("absent"))).isEmpty();
    io.deletePrefix(location("table"));
    assertThat(io.listPrefix(location("")))
        .extracting(FileInfo::location)
        .containsExactly(location("table2/c"));
  }

  @Test
  void namesAMissingFile() {
    assertThatThrownBy(() -> io.newInputFile(location("absent")).newStream())
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining(location("absent"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3://bucket/key", "file://host/path", "relative/path"})
  void refusesOtherLocations(String location) {
    assertThatThrownBy(() -> io.newOutputFile(location))
        .hasMessageStartingWith("Cannot use " + location);
  }

  @Test
  void canBeSentToAFlinkTask() {
    io.initialize(Map.of("key", "value"));
    FileIO copy = SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(io));

    assertThat(copy.properties()).containsEntry("key", "value");
  }

  private String location(String name) {
    return "file://" + folder + "/" + name;
  }

  private void write(String name) {
    try (PositionOutputStream out = io.newOutputFile(location(name)).create()) {
      out.write(1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
