import { type Entry, entriesOf, isCooling } from "../core/claims/board.ts";
import { isAtWork } from "../core/claims/lifecycle.ts";
import { reconcile } from "../core/claims/reconcile.ts";
import { reworkOf } from "../core/claims/rework.ts";
import type { TicketState } from "../core/claims/situation.ts";
import type { Gate } from "../core/gate/verdict.ts";
import { viewsOf } from "./claims/converge.ts";
import type { Context } from "./context.ts";
import { gate, leavesQueueUnknown } from "./gate/queue.ts";
import { claimPolicy } from "./issues/subjects.ts";
import { type PaceStatus, paceStatus } from "./pace/commands.ts";
import { outlook } from "./pace/outlook.ts";

/** One Ticket that the fleet holds or remembers. */
export interface TicketStatus {
  readonly number: number;
  readonly title: string;
  /** `unswept` is one whose issue has moved on, or whose intent was cut short. */
  readonly state: TicketState;
  readonly claim?: string;
  readonly holder?: string;
  readonly heldMs?: number;
  /** Until the lease lapses or the cool-down ends. */
  readonly remainingMs?: number;
  readonly pullRequest?: number;
  readonly attempts: number;
  /** Why its pull request needs its agent again, or has it now. */
  readonly rework?: readonly { readonly kind: string }[];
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
  const board = await context.boardOf(repo).read(context);
  const { now } = board;
  const seen = { board: board.state, skew: now - context.clock.now() };
  const notable = (entry: Entry) => entry.lease || isCooling(entry, now);
  const entries = [...entriesOf(board.state, repo).values()]
    .filter(notable)
    .sort((a, b) => a.number - b.number);
  const unknown = (error: unknown) => {
    if (!leavesQueueUnknown(error)) throw error;
    return null;
  };
  const [views, queue] = await Promise.all([
    viewsOf(context, entries, now, { landing: true }),
    gate(context, board).catch(unknown),
  ]);
  const policy = await claimPolicy(context);

  const tickets = views.map(({ entry, observed }): TicketStatus => {
    const { number, lease, attempts, coolsUntil = now } = entry;
    const situation = { entry, observed, worker: "", sent: [], now, githubNow: context.platform.now() };
    const { state } = reconcile(situation, policy);
    const rework = state === "rework" ? reworkOf(entry, observed, policy, situation)?.kinds : lease?.rework;
    const title = observed.subject?.issue.title ?? "";
    const known = { number, title, state, attempts, pullRequest: observed.pull?.number ?? entry.pull };
    if (!lease) return { ...known, remainingMs: coolsUntil - now };
    const remaining = state === "held" && isAtWork(lease) && { remainingMs: lease.expiresAt - now };
    return {
      ...known,
      claim: lease.id,
      holder: lease.login,
      heldMs: now - lease.since,
      ...remaining,
      ...(rework && { rework: rework.map((kind) => ({ kind })) }),
    };
  });
  const fleet = context.pacer.shared(context) && (await outlook(context, seen));
  return { repo, tickets, gate: queue, pace: await paceStatus(context, fleet) };
}
