// The history is written by the moves themselves, so it costs no swap of its own. A Claim enters it when its agent
// stops, which keeps its time and cost even if Rework or a takeover then replaces its lease.

import { sameName } from "../names.ts";
import { clip } from "../words.ts";
import {
  type Board,
  type Ended,
  type Entry,
  isHeld,
  type Lease,
  type TicketKey,
  type Usage,
  withEnded,
} from "./board.ts";
import { OUTCOMES } from "./lifecycle.ts";

/** The most characters of a reason that the history keeps. A Hand-off's comment has all of it. */
const WHY_LENGTH = 200;

const LAPSED = "its Claim lapsed, and was taken over";

/** What one worker's move made of an entry. */
export interface Change {
  readonly before: Entry;
  readonly after: Entry;
  readonly worker: string;
  readonly now: number;
}

/** What the history says of one Ticket, oldest first. */
export function historyOf({ ended = [] }: Board, ticket: TicketKey): Ended[] {
  return ended.filter(({ repo, number }) => number === ticket.number && sameName(repo, ticket.repo));
}

/** How long the agent has had a lease. One that lapsed counts until then. */
export function workedMsOf(board: Board, ticket: TicketKey, lease: Lease, now: number): number {
  // A lease can inherit `since` from the one that it took over.
  const start = Math.max(lease.since, historyOf(board, ticket).at(-1)?.at ?? 0);
  return Math.max(0, Math.min(now, lease.expiresAt) - start);
}

/** The board, with whatever a change adds to the history. */
export function withHistory(board: Board, { before, after, worker, now }: Change): Board {
  const { repo, number, lease } = before;
  if (!lease) return board;
  const kept = after.lease?.id === lease.id ? after.lease : undefined;
  // A Run's lease can show `claiming` to others while its agent works. Its own worker sees `held` by then.
  const wasWorking = lease.phase === "held" || (isHeld(lease) && worker !== lease.worker);
  const stops = wasWorking && !(kept && isHeld(kept));
  const outcome = after.lease ? undefined : OUTCOMES[lease.phase];
  const lapse = stops && after.lease && !kept ? LAPSED : undefined;
  const failure = after.attempts > before.attempts ? after.lastFailure : lapse;
  if (!stops && !outcome && failure === undefined) return board;
  // Only the next Claim finds out that a delivery failed its checks.
  const delivery = kept?.phase === "claiming" && historyOf(board, before).at(-1);
  if (delivery && failure) return withEnded(board, { ...delivery, at: now, why: clip(failure, WHY_LENGTH) });

  const { host, usage, reason } = kept ?? lease;
  const why = reason ?? failure;
  const pull = after.pull ?? before.pull;
  // A delivery may be stored minutes after it was made, along with the next swap.
  const stoppedAt = kept?.phase === "delivered" && lease.managed ? (kept.checked?.at ?? now) : now;
  return withEnded(board, {
    repo,
    number,
    claim: lease.id,
    at: now,
    ...(outcome && { outcome }),
    ...(host && { host }),
    ...(stops && { workedMs: workedMsOf(board, before, lease, stoppedAt) }),
    ...(usage && { usage }),
    ...(why && { why: clip(why, WHY_LENGTH) }),
    ...(pull && { pull }),
  });
}

/** The board, with the `usage` of a Claim that entered the history without any. */
export function withUsage(board: Board, claim: string, usage: Usage): Board {
  const { ended = [] } = board;
  const lacking = ended.find((other) => other.claim === claim && !other.usage);
  return lacking ? { ...board, ended: ended.with(ended.indexOf(lacking), { ...lacking, usage }) } : board;
}

/** When a Ticket of `repo` was last claimed or given up. It is 0 if the board remembers none. */
export function lastServedAt({ entries, ended = [] }: Board, repo: string): number {
  const claims = entries.map((entry) => ({ repo: entry.repo, at: entry.lease?.since ?? 0 }));
  return [...claims, ...ended].reduce(
    (last, claim) => (sameName(claim.repo, repo) ? Math.max(last, claim.at) : last),
    0,
  );
}
