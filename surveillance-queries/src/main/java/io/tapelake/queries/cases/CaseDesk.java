package io.tapelake.queries.cases;

import io.tapelake.queries.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cases for one person: {@link Cases} with the catalog, or {@link RemoteCases} without. */
public interface CaseDesk {
  /**
   * Opens a case for alerts that have none, superseded or not.
   *
   * @param title by default, the first alert's rule, owner and symbol
   */
  Step open(List<String> alertIds, @Nullable String title, Request request);

  /** Changes a case as it stands now. */
  Step act(String caseId, Change change, Request request);

  /** Oldest first, and never empty. The last has the case's state. */
  List<Step> history(String caseId);

  /** Rows of the view {@code cases}, oldest first. */
  void list(Cases.Filter filter, Rows rows);

  /** The latest version of each of the case's alerts, superseded or not. */
  void alerts(Step step, Rows rows);
}
