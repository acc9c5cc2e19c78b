import {
  type Board,
  blankEntry,
  type Entry,
  entriesOf,
  hasFailed,
  isBinding,
  isCooling,
} from "../claims/board.ts";
import { type CheckResult, judgeChecks } from "../claims/checks.ts";
import { isAtWork } from "../claims/lifecycle.ts";
import type { Mergeability } from "../claims/mergeability.ts";
import { reconcile } from "../claims/reconcile.ts";
import { reworkOf, trustedFeedback } from "../claims/rework.ts";
import type { ClaimPolicy, TicketState } from "../claims/situation.ts";
import { sameName } from "../names.ts";
import { handedOffFor } from "./needs.ts";
import { type Moment, type Seen, situationOf } from "./tickets.ts";

/** One Ticket that the fleet holds, has failed at, or has handed off. */
export interface TicketStatus {
  readonly number: number;
  readonly title: string;
  /** `unswept` is one whose issue has moved on, or whose intent was cut short. `failed` has rested, and is free again. */
  readonly state: Exclude<TicketState, "free"> | "failed" | "handed-off";
  readonly claim?: string;
  readonly holder?: string;
  /** Where its Claim was taken. */
  readonly host?: string;
  readonly heldMs?: number;
  /** Until the lease lapses or the cool-down ends. */
  readonly remainingMs?: number;
  readonly pullRequest?: number;
  /** Of its pull request, once that is delivered. So are `conflict` and `review`. */
  readonly checks?: CheckResult;
  readonly conflict?: boolean;
  /** What reviews hold against it. Only trusted people's count. */
  readonly review?: "changes-requested" | "open-thread" | "needs-approval" | "clear";
  readonly attempts: number;
  /** Why it failed, or was handed off. */
  readonly why?: string;
  /** Why its pull request needs its agent again, or has it now. */
  readonly rework?: readonly { readonly kind: string }[];
}

/** The entries of `repo` that may have a status, by number. A Ticket that was handed off may have only its history. */
export function notableEntries(board: Board, repo: string, now: number): Entry[] {
  const entries = entriesOf(board, repo);
  const notable = [...entries.values()].filter(
    (entry) => isBinding(entry) || hasFailed(entry) || isCooling(entry, now),
  );
  const history = (board.ended ?? []).filter((ended) => sameName(ended.repo, repo));
  const latest = new Map(history.map((ended) => [ended.number, ended]));
  const handedOff = [...latest.values()].filter(({ outcome }) => outcome === "handed-off");
  return [...new Set([...notable, ...handedOff].map(({ number }) => number))]
    .sort((a, b) => a - b)
    .map((number) => entries.get(number) ?? blankEntry({ repo, number }));
}

function healthOf(
  pull: Mergeability,
  policy: ClaimPolicy,
): Pick<TicketStatus, "checks" | "conflict" | "review"> {
  const kinds = trustedFeedback(pull, policy).map(({ kind }) => kind);
  const feedback = kinds.includes("changes") ? "changes-requested" : kinds.length > 0 && "open-thread";
  return {
    checks: judgeChecks(pull, policy.checks),
    conflict: pull.merge === "conflict",
    review: feedback || (pull.needsApproval ? "needs-approval" : "clear"),
  };
}

/** A Ticket's status, or nothing once a person has dealt with one that had no lease. */
export function ticketStatus(seen: Seen, moment: Moment): TicketStatus | undefined {
  const { entry, observed } = seen;
  const { board, policy, now } = moment;
  const { number, lease, attempts, coolsUntil = now, lastFailure } = entry;
  const issue = observed.subject?.issue;
  const known = {
    number,
    title: issue?.title ?? "",
    attempts,
    pullRequest: observed.pull?.number ?? entry.pull,
  };
  const { state } = reconcile(situationOf(seen, moment), policy);

  if (state === "cooling-down") return { ...known, state, remainingMs: coolsUntil - now, why: lastFailure };
  if (state === "free" || !lease) {
    const why = issue && handedOffFor(issue, board, policy);
    if (why !== undefined) return { ...known, state: "handed-off", why };
    return issue?.open && hasFailed(entry) ? { ...known, state: "failed", why: lastFailure } : undefined;
  }

  const rework = state === "rework" ? reworkOf(entry, observed, policy, moment)?.kinds : lease.rework;
  return {
    ...known,
    state,
    claim: lease.id,
    holder: lease.login,
    host: lease.host,
    heldMs: now - lease.since,
    ...(state === "held" && isAtWork(lease) && { remainingMs: lease.expiresAt - now }),
    ...(observed.mergeability && healthOf(observed.mergeability, policy)),
    ...(rework && { rework: rework.map((kind) => ({ kind })) }),
  };
}
