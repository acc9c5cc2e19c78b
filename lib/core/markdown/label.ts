/**
 * A label such as `Blocked by`, as indexes into the text of its line. Its dress is the decoration around its words:
 * emphasis, tags, emoji, and a colon or a dash.
 */
export interface Label {
  /** Where the words start. */
  readonly start: number;
  /** Where the text after the label and its dress starts. */
  readonly end: number;
  /** Whether only dress comes before it on the line. */
  readonly leads: boolean;
}

const EMOJI = String.raw`\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\uFE0F\u200D`;
const TAG = "</?(?:b|strong|i|em|p|summary)>";
const SHORTCODE = ":[a-z][a-z0-9_]{1,30}:";
const TRIM = String.raw`(?:[\s\u200B*_?|${EMOJI}]|${TAG}|${SHORTCODE})*`;

const WORDS = /blocked[*_]{0,3}(?:[\s\u200B\u2010\u2011-]|&nbsp;)+[*_]{0,3}by(?![a-z0-9])/i;
const DRESS_BEFORE = new RegExp(String.raw`${TAG}|${SHORTCODE}|[\s\u200B*_:+•–—${EMOJI}-]`, "giu");
// One colon or dash: in `Blocked by: —` the dash is the answer.
const DRESS_AFTER = new RegExp(`${TRIM}(?::-?|[：–—-])?${TRIM}`, "iuy");

// In lower case it is an ordinary word ("code blocks") unless a colon or a reference follows.
const BLOCKS = /(?<![A-Za-z0-9/-])(?:(?:Blocks|BLOCKS)(?![A-Za-z0-9/-]|\.\w)|blocks(?=[*_]*(?::|\s+#\d)))/;
const BLOCKS_FIELD = /^[*_]*blocks[*_]*(?::|$|\s+#\d)/i;
const NONE = /^(?:<[a-z]+>|[^\p{L}\p{N}])*(?:none|nothing|n\/a)(?![\p{L}\p{N}]|[\w-]*\.md)/iu;

/** Whether the words `Blocked by` are anywhere in `text`. */
export function mayHoldLabel(text: string): boolean {
  return WORDS.test(text);
}

/** The labels on a line: at its start, or after a `·` or `|`. Their words match `pattern`. */
export function labelsIn(text: string, pattern = WORDS): Label[] {
  if (!pattern.test(text)) return [];
  const labels: Label[] = [];
  let leads = true;
  for (const { 0: field, index } of text.matchAll(/[^·|]+/g)) {
    const words = pattern.exec(field);
    if (words !== null && isDress(field.slice(0, words.index))) {
      const start = index + words.index;
      DRESS_AFTER.lastIndex = start + words[0].length;
      DRESS_AFTER.test(text);
      labels.push({ start, end: DRESS_AFTER.lastIndex, leads });
    }
    leads &&= isDress(field);
  }
  return labels;
}

function isDress(text: string): boolean {
  return text.replace(DRESS_BEFORE, "") === "";
}

/** `text` up to the word `Blocks`, after which come the issues that wait for this one. */
export function beforeBlocks(text: string): string {
  return text.slice(0, BLOCKS.exec(text)?.index);
}

/** Whether `text` starts with a `Blocks` label. */
export function startsWithBlocks(text: string): boolean {
  return BLOCKS_FIELD.test(text);
}

/** Whether the first word of `text`, punctuation aside, is `None`, `Nothing` or `N/A`. */
export function startsWithNone(text: string): boolean {
  return NONE.test(text);
}
