import { STRUCK } from "../markdown/hidden-text.ts";
import type { Finding } from "../tickets/check.ts";
import { LABEL_ROLES, type LabelNames, type LabelRole } from "../tickets/labels.ts";
import { clip } from "../words.ts";
import { isEmptyValue, type Value } from "./front-matter.ts";

/** What becomes of a Ticket. */
export interface FileStatus {
  readonly finished: boolean;
  readonly label: LabelRole;
  readonly findings: readonly Finding[];
}

type Meaning = LabelRole | "done";

/** The phrases for each meaning, as {@link wordsOf} spells them. A label's name also means that label. */
const PHRASES: Readonly<Record<Meaning, string>> = {
  done:
    "done, complete, completed, closed, resolved, finished, fixed, implemented, shipped, merged, landed, " +
    "released, deployed, delivered, archived, canceled, cancelled, superseded",
  wontfix:
    "wont fix, wont do, wontdo, not planned, obsolete, rejected, declined, duplicate, dropped, abandoned",
  "needs-triage":
    "triage, draft, idea, proposed, backlog, deferred, postponed, on hold, paused, parked, later, icebox",
  "needs-info": "blocked, waiting",
  "ready-for-human":
    "hitl, review, in review, under review, needs review, ready for review, pending review, awaiting review",
  "in-progress": "wip, doing, started, claimed",
  "ready-for-agent":
    "ready, ready to start, ready for dev, ready for development, ready for implementation, " +
    "ready to implement, todo, to do, open, new, pending, planned, not started, unstarted, not done, afk",
};

const WAITING: readonly LabelRole[] = ["needs-triage", "needs-info", "ready-for-human"];
// YAML reads `[x]` as a list that holds `x`.
const TICKED = /^(?:\[x\]|x|[✅✔✓☑]\uFE0F?)$/iu;
const UNTICKED = /^(?:\[ \]|[☐⬜]\uFE0F?)/u;
/** What may stand beside a tick: a date, or an earlier status struck out. */
const AROUND_MARK = /~~[^~]*~~|[\d\s~()/.:,–—-]/g;
const CLAUSE_END = /[(),;:.—–]| - /;

/** `[x] **Won't fix** ✋` as `wont fix`. */
function wordsOf(text: string): string {
  const shown = text.toLowerCase().replace(/~~[^~]*~~|\[x\]|['’]/g, "");
  return (shown.match(/\p{L}+/gu) ?? []).join(" ");
}

function vocabularyOf(labels: LabelNames | undefined): Map<string, Meaning> {
  const known = Object.entries(PHRASES) as [Meaning, string][];
  return new Map([
    ...known.flatMap(([meaning, phrases]) => phrases.split(", ").map((each) => [each, meaning] as const)),
    ...LABEL_ROLES.map((role) => [wordsOf(role), role] as const),
    ...LABEL_ROLES.map((role) => [wordsOf(labels?.[role] ?? role), role] as const),
  ]);
}

const startsWith = (words: string, phrase: string): boolean => `${words} `.startsWith(`${phrase} `);

/** What a Status means, or undefined if that is not known. */
function meaningOf(status: string, vocabulary: ReadonlyMap<string, Meaning>): Meaning | undefined {
  const text = status.replace(/[*_`]/g, " ").replaceAll(STRUCK, "~").trim();
  if (isEmptyValue(text)) return "ready-for-agent";
  if (TICKED.test(text.replace(AROUND_MARK, ""))) return "done";
  const [first, ...remarks] = text.split(CLAUSE_END).map(wordsOf).filter(Boolean);
  if (first === undefined) return UNTICKED.test(text) ? "ready-for-agent" : undefined;
  // "Fixed in May" is fixed, but "Ready for QA" and "Open question" are not ready.
  const opening = [...vocabulary].find(
    ([phrase, meaning]) => meaning !== "ready-for-agent" && startsWith(first, phrase),
  );
  const meaning = vocabulary.get(first) ?? opening?.[1];
  if (meaning === "done" && UNTICKED.test(text)) return "ready-for-agent";
  if (meaning !== "ready-for-agent") return meaning;
  // "Open (on hold)" is on hold.
  return remarks.map((remark) => vocabulary.get(remark)).find((it) => it && it !== meaning) ?? meaning;
}

/** The label that a Ticket's Type or labels ask for. They name many other things too, so few words count. */
function labelAskedBy(kinds: readonly string[]): LabelRole | undefined {
  const asks = (phrase: string) => kinds.some((kind) => startsWith(wordsOf(kind), phrase));
  if (["wontfix", "wont fix", "wontdo", "wont do"].some(asks)) return "wontfix";
  return WAITING.find((role) => asks(wordsOf(role))) ?? (asks("hitl") ? "ready-for-human" : undefined);
}

/**
 * What a Ticket's Status and its `kinds` (Type, labels) mean.
 *
 * @param labels What the repository calls its labels, if it has renamed any.
 */
export function fileStatusOf(
  status: Value | undefined,
  kinds: readonly string[],
  labels?: LabelNames,
): FileStatus {
  const meaning = status ? meaningOf(status.text, vocabularyOf(labels)) : "ready-for-agent";
  const asked = labelAskedBy(kinds);
  if (meaning === "wontfix" || asked === "wontfix") return { finished: true, label: "wontfix", findings: [] };
  if (meaning === undefined)
    return { finished: false, label: "needs-triage", findings: [unknown(status as Value)] };
  if (meaning === "done" || meaning === "ready-for-agent")
    return { finished: meaning === "done", label: asked ?? "ready-for-agent", findings: [] };
  // The in-progress label stands for a Claim, and whoever is at work on this has none.
  return { finished: false, label: meaning === "in-progress" ? "ready-for-human" : meaning, findings: [] };
}

function unknown({ text, line }: Value): Finding {
  return {
    reason: "unknown-status",
    line,
    detail: `the status "${clip(text.replaceAll(STRUCK, "~").trim())}" does not say whether an agent may start`,
    fix: "Write ready, draft, blocked, in progress, done or wontfix. A remark may follow in brackets.",
  };
}
