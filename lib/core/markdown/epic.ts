import type { Criterion } from "./criteria.ts";
import { cover, maskHiddenText } from "./hidden-text.ts";
import { mentionsIn, startsWithReference } from "./mentions.ts";

// "#5: cart" and "#5 Add the cart" give the title, but "#5 is fixed" says what must hold.
const NOTHING_OR_TITLE = /^(?:[^\p{L}\p{N}]|\band\b)*$|^[\s*_`)\]>]*(?:[:：–—(]|-\s|\p{Lu}\p{Ll})/u;

/** Whether there are `boxes`, and each only points at another issue, as in an epic. Such boxes are no criteria. */
export function areOnlyReferences(boxes: readonly Criterion[]): boolean {
  return boxes.length > 0 && boxes.every(({ text }) => isReference(maskHiddenText(text, "markdown")));
}

function isReference(text: string): boolean {
  if (!startsWithReference(text, mentionsIn)) return false;
  const rest = cover(
    text,
    mentionsIn(text).map(({ index, end }) => [index, end]),
    " ",
  );
  return NOTHING_OR_TITLE.test(rest);
}
