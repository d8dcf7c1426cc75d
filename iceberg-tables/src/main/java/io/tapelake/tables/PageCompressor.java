package io.tapelake.tables;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses whole pages with one zstd context. A result is valid until the next call. */
public final class PageCompressor implements BytesInputCompressor {
  private final ZstdCompressCtx context;
  private byte[] input = new byte[0];
  private byte[] output = new byte[0];

  public PageCompressor(int level) {
    this.context = new ZstdCompressCtx().setLevel(level);
  }

  @Override
  public BytesInput compress(BytesInput bytes) throws IOException {
    int size = Math.toIntExact(bytes.size());
    if (output.length == 0 || size > input.length) {
      this.input = new byte[size];
      this.output = new byte[Math.toIntExact(Zstd.compressBound(size))];
    }

    bytes.writeAllTo(new InputFiller());
    int compressed = context.compressByteArray(output, 0, output.length, input, 0, size);
    return BytesInput.from(output, 0, compressed);
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public void release() {
    context.close();
  }

  private final class InputFiller extends OutputStream {
    private int filled;

    @Override
    public void write(int value) {
      input[filled++] = (byte) value;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      System.arraycopy(bytes, offset, input, filled, length);
      filled += length;
    }
  }
}
