/** Cases: what people did about alerts, as a history that only grows. */
@NullMarked
package io.tapelake.queries.cases;

import org.jspecify.annotations.NullMarked;
