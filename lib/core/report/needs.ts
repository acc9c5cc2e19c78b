import { type Board, boardHandOff, type Entry, entryOf, type TicketKey } from "../claims/board.ts";
import { historyOf } from "../claims/history.ts";
import { describeGate, type Gate } from "../gate/gate.ts";
import { hasName, refOf, sameName } from "../names.ts";
import { FAILURES_TO_STOP } from "../run/state.ts";
import type { Issue, IssueLink, TicketPolicy } from "../tickets/issue.ts";
import { handOffReason } from "../tickets/notices.ts";
import { handBackCommand, type Reason, type Refusal } from "../tickets/reasons.ts";
import { isTrusted } from "../tickets/trust.ts";
import { count, listOf } from "../words.ts";

/** What a person can be needed for, in the order of a report. */
export const NEED_KINDS = [
  "question",
  "hand-off",
  "failures",
  "review",
  "landing",
  "red-base",
  "guard",
  "gate",
  "spec",
] as const;

/** Why a person is needed, and what they should do. */
export interface Wanting {
  readonly kind: (typeof NEED_KINDS)[number];
  readonly why: string;
  readonly fix: string;
}

/** Something that only a person can do. `number` is an issue's; for the Gate, that of a pull request in its way. */
export interface Need extends TicketKey, Wanting {
  readonly title: string;
  readonly url: string;
}

/** The reasons that no wait ends. */
const GUARDED: readonly Reason[] = [
  "conflicting-labels",
  "spec",
  "too-complex",
  "no-criteria",
  "body-only-blockers",
  "untrusted-edit",
  "has-pull-request",
];

/** Why the fleet gave an issue to a person, while nobody has closed, relabelled or taken it since. */
export function handedOffFor(issue: Issue, board: Board, policy: TicketPolicy): string | undefined {
  const entry = entryOf(board, issue.repo, issue.number);
  const onBoard = entry && boardHandOff(entry);
  if (onBoard !== undefined) return issue.open ? onBoard : undefined;
  const waits =
    issue.open && issue.assignees.length === 0 && hasName(issue.labels, policy.labels["ready-for-human"]);
  if (!waits) return undefined;
  const notices = issue.comments.flatMap(
    ({ author, body }) => (isTrusted(author, policy) && handOffReason(body)) || [],
  );
  const last = historyOf(board, issue).at(-1);
  if (!last) return notices.at(-1);
  if (last.outcome !== "handed-off") return undefined;
  // The history has only the start of a long reason, and a locked issue has no comment.
  const start = last.why?.slice(0, -1).trim() ?? "";
  return notices.findLast((notice) => notice.startsWith(start)) ?? last.why;
}

/** What a Ticket that was handed off for the reason `why` needs. */
export function handOffNeed(why: string, { labels }: TicketPolicy, entry?: Entry): Wanting {
  const command = entry && (entry.lease?.fork || boardHandOff(entry)) && handBackCommand(entry.number);
  const giveBack = command
    ? `run "${command}"`
    : `replace the label ${labels["ready-for-human"]} with ${labels["ready-for-agent"]}`;
  const answer = command ? `Answer with: ${command} --reason "…"` : `Answer in a comment, then ${giveBack}.`;
  return /\?(?:\s|$)/.test(why)
    ? { kind: "question", why, fix: answer }
    : { kind: "hand-off", why, fix: `Finish it yourself, or mend the cause and ${giveBack}.` };
}

/** What is needed when the latest attempts in `repo` have all failed, as those of a broken agent do. `number` failed last. */
export function failuresNeed(
  { ended = [] }: Board,
  repo: string,
): (Wanting & { number: number }) | undefined {
  const attempts = ended.filter((claim) => sameName(claim.repo, repo) && claim.workedMs !== undefined);
  const lastSuccess = attempts.findLastIndex(
    ({ outcome }) => outcome !== "released" && outcome !== "handed-off",
  );
  const failures = attempts
    .slice(lastSuccess + 1)
    .filter(({ outcome, why }) => outcome === "released" && why);
  const tickets = new Set(failures.map(({ number }) => number)).size;
  const last = failures.at(-1);
  if (!last || tickets < FAILURES_TO_STOP) return undefined;
  return {
    kind: "failures",
    number: last.number,
    why: `${tickets} Tickets have failed since work was last delivered. The latest: ${last.why}`,
    fix: `Check the agent${last.host ? ` on ${last.host}` : ""}, starting with the log of Claim ${last.claim}. Then start a Run.`,
  };
}

/** What a skipped Candidate needs, unless it only has to wait. */
export function guardNeed({ reason, detail, fix }: Refusal): Wanting | undefined {
  const inCycle = reason === "blocked" && detail.startsWith("in a cycle");
  return GUARDED.includes(reason) || inCycle
    ? { kind: "guard", why: `agents skip it: ${detail}`, fix }
    : undefined;
}

/** What an open Spec needs once all of its `tickets` are closed. */
export function specNeed({ number, open }: IssueLink, tickets: readonly IssueLink[]): Wanting | undefined {
  if (!open || tickets.length === 0 || tickets.some(({ open }) => open)) return undefined;
  return {
    kind: "spec",
    why: `nothing is left open of its ${count(tickets.length, "Ticket")}`,
    fix: `Check the whole, then: gh issue close ${number}`,
  };
}

/** The pull requests that wait for a person, by number. */
export interface Waiting {
  readonly handedOff: readonly number[];
  readonly forReview: readonly number[];
}

/** What a closed Gate needs, unless the fleet will itself clear everything in its way. */
export function gateNeed(
  gate: Gate,
  { handedOff, forReview }: Waiting,
  board: Board,
  repo: string,
): Need | undefined {
  const inHand = board.entries.flatMap((entry) => {
    const { pull: number } = entry;
    const isOwn = sameName(entry.repo, repo);
    if (number === undefined || entry.handedOff || (isOwn && forReview.includes(number))) return [];
    return refOf({ repo: entry.repo, number }, repo);
  });
  const stuck = gate.pullRequests.filter(({ ref }) => !inHand.includes(ref));
  const left = stuck.filter(({ ref }) => handedOff.some((number) => ref === `#${number}`));
  const [first] = [...left, ...stuck];
  if (gate.open || !first) return undefined;

  const refs = listOf(left.map(({ ref }) => ref));
  const why = `the Gate is closed: ${describeGate(gate)}`;
  return {
    repo: first.ref.split("#")[0] || repo,
    number: first.number,
    title: first.title,
    url: first.url,
    kind: "gate",
    ...(left.length === 0
      ? { why, fix: gate.fix ?? "" }
      : {
          why: `${why}. A handed-off Ticket's pull request keeps its place: ${refs}`,
          fix: `Merge or close ${refs}, or give ${left.length === 1 ? "its Ticket" : "their Tickets"} back to the fleet.`,
        }),
  };
}
