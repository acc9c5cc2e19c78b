import type { ProseLine } from "../markdown/prose.ts";
import type { Finding } from "../tickets/check.ts";

/**
 * The finding for a file that has boxes, all of them ticked.
 *
 * @param blockerLines The lines of the boxes that name blockers, which say nothing of this file's work.
 */
export function allTickedFinding(
  lines: readonly ProseLine[],
  blockerLines: ReadonlySet<number>,
): Finding | undefined {
  const boxes = lines.filter(({ line, item, opensItem }) => {
    return opensItem && typeof item?.checked === "boolean" && !blockerLines.has(line);
  });
  const [first] = boxes;
  if (first === undefined || boxes.some(({ item }) => !item?.checked)) return undefined;
  return {
    reason: "no-criteria",
    line: first.line,
    detail: "every box is ticked",
    fix: 'If the work is done, mark the file "Status: done". If not, untick what is left.',
  };
}
