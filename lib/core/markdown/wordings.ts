import { beforeBlocks, type Label, labelsIn, startsWithBlocks, startsWithNone } from "./label.ts";
import { type ReferenceFinder, startsWithReference } from "./mentions.ts";
import type { ProseLine } from "./prose.ts";

/** One way of saying what an issue waits for. */
export interface Wording {
  /** The labels on `line`, which comes after `previous`. */
  labelsOn(line: ProseLine, previous?: ProseLine): Label[];
  /** Whether `text` opens a field that names no blockers, such as `Blocks`. */
  startsOtherField(text: string): boolean;
}

/** `Blocked by`, which means nothing else. */
export const BLOCKED_BY: Wording = {
  labelsOn: ({ text }) => labelsIn(text),
  startsOtherField: startsWithBlocks,
};

const VERB = String.raw`(?:depends|blocked)[*_]{0,3}(?:[\s\u200B\u2010\u2011_-]|&nbsp;)+[*_]{0,3}(?:up)?on`;
const NOUN = "dependenc(?:y|ies)|blockers?|pre-?requisites?";

/** `Depends on`, `Blocked on`, `Dependencies`, `Blockers` and `Prerequisites`. */
export const OTHER_WORDS = new RegExp(`(?:${VERB}|${NOUN})(?![a-z0-9]|-[a-z])`, "i");

const STARTS_WITH_VERB = new RegExp(`^${VERB}`, "i");
const SET_OFF = /[:：|–—]|\s-/;
const ASIDE = /^\([^()]*\)[*_]*(?:[:：]|$)/;
const SECOND_TOPIC = /^(?:[(&/,]|and\s)/i;
const OPEN_SENTENCE = /^[^:：]*[\p{L},]$/u;

// A "Dependencies" section often lists both directions.
const OTHER_FIELD = new RegExp(
  `(?<=^|[·|.;,(] ?)[*_]{0,3}(?:(?:required|needed|depended on) by|unblocks|enables|dependents|related|parent` +
    `|no (?:${NOUN}))(?![a-z0-9-]| [a-z]+ [a-z])`,
  "i",
);

/** The {@link OTHER_WORDS}. They are everyday words too, so they are a label only outside a sentence. */
export function otherWording(find: ReferenceFinder): Wording {
  return {
    labelsOn: (line, previous) =>
      labelsIn(line.text, OTHER_WORDS).filter((label) => !isInSentence(label, line, previous, find)),
    startsOtherField: (text) => startsWithBlocks(text) || text.search(OTHER_FIELD) === 0,
  };
}

/** Whether a heading's `text` is a label in any wording, and so no title. "Dependencies: pin them" is a title. */
export function isBlockerHeading(text: string, find: ReferenceFinder): boolean {
  if (labelsIn(text)[0]?.leads) return true;
  const [label] = labelsIn(text, OTHER_WORDS);
  if (!label?.leads) return false;
  const rest = text.slice(label.end);
  return (
    STARTS_WITH_VERB.test(text.slice(label.start)) ||
    rest === "" ||
    startsWithNone(rest) ||
    startsWithReference(rest, find)
  );
}

function isInSentence(
  label: Label,
  line: ProseLine,
  previous: ProseLine | undefined,
  find: ReferenceFinder,
): boolean {
  const words = line.text.slice(label.start, label.end);
  if (SET_OFF.test(words)) return false;
  const isWrapped =
    label.start === 0 &&
    /^\p{Ll}/u.test(words) &&
    previous?.block === line.block &&
    OPEN_SENTENCE.test(previous.text);
  if (isWrapped) return true;
  if (STARTS_WITH_VERB.test(words)) return false;
  // "Dependencies are pinned in #4" is a sentence, and "Dependencies and risks" can be a title.
  const field = /[^·|]*/y;
  field.lastIndex = label.end;
  const rest = field.exec(line.text)?.[0] ?? "";
  const isTitle = rest === "" || (line.block.type === "heading" ? SECOND_TOPIC : ASIDE).test(rest);
  return !isTitle && !startsWithReference(rest, find);
}

/** `text`, from a section under the {@link OTHER_WORDS}, up to the next field that says something else. */
export function beforeOtherField(text: string): string {
  const own = beforeBlocks(text.slice(0, labelsIn(text)[0]?.start));
  return own.slice(0, OTHER_FIELD.exec(own)?.index);
}
