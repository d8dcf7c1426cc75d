package io.tapelake.events.contract;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumValueDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a contract promises, less all that does not affect a reader, such as order and comments. A
 * later version may only add terms.
 *
 * @param meanings for each field and column, its name and type
 */
record Terms(int version, Map<String, String> meanings) {

  static Terms of(int version, FileDescriptorSet files, String columns) {
    Map<String, String> meanings = new TreeMap<>();
    for (FileDescriptorProto file : files.getFileList()) {
      file.getMessageTypeList().forEach(message -> add(meanings, file.getPackage(), message));
      file.getEnumTypeList().forEach(values -> add(meanings, file.getPackage(), values));
    }

    for (String line : columns.lines().toList()) {
      String[] words = line.split(" ", -1);
      if (words.length != 2) {
        throw new IllegalArgumentException("its columns are not lines of a name and a type");
      }

      meanings.put("column " + words[0], words[1]);
    }

    return new Terms(version, meanings);
  }

  List<String> conflictsWith(Terms other) {
    return version < other.version ? other.breaches(this) : breaches(other);
  }

  private List<String> breaches(Terms earlier) {
    List<String> breaches = new ArrayList<>();
    earlier.meanings.forEach(
        (subject, before) -> {
          String now = meanings.get(subject);
          if (now == null) {
            breaches.add(subject + " was removed");
          } else if (!now.equals(before)) {
            breaches.add(subject + " changed from " + before + " to " + now);
          }
        });
    if (version == earlier.version) {
      meanings.keySet().stream()
          .filter(subject -> !earlier.meanings.containsKey(subject))
          .forEach(subject -> breaches.add(subject + " was added without a new version number"));
    }

    return breaches;
  }

  private static void add(Map<String, String> meanings, String scope, DescriptorProto message) {
    String name = scope + "." + message.getName();
    for (FieldDescriptorProto field : message.getFieldList()) {
      meanings.put("field " + name + "#" + field.getNumber(), meaning(message, field));
    }

    message.getNestedTypeList().forEach(nested -> add(meanings, name, nested));
    message.getEnumTypeList().forEach(values -> add(meanings, name, values));
  }

  private static void add(Map<String, String> meanings, String scope, EnumDescriptorProto values) {
    for (EnumValueDescriptorProto value : values.getValueList()) {
      meanings.put(
          "constant " + scope + "." + values.getName() + "#" + value.getNumber(), value.getName());
    }
  }

  private static String meaning(DescriptorProto message, FieldDescriptorProto field) {
    String label = "";
    if (field.getLabel() == FieldDescriptorProto.Label.LABEL_REPEATED) {
      label = "repeated ";
    } else if (field.getProto3Optional()) {
      label = "optional ";
    } else if (field.hasOneofIndex()) {
      int index = field.getOneofIndex();
      if (index < 0 || index >= message.getOneofDeclCount()) {
        throw new IllegalArgumentException("a field is in a oneof that is not declared");
      }

      label = "oneof " + message.getOneofDecl(index).getName() + " ";
    }

    String type =
        field.hasTypeName()
            ? field.getTypeName()
            : field.getType().name().substring("TYPE_".length()).toLowerCase(Locale.ROOT);
    return label + type + " " + field.getName();
  }
}
