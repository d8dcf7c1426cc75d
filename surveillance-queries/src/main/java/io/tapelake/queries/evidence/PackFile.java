package io.tapelake.queries.evidence;

import io.tapelake.events.TapelakeException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** A pack on the disk of someone who has it made and verified elsewhere. */
public final class PackFile {
  private PackFile() {}

  /** Refuses a file that is larger than any pack. */
  public static byte[] read(Path file) {
    return Archive.bytesOf(file);
  }

  /** Writes an archive to a new file. It is asked for only once the file is sure to be free. */
  public static Evidence.Created save(Supplier<byte[]> maker, Path file) {
    try (NewFile out = new NewFile(file)) {
      byte[] zip = maker.get();
      Archive archive = new Archive();
      String damage = archive.unpack(zip);
      if (damage != null) {
        throw new TapelakeException("Cannot read the pack that came, " + damage + ".");
      }

      Manifest manifest = Manifest.of(Json.parse(archive.get(Manifest.FILE)));
      List<String> alertIds = manifest.exhibits().stream().map(Exhibit::alertId).toList();
      out.write(zip);
      out.keep();
      return new Evidence.Created(
          alertIds.size(), zip.length, Archive.sha256(zip), manifest.packId(), manifest.caveats());
    }
  }
}
