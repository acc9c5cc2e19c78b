import type { Criterion } from "./criteria.ts";
import { cover, maskHiddenText } from "./hidden-text.ts";
import { mentionsIn, startsWithReference } from "./mentions.ts";

// "#5: cart" and "#5 Add the cart" give the title, but "#5 is fixed" says what must hold.
const NOTHING_OR_TITLE = /^(?:[^\p{L}\p{N}]|\band\b)*$|^[\s*_`)\]>]*(?:[:：–—(]|-\s|\p{Lu}\p{Ll})/u;

type SpanFinder = (text: string) => readonly { readonly index: number; readonly end: number }[];

/**
 * Whether there are `boxes`, and each only points at another issue, as in an epic. Such boxes are no criteria.
 *
 * @param find Finds the references in a box, in order.
 */
export function areOnlyReferences(boxes: readonly Criterion[], find: SpanFinder = mentionsIn): boolean {
  return boxes.length > 0 && boxes.every(({ text }) => isReference(maskHiddenText(text, "markdown"), find));
}

function isReference(text: string, find: SpanFinder): boolean {
  if (!startsWithReference(text, find)) return false;
  const rest = cover(
    text,
    find(text).map(({ index, end }) => [index, end]),
    " ",
  );
  return NOTHING_OR_TITLE.test(rest);
}
