import { type Paused, pausedOf } from "../core/claims/pause.ts";
import type { Gate } from "../core/gate/verdict.ts";
import { notableEntries, type TicketStatus, ticketStatus } from "../core/report/status.ts";
import { viewsOf } from "./claims/converge.ts";
import type { Context } from "./context.ts";
import { gate, leavesQueueUnknown } from "./gate/queue.ts";
import { claimPolicy } from "./issues/subjects.ts";
import { type PaceStatus, paceStatus } from "./pace/commands.ts";
import { outlook } from "./pace/outlook.ts";

/** The fleet at a glance. */
export interface Status {
  readonly repo: string;
  /** Present during a pause. */
  readonly paused?: Paused;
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
  const entries = notableEntries(board.state, repo, now);
  const unknown = (error: unknown) => {
    if (!leavesQueueUnknown(error)) throw error;
    return null;
  };
  const [views, queue] = await Promise.all([
    viewsOf(context, entries, now, { landing: true }),
    gate(context, board).catch(unknown),
  ]);
  const policy = await claimPolicy(context);

  const moment = { board: board.state, policy, now, githubNow: context.platform.now() };
  const tickets = views.flatMap((view) => ticketStatus(view, moment) ?? []);
  const fleet = context.pacer.shared(context) && (await outlook(context, seen));
  return {
    repo,
    ...(board.state.pause && { paused: pausedOf(board.state.pause) }),
    tickets,
    gate: queue,
    pace: await paceStatus(context, fleet),
  };
}
