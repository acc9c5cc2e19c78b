import type { Document } from "./document.ts";
import { startsWithNone } from "./label.ts";
import { type ReferenceFinder, startsWithReference } from "./mentions.ts";
import type { ProseLine } from "./prose.ts";
import { type Passage, partOf, spanOf } from "./source.ts";
import type { Wording } from "./wordings.ts";

/** What a section holds below its label. */
export interface SectionBody {
  readonly passages: Passage[];
  /** The index of the first line after the section. */
  readonly next: number;
}

/**
 * Makes a reader for the sections that a heading or a lone label opens. Call it with each such label
 * and its index in `lines`, in ascending order.
 */
export function openSectionReader(
  doc: Document,
  lines: readonly ProseLine[],
  find: ReferenceFinder,
  wording: Wording,
): (label: ProseLine, at: number) => SectionBody {
  // Where the last look ahead stopped. Labels before it share the answer, which keeps many labels linear.
  let stop = 0;

  return (label, at) => {
    const depth = label.lists.length;
    // A label in a list item speaks for that item only.
    const scopeEnd = label.item === undefined ? doc.source.length : spanOf(doc, label.item).end;
    const ends = (line: ProseLine): boolean =>
      line.offset >= scopeEnd || endsSection(doc, line, label, find, wording);

    stop = Math.max(stop, at + 1);
    let ahead = lines[stop];
    while (ahead !== undefined && ahead.lists.length === depth && !ends(ahead)) ahead = lines[++stop];
    const list = ahead === undefined || ends(ahead) ? undefined : ahead.lists[depth];

    const passages: Passage[] = [];
    // Without a list, the end is known only once the first paragraph or table is met.
    let end = list === undefined ? undefined : spanOf(doc, list).end;
    let skipTo = 0;
    let next = at + 1;
    for (let line = lines[next]; line !== undefined; line = lines[++next]) {
      if (line.offset >= (end ?? scopeEnd) || ends(line)) break;
      const passage = withoutLabel(line, wording);
      if (line.offset < skipTo || passage.text === "") continue;
      const saysNone = startsWithNone(passage.text);
      if (line.opensItem && line.item !== undefined && (saysNone || wording.startsOtherField(passage.text))) {
        skipTo = spanOf(doc, line.item).end;
      } else if (saysNone && passages.length === 0 && line.lists.length === depth) {
        return { passages, next: next + 1 };
      } else {
        end ??= line.block.end;
        passages.push(passage);
      }
    }
    return { passages, next };
  };
}

function endsSection(
  doc: Document,
  line: ProseLine,
  label: ProseLine,
  find: ReferenceFinder,
  wording: Wording,
): boolean {
  if (line.block.type === "thematicBreak") return true;
  if (line.block.type === "heading") return line.block !== label.block;
  if (line.lists.length === label.lists.length) return wording.startsOtherField(line.text);
  if (!line.opensItem || typeof line.item?.checked !== "boolean") return false;
  // From the source, because an item whose reference is struck out still belongs to the list.
  const { offset, text } = withoutLabel(line, wording);
  return !startsWithReference(doc.source.slice(offset, offset + text.length), find);
}

function withoutLabel(line: ProseLine, wording: Wording): Passage {
  const [label] = wording.labelsOn(line);
  return partOf(line, label?.leads ? label.end : 0);
}
