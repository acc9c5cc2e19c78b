import { afterChange } from "../../core/claims/agreement.ts";
import {
  type Board,
  blankEntry,
  type Entry,
  entryOf,
  isHeld,
  type Pause,
  type TicketKey,
  withoutLostSlot,
} from "../../core/claims/board.ts";
import { landingAhead } from "../../core/claims/landing.ts";
import { movesOn } from "../../core/claims/moves.ts";
import { reconcile } from "../../core/claims/reconcile.ts";
import type { Decision, Observed, Sent, Wish } from "../../core/claims/situation.ts";
import { wouldCrowd } from "../../core/gate/crowding.ts";
import type { BoardRule } from "../board/board.ts";
import type { Kept } from "../board/keeper.ts";
import type { Context, DryRun } from "../context.ts";
import { type Depth, observe } from "../issues/observe.ts";
import { claimPolicy } from "../issues/subjects.ts";
import type { AsOf } from "../records/record.ts";
import { randomId } from "../runtime.ts";
import { carryOut } from "./effects.ts";

/** How often a write whose reply is lost is sent, each time after finding that it is still missing. */
const MOST_SENDS = 4;

/** How long a look at GitHub stands, where no write depends on it. */
const FRESH_MS = 5000;

/** A Ticket's entry, and what GitHub showed after that was read. */
export interface View {
  readonly entry: Entry;
  readonly observed: Observed;
  /** The store's time less the Clock's. */
  readonly skew: number;
  /** When GitHub was asked, by the Clock. */
  readonly at: number;
  /** The fleet's pause, where a landing depends on it. */
  readonly pause?: Pause;
}

/** Whether a look that was taken `at` some time still stands. */
export const isFresh = ({ clock }: Context, { at }: Pick<View, "at">): boolean =>
  clock.now() - at <= FRESH_MS;

/** What is wanted for one Ticket of the call's repository. */
export interface Request extends DryRun {
  readonly number: number;
  readonly wish?: Wish;
  /** The Claim that the wish is about. */
  readonly claim?: string;
  /** Pass the same worker and list again to go on from where a failed call left off. */
  readonly worker?: string;
  readonly sent?: Sent[];
  /** A view that is already in hand, in place of the first look. */
  readonly seen?: View;
  readonly depth?: Depth;
  /** The caller tells of the outcome itself. */
  readonly quiet?: boolean;
}

/** The last decision about a Ticket, with the view that it rests on. */
export type Converged = Decision & View;

/** Views of `entries`, which were read from the board at `now`. */
export async function viewsOf(
  context: Context,
  entries: readonly Entry[],
  now: number,
  depth?: Depth,
): Promise<View[]> {
  const at = context.clock.now();
  const observed = await observe(context, entries, depth);
  return entries.map((entry, i) => ({ entry, observed: observed[i] as Observed, skew: now - at, at }));
}

/** A decision rests on what GitHub showed under one lease in one phase, and is void once that has changed. */
function isSameStage({ lease: a }: Entry, { lease: b }: Entry): boolean {
  return a?.id === b?.id && a?.phase === b?.phase && a?.worker === b?.worker;
}

/** `view` after a write that went as expected. Nothing if only another look can tell how things stand. */
function afterSending(
  view: View,
  { effect, result, assignees, overwrote }: Omit<Sent, "phase">,
): View | undefined {
  const { subject } = view.observed;
  if (result !== "done" || overwrote !== undefined) return undefined;
  if (effect.type !== "change-issue" || !subject || !assignees) return view;
  const issue = afterChange(subject.issue, effect.change, assignees);
  return effect.more
    ? undefined
    : { ...view, observed: { ...view.observed, subject: { ...subject, issue } } };
}

/** Reconciles one Ticket until there is nothing more to send: the loop at the top of `reconcile.ts`. */
export async function converge(context: Context, request: Request): Promise<Converged> {
  const { clock } = context;
  const { number, wish, claim, worker = randomId(context, 8), sent = [], dryRun } = request;
  const ticket: TicketKey = { repo: context.repo(), number };
  const board = context.boardOf(ticket.repo);
  const depth = { landing: wish?.type === "land", ...request.depth };
  let ended: Board["ended"];
  let ahead: number | undefined;
  let crowded = false;
  let pause = request.seen?.pause;

  function entryOn({ state, now }: AsOf<Board>): Entry {
    ended = state.ended;
    pause = state.pause;
    ahead = landingAhead(state, ticket, now);
    crowded = wouldCrowd(state, ticket, context.config.gate);
    return withoutLostSlot(state, entryOf(state, ticket.repo, number) ?? blankEntry(ticket), now);
  }

  /** Reads GitHub, unless the board alone shows that the Claim is lost. */
  async function lookAt(entry: Entry, now: number, previous?: Depth["previous"]): Promise<View> {
    const at = clock.now();
    if (claim !== undefined && entry.lease?.id !== claim)
      return { entry, observed: { subject: undefined }, skew: now - at, at };
    return (await viewsOf(context, [entry], now, { ...depth, previous }))[0] as View;
  }
  const lookAgain = ({ entry, skew }: View) => lookAt(entry, clock.now() + skew);

  async function firstLook(): Promise<View> {
    let snapshot = await board.read(context);
    const { lease } = entryOn(snapshot);
    const shows =
      claim === undefined ||
      (lease?.id === claim && (lease.phase !== "claiming" || isHeld(lease) || lease.worker === worker));
    // A Claim made a moment ago in another process may not show yet.
    if (!shows && board.store.lagMs > 0 && !ended?.some((other) => other.claim === claim))
      snapshot = await clock.sleep(board.store.lagMs, context.signal).then(() => board.read(context));
    return lookAt(entryOn(snapshot), snapshot.now, depth.previous);
  }

  let view = request.seen ?? (await firstLook());
  const policy = await claimPolicy(context);
  const decideOn = (entry: Entry, now: number) =>
    reconcile(
      {
        entry,
        observed: view.observed,
        wish,
        claim,
        worker,
        sent,
        ahead,
        crowded,
        pause,
        now,
        githubNow: context.platform.now(),
      },
      policy,
    );
  let result: Partial<Decision> = {};

  /** Reconciles `view` and commits the moves. With `confirm`, the board is asked even if there are none. */
  async function decide(confirm: boolean): Promise<Decision> {
    for (;;) {
      let decision: Decision | undefined = decideOn(view.entry, clock.now() + view.skew);
      const { moves, canWaitMs } = decision;
      if (canWaitMs !== undefined && context.defersMoves && !confirm && !dryRun) {
        const before = view.entry;
        const rule: BoardRule<null> = (state, now) => ({
          moves: isSameStage(entryOn({ state, now }), before) ? movesOn(ticket, worker, moves) : [],
          result: null,
        });
        board.defer(context, rule, canWaitMs);
        view = { ...view, entry: decision.entry };
      } else if (!dryRun && (confirm || decision.moves.length > 0)) {
        const committed = await board.commit(context, (state, now) => {
          const entry = entryOn({ state, now });
          const made = isSameStage(entry, view.entry) ? decideOn(entry, now) : undefined;
          const result = { made, entry: made?.entry ?? entry, skew: now - clock.now() };
          return { moves: movesOn(ticket, worker, made?.moves ?? []), result };
        });
        view = { ...view, entry: committed.entry, skew: committed.skew };
        decision = committed.made;
      }
      if (decision) {
        // A refusal or a failure is decided once, and the decisions that tidy up after it no longer say so.
        result = {
          ...decision,
          refusal: decision.refusal ?? result.refusal,
          why: decision.why ?? result.why,
        };
        return decision;
      }
      view = await lookAgain(view);
    }
  }

  let kept: Kept | undefined;
  let refusedComment: unknown;
  try {
    for (let { effect } = await decide(false); effect && !dryRun; { effect } = await decide(false)) {
      kept ??= board.keep(context, { kind: "intent", worker, number });
      let checked: Decision | undefined;
      const outcome = await carryOut(context, ticket, effect, async () => {
        view = await lookAgain(view);
        checked = await decide(true);
        return { effect: checked.effect, issue: view.observed.subject?.issue };
      });
      if (checked && !checked.effect) break;
      if (!outcome) continue;

      const { error, ...facts } = outcome;
      sent.push({ ...facts, phase: view.entry.lease?.phase ?? "claiming" });
      if (sent.filter(({ result }) => result === "unanswered").length >= MOST_SENDS && error) throw error;
      if (effect.type === "comment") refusedComment = error;
      view = afterSending(view, facts) ?? (await lookAgain(view));
    }
  } finally {
    kept?.drop();
  }

  const { lost, moves = [] } = result;
  const outcome = lost ? ended?.find((other) => other.claim === claim)?.outcome : result.outcome;
  if (outcome && moves.length > 0 && !dryRun && !request.quiet)
    context.emit({ type: "ticket", number, outcome });
  if (refusedComment && wish?.type === "hand-off") throw refusedComment;
  if (refusedComment)
    context.emit({ type: "notice", message: `#${number} is handed off, but its comment was refused` });
  return { ...view, ...(result as Decision), outcome, pause };
}
