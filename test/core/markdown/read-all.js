import { isFleetgateError } from "../../../lib/core/errors.ts";
import { blockersIn } from "../../../lib/core/markdown/blocked-by.ts";
import { criteriaIn } from "../../../lib/core/markdown/criteria.ts";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { nearMissesIn } from "../../../lib/core/markdown/near-misses.ts";
import { blockedBySections } from "../../../lib/core/markdown/sections.ts";

/** What every reader makes of `body`, or `undefined` if it is refused as too complex. */
export function readAll(body) {
  try {
    const doc = parseDocument(body);
    return {
      criteria: criteriaIn(doc),
      nearMisses: nearMissesIn(doc),
      passages: blockedBySections(doc),
      references: blockersIn(doc, "acme/shop").own,
    };
  } catch (error) {
    if (isFleetgateError(error, "too-complex")) return undefined;
    throw error;
  }
}
