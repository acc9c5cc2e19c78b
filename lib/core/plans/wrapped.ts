import { STRUCK } from "../markdown/hidden-text.ts";
import { beforeBlocks, mayHoldLabel } from "../markdown/label.ts";
import type { ProseLine } from "../markdown/prose.ts";
import type { Passage } from "../markdown/source.ts";

/** No editor wraps a line shorter than this. */
const WRAP_WIDTH = 60;
const FIELD = /^[*_]*\p{L}[\p{L} -]{0,30}[*_]*[:：]/u;

/**
 * `passages`, and the rest of each `Blocked by: …` line that an editor wrapped. An issue's section ends with
 * the line, but in a plan that would lose a link in silence.
 */
export function withWrappedLines(passages: readonly Passage[], lines: readonly ProseLine[]): Passage[] {
  const byNumber = new Map(lines.map((line) => [line.line, line]));
  const taken = new Set(passages.map(({ line }) => line));
  return passages.flatMap((passage) => {
    const all = [passage];
    for (let last = passage; ; ) {
      const line = byNumber.get(last.line);
      const next = byNumber.get(last.line + 1);
      if (!line || !next || taken.has(next.line) || !line.text.endsWith(last.text) || !runsOn(line, next))
        return all;
      last = {
        line: next.line,
        offset: next.offset,
        text: beforeBlocks(next.text).replaceAll(STRUCK, " ").trimEnd(),
      };
      all.push(last);
    }
  });
}

function runsOn(line: ProseLine, next: ProseLine): boolean {
  if (line.block !== next.block || line.block.type !== "paragraph") return false;
  if (FIELD.test(next.text) || mayHoldLabel(next.text)) return false;
  return /(?:[,;&+]|\band)$/.test(line.text) || (line.text.length >= WRAP_WIDTH && !/[.。]$/.test(line.text));
}
