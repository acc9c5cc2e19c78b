import type { LabelRole } from "../tickets/labels.ts";

const FINISHED =
  /^(?:done|completed?|closed|resolved|finished|implemented|shipped|merged|cancell?ed|superseded)(?![a-z])/;
const WONTFIX = /^won['’]?t-?(?:fix|do)(?![a-z])/;
const WAITING: readonly LabelRole[] = ["needs-triage", "needs-info", "ready-for-human"];

/** `**Ready for human** ✋` as `ready-for-human-✋`. */
function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/^(?:~~[^~]*~~|\P{L})+/u, "")
    .replace(/[\s_*`]+/g, "-");
}

/** What a Ticket's Status and its `kinds` (Type, labels) mean. Only the first words of each count. */
export function standingOf(
  status: string,
  kinds: readonly string[],
): { finished: boolean; label: LabelRole } {
  const words = [status, ...kinds].map(plain);
  if (words.some((word) => WONTFIX.test(word))) return { finished: true, label: "wontfix" };
  const waiting = WAITING.find((role) => words.some((word) => word.startsWith(role)));
  const needsPerson = words.some((word) => /^hitl(?![a-z])/.test(word));
  return {
    finished: FINISHED.test(plain(status)),
    label: waiting ?? (needsPerson ? "ready-for-human" : "ready-for-agent"),
  };
}
