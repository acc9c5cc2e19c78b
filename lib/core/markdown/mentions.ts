import { MAX_ISSUE_NUMBER } from "../names.ts";

/** Something written like a reference to an issue, in any repository. */
export interface Mention {
  /** Where it starts in the text. */
  readonly index: number;
  /** Where it ends. */
  readonly end: number;
  /** `owner/name` in lower case, unless it was left out. */
  readonly repo: string | undefined;
  readonly number: number;
}

// A link or a URL is taken whole, so that nothing inside it is read as a short reference.
const LINK_TEXT = String.raw`\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(<?`;
const ADDRESS = String.raw`(?:${LINK_TEXT})?https?://(?<address>[^\s<>()\[\]|,;"'\x60]*)`;
const QUALIFIED = String.raw`(?<![\w./-])_{0,3}(?<repo>[a-z0-9][\w-]*/[\w.-]+)#`;
const SHORT = String.raw`(?<![a-z0-9&]|\]\()#|(?<![a-z0-9])GH-`;
const MENTION = new RegExp(String.raw`${ADDRESS}|(?:${QUALIFIED}|${SHORT})(?<number>\d+)(?![a-z0-9])`, "gi");

const ISSUE_ADDRESS = /^[^/?#]+\/(?<repo>[^/?#]+\/[^/?#]+)\/(?:issues|pull)\/(?<number>\d+)(?![a-z0-9])/i;

/** Every `#14`, `GH-14`, `owner/repo#14` and issue or pull request URL in one line of text. */
export function mentionsIn(text: string): Mention[] {
  const mentions: Mention[] = [];
  for (const { 0: whole, groups, index } of text.matchAll(MENTION)) {
    const parts = groups?.address === undefined ? groups : ISSUE_ADDRESS.exec(groups.address)?.groups;
    const number = Number(parts?.number);
    if (number >= 1 && number <= MAX_ISSUE_NUMBER) {
      mentions.push({ index, end: index + whole.length, repo: parts?.repo?.toLowerCase(), number });
    }
  }
  return mentions;
}

/** Finds the references in one line of text, in order. A plan has other forms than an issue. */
export type ReferenceFinder = (text: string) => readonly { readonly index: number }[];

/** Whether `text` starts with a reference, punctuation aside. */
export function startsWithReference(text: string, find: ReferenceFinder): boolean {
  const [first] = find(text);
  return first !== undefined && !/[\p{L}\p{N}]/u.test(text.slice(0, first.index));
}
