/** Evidence packs: archives that can be checked against the lake years later. */
@NullMarked
package io.tapelake.queries.evidence;

import org.jspecify.annotations.NullMarked;
