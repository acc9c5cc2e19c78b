import { type Paused, pausedOf } from "../core/claims/pause.ts";
import type { Gate } from "../core/gate/gate.ts";
import { notableEntries, type TicketStatus, ticketStatus } from "../core/report/status.ts";
import { type InRepo, inRepo, type WithFailures, withFailures } from "../core/repos.ts";
import { viewsOf } from "./claims/converge.ts";
import type { Context } from "./context.ts";
import { gateIfKnown } from "./gate/queue.ts";
import { claimPolicy } from "./issues/subjects.ts";
import { type PaceStatus, paceStatus } from "./pace/commands.ts";
import { outlook } from "./pace/outlook.ts";
import { inEach, type Several, together } from "./repos.ts";

/** How one repository stands. */
export interface RepoStatus {
  readonly repo: string;
  /** Present during a pause. */
  readonly paused?: Paused;
  /** Null if the queue cannot be read. */
  readonly gate: Gate | null;
}

/** The fleet at a glance. With several repositories, `repo`, `paused` and `gate` are the first one's. */
export interface Status extends RepoStatus, WithFailures {
  /** Present with several repositories: those that answered. */
  readonly repos?: readonly RepoStatus[];
  readonly tickets: readonly InRepo<TicketStatus>[];
  readonly pace: PaceStatus;
}

async function statusOf(context: Context) {
  const repo = context.repo();
  const board = await context.boardOf(repo).read(context);
  const { now } = board;
  const seen = { board: board.state, skew: now - context.clock.now() };
  const entries = notableEntries(board.state, repo, now);
  const [views, queue] = await Promise.all([
    viewsOf(context, entries, now, { landing: true }),
    gateIfKnown(context, board),
  ]);
  const policy = await claimPolicy(context);

  const moment = { board: board.state, policy, now, githubNow: context.platform.now() };
  const tickets = views.flatMap((view) => ticketStatus(view, moment) ?? []);
  const { pause } = board.state;
  const own: RepoStatus = { repo, ...(pause && { paused: pausedOf(pause) }), gate: queue ?? null };
  return { context, seen, own, tickets: inRepo(repo, tickets) };
}

/** Reads who holds what. It writes nothing. */
export async function status(contexts: Several<Context>): Promise<Status> {
  const { answers, failed } = await inEach(contexts, statusOf);
  const [{ own, seen, context }] = answers;
  const [pacing] = together([context, ...answers.slice(1).map((answer) => answer.context)]);
  const fleet = context.pacer.shared(pacing) && (await outlook(pacing, seen));
  return {
    ...own,
    ...(contexts.length > 1 && { repos: answers.map(({ own }) => own) }),
    tickets: answers.flatMap(({ tickets }) => tickets),
    pace: await paceStatus(context, fleet),
    ...withFailures(failed),
  };
}
