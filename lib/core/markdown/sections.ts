import type { Document } from "./document.ts";
import { cover, STRUCK } from "./hidden-text.ts";
import { beforeBlocks, type Label, mayHoldLabel, startsWithNone } from "./label.ts";
import { mentionsIn, type ReferenceFinder } from "./mentions.ts";
import { openSectionReader } from "./open-section.ts";
import { type ProseLine, proseLines } from "./prose.ts";
import { type Passage, partOf } from "./source.ts";
import { BLOCKED_BY, beforeOtherField, OTHER_WORDS, otherWording, type Wording } from "./wordings.ts";

/**
 * The stretches of source in which the `Blocked by` sections of `doc` name things, in order and never
 * overlapping. Labels, list markers and checkboxes are left out.
 */
export function blockedBySections(doc: Document, find: ReferenceFinder = mentionsIn): Passage[] {
  return mayHoldLabel(doc.source) ? sectionsOf(doc, find, BLOCKED_BY) : [];
}

/**
 * As {@link blockedBySections}, for `Depends on` and the other words. Sections may nest, so what overlaps the
 * passages of `blockedBy` is left out.
 */
export function dependencySections(
  doc: Document,
  blockedBy: readonly Passage[],
  find: ReferenceFinder = mentionsIn,
): Passage[] {
  if (!OTHER_WORDS.test(doc.source)) return [];
  const free = cover(
    doc.source,
    blockedBy.map(({ offset, text }) => [offset, offset + text.length]),
    STRUCK,
  );
  return sectionsOf(doc, find, otherWording(find))
    .map((passage) => partOf(passage, 0, beforeOtherField(passage.text).length))
    .filter(({ offset, text }) => text !== "" && !free.slice(offset, offset + text.length).includes(STRUCK));
}

function sectionsOf(doc: Document, find: ReferenceFinder, wording: Wording): Passage[] {
  const lines = proseLines(doc);
  const readBelow = openSectionReader(doc, lines, find, wording);
  const sections: Passage[][] = [];
  let resume = 0;

  for (const [index, line] of lines.entries()) {
    if (index < resume) continue;
    const labels = wording.labelsOn(line, lines[index - 1]);
    const passages = textAfter(labels, line);
    if (opensSection(labels, line, find)) {
      const below = readBelow(line, index);
      // An aside, as in "Blocked by (hard)", belongs to the title.
      sections.push(
        passages.filter(({ text }) => !text.startsWith("(")),
        below.passages,
      );
      resume = below.next;
    } else {
      sections.push(passages);
    }
  }
  return sections
    .flat()
    .map((passage) => partOf({ ...passage, text: passage.text.replaceAll(STRUCK, " ") }, 0))
    .filter(({ text }) => text !== "");
}

/** What each label names on its own line. */
function textAfter(labels: readonly Label[], line: ProseLine): Passage[] {
  return labels.flatMap(({ end }, index) => {
    const text = beforeBlocks(line.text.slice(end, labels[index + 1]?.start));
    return startsWithNone(text) ? [] : [partOf(line, end, end + text.length)];
  });
}

function opensSection([label]: readonly Label[], line: ProseLine, find: ReferenceFinder): boolean {
  if (!label?.leads) return false;
  const rest = line.text.slice(label.end);
  if (line.block.type !== "heading") return rest === "";
  return !startsWithNone(rest) && find(rest).length === 0;
}
