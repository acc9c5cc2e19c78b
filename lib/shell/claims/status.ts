import { moveToAgree } from "../../core/claims/agreement.ts";
import { type Entry, entriesOf, isCooling, isLive, isStranded } from "../../core/claims/board.ts";
import { isAtWork } from "../../core/claims/lifecycle.ts";
import type { Gate } from "../../core/gate/verdict.ts";
import type { Context } from "../context.ts";
import { gate, leavesQueueUnknown } from "../gate/queue.ts";
import { type PaceStatus, paceStatus } from "../pace/commands.ts";
import { lookAt } from "./sight.ts";

/** One Ticket that the fleet holds or remembers. */
export interface TicketStatus {
  readonly number: number;
  readonly title: string;
  /** `unswept` is one whose issue has moved on, or whose step was cut short. */
  readonly state: "held" | "in-review" | "stranded" | "cooling-down" | "unswept";
  readonly claim?: string;
  readonly holder?: string;
  readonly heldMs?: number;
  /** Until the lease lapses or the cool-down ends. */
  readonly remainingMs?: number;
  readonly pullRequest?: number;
  readonly attempts: number;
}

/** The fleet at a glance. */
export interface Status {
  readonly repo: string;
  readonly tickets: readonly TicketStatus[];
  /** Null if the queue cannot be read. */
  readonly gate: Gate | null;
  readonly pace: PaceStatus;
}

/** Reads who holds what. It writes nothing. */
export async function status(context: Context): Promise<Status> {
  const repo = context.repo();
  const { state, now } = await context.board().read();
  const notable = (entry: Entry) => entry.lease || isCooling(entry, now);
  const entries = [...entriesOf(state, repo).values()].filter(notable).sort((a, b) => a.number - b.number);
  const unknown = (error: unknown) => {
    if (!leavesQueueUnknown(error)) throw error;
    return null;
  };
  const [sights, queue] = await Promise.all([
    lookAt(context, entries),
    gate(context, { state, now }).catch(unknown),
  ]);

  const tickets = entries.map((entry, i): TicketStatus => {
    const { number, lease, attempts, coolsUntil = now } = entry;
    const { subject, pull } = sights[i] ?? {};
    const known = {
      number,
      title: subject?.issue.title ?? "",
      attempts,
      pullRequest: pull?.number ?? entry.pull,
    };
    if (!lease) return { ...known, state: "cooling-down", remainingMs: coolsUntil - now };
    const move = moveToAgree(entry, subject?.issue, pull, context.config.labels, now);
    const reviewed = move ? move.type === "pull" : lease.phase === "delivered";
    const state = reviewed ? "in-review" : move ? "unswept" : isStranded(entry, now) ? "stranded" : "held";
    const remaining = state === "held" &&
      isLive(lease, now) &&
      isAtWork(lease) && { remainingMs: lease.expiresAt - now };
    return { ...known, state, claim: lease.id, holder: lease.login, heldMs: now - lease.since, ...remaining };
  });
  return { repo, tickets, gate: queue, pace: await paceStatus(context) };
}
