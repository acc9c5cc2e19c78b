import { type Criterion, criteriaIn } from "./criteria.ts";
import type { Document } from "./document.ts";
import { areOnlyReferences } from "./epic.ts";
import { type ProseLine, proseLines } from "./prose.ts";
import { blockedBySections, dependencySections } from "./sections.ts";
import { sourceLines } from "./source.ts";

/** A line that was probably meant as a criterion. */
export interface NearMiss {
  /** Counted from 1. */
  readonly line: number;
  /** The source line. */
  readonly text: string;
  /** One sentence that says how to make it a criterion. */
  readonly fix: string;
}

// The first that matches a trimmed line wins. `[](` starts a link, not a box.
const MISWRITTEN_BOXES: readonly (readonly [RegExp, string])[] = [
  [/^\d+[.)]\s*\[\s*\](?!\()/, 'Start the item with "- [ ]", not with a number.'],
  [/^\[\s*\](?!\()/, 'Put "- " before the box.'],
  [/^[-*+]\[\s*\](?!\()/, 'Put a space after the bullet: "- [ ]".'],
  [/^[-*+]\s+\[(?! \])\s*\](?!\()/, 'Put exactly one space inside the box: "- [ ]".'],
  [/^[-*+](?! \[)\s+\[ \]/, "Leave exactly one ordinary space between the bullet and the box."],
  [/^[-*+] \[ \]\s*(?:$|<!--)/, "Write the criterion after the box, on the same line."],
  [/^[-*+] \[ \][^ \t(]/, "Put a space after the box."],
  [/^[-*+] \[ \] /, "Indent the item less, so that it starts a list item."],
];

const CRITERIA_TITLE = /^[^\p{L}]*acceptance[\s-]+criteria(?!\p{L})/iu;

const EPIC_FIX =
  "Its boxes only name other issues: make those its sub-issues, or add a criterion of its own.";

/** The lines of `doc` that look like criteria but are not, in order. */
export function nearMissesIn(doc: Document): NearMiss[] {
  const source = sourceLines(doc);
  const boxes = criteriaIn(doc);
  const parts = areOnlyReferences(boxes) ? withoutBlockers(boxes, doc) : [];
  if (parts.length > 0)
    return parts.map(({ line }) => ({ line, text: source[line - 1] ?? "", fix: EPIC_FIX }));

  const criteria = new Set(boxes.map(({ line }) => line));
  const misses: NearMiss[] = [];
  // The depth of the "Acceptance criteria" title above the current line, if there is one.
  let titleDepth: number | undefined;

  for (const prose of proseLines(doc)) {
    const depth = depthAsTitle(prose);
    if (depth !== undefined && (titleDepth === undefined || depth <= titleDepth)) {
      titleDepth = CRITERIA_TITLE.test(prose.text) ? depth : undefined;
    }
    if (criteria.has(prose.line) || prose.block.type === "html") continue;
    const text = source[prose.line - 1] ?? "";
    const fix = boxFix(text.trim()) ?? (titleDepth === undefined ? undefined : plainItemFix(prose));
    if (fix !== undefined) misses.push({ line: prose.line, text, fix });
  }
  return misses;
}

/** A blocker with a box before it is no part of an epic. */
function withoutBlockers(boxes: readonly Criterion[], doc: Document): Criterion[] {
  const blockedBy = blockedBySections(doc);
  const lines = new Set([...blockedBy, ...dependencySections(doc, blockedBy)].map(({ line }) => line));
  return boxes.filter(({ line }) => !lines.has(line));
}

/** A heading's depth. A line in bold or ending in a colon serves as a title below every heading. */
function depthAsTitle({ block, lists, text }: ProseLine): number | undefined {
  if (lists.length > 0) return undefined;
  return block.depth ?? (/(?::|\*\*|__)$/.test(text) ? 7 : undefined);
}

function boxFix(text: string): string | undefined {
  return MISWRITTEN_BOXES.find(([pattern]) => pattern.test(text))?.[1];
}

// Nested bullets are details of the item above them.
function plainItemFix({ opensItem, item, lists }: ProseLine): string | undefined {
  const isPlain = opensItem && lists.length === 1 && typeof item?.checked !== "boolean";
  return isPlain ? 'Start the item with "- [ ]" to make it a checkbox.' : undefined;
}
