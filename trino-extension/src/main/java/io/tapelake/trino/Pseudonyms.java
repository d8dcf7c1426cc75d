package io.tapelake.trino;

import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.NEVER_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FAIL_ON_NULL;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.function.BoundSignature;
import io.trino.spi.function.FunctionDependencies;
import io.trino.spi.function.FunctionDependencyDeclaration;
import io.trino.spi.function.FunctionId;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.InvocationConvention;
import io.trino.spi.function.ScalarFunctionAdapter;
import io.trino.spi.function.ScalarFunctionImplementation;
import io.trino.spi.function.SchemaFunctionName;
import io.trino.spi.function.Signature;
import io.trino.spi.transaction.IsolationLevel;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A connector with no tables and one function, {@code tapelake.system.pseudonym}.
 *
 * <p>So the key is in no SQL, where EXPLAIN would show it. A plugin's plain function would not do:
 * Trino lets everyone call those, and a masked person could try names until one matched.
 */
final class Pseudonyms implements Connector, ConnectorMetadata, FunctionProvider {
  static final String CATALOG = "tapelake";
  static final String FUNCTION = CATALOG + ".system.pseudonym";

  private final PseudonymKey key;
  private final FunctionMetadata function =
      FunctionMetadata.scalarBuilder("pseudonym")
          .signature(Signature.builder().returnType(VARCHAR).argumentType(VARCHAR).build())
          .description("What masked people see in place of an identifier")
          .build();

  /** Public, as Trino writes it as JSON. */
  public enum Transaction implements ConnectorTransactionHandle {
    INSTANCE
  }

  Pseudonyms(String secret) {
    this.key = new PseudonymKey(secret);
  }

  Slice of(Slice text) {
    return Slices.utf8Slice(key.of(text.toStringUtf8()));
  }

  @Override
  public ConnectorTransactionHandle beginTransaction(
      IsolationLevel level, boolean readOnly, boolean autoCommit) {
    return Transaction.INSTANCE;
  }

  @Override
  public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle any) {
    return this;
  }

  @Override
  public Optional<FunctionProvider> getFunctionProvider() {
    return Optional.of(this);
  }

  @Override
  public void shutdown() {}

  @Override
  public Collection<FunctionMetadata> getFunctions(
      ConnectorSession session, SchemaFunctionName name) {
    return name.equals(new SchemaFunctionName("system", "pseudonym"))
        ? List.of(function)
        : List.of();
  }

  @Override
  public FunctionMetadata getFunctionMetadata(ConnectorSession session, FunctionId id) {
    return function;
  }

  @Override
  public FunctionDependencyDeclaration getFunctionDependencies(
      ConnectorSession session, FunctionId id, BoundSignature signature) {
    return FunctionDependencyDeclaration.NO_DEPENDENCIES;
  }

  @Override
  public ScalarFunctionImplementation getScalarFunctionImplementation(
      FunctionId id,
      BoundSignature signature,
      FunctionDependencies dependencies,
      InvocationConvention wanted) {
    MethodHandle handle;
    try {
      handle =
          MethodHandles.lookup().bind(this, "of", MethodType.methodType(Slice.class, Slice.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot find the pseudonym function", e);
    }

    InvocationConvention actual = InvocationConvention.simpleConvention(FAIL_ON_NULL, NEVER_NULL);
    return ScalarFunctionImplementation.builder()
        .methodHandle(
            ScalarFunctionAdapter.adapt(handle, VARCHAR, List.of(VARCHAR), actual, wanted))
        .build();
  }
}
