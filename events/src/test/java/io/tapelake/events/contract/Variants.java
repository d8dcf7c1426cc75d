package io.tapelake.events.contract;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What other releases might make of the current contract. */
final class Variants {
  static final int NOW = Contract.current().version();

  private Variants() {}

  static Contract withColumns(int version, UnaryOperator<String> edit) {
    Contract current = Contract.current();
    return Contract.parse(version, current.descriptorSet(), edit.apply(current.columns()));
  }

  static Contract withBatch(int version, Consumer<DescriptorProto.Builder> edit)
      throws InvalidProtocolBufferException {
    FileDescriptorSet.Builder files =
        FileDescriptorSet.parseFrom(Contract.current().descriptorSet()).toBuilder();
    edit.accept(files.getFileBuilder(0).getMessageTypeBuilder(0));
    return new Contract(version, files.build(), Contract.current().columns());
  }
}
