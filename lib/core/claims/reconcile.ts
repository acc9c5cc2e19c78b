// A Ticket's life is a controller. The board records what the fleet intends, and GitHub shows what is so:
//
//   observe ──► reconcile ──► commit the moves ──► carry out the effect ──► look again
//
// Nothing is written to GitHub until the board holds an intent that names the writer. An intent lapses when its
// worker dies, and any other worker then reaches the same conclusions from the board and GitHub alone.

import { labelsOf } from "./agreement.ts";
import { type Entry, isCooling, isDelivered, isLeased, isStranded } from "./board.ts";
import { catchUp } from "./catch-up.ts";
import { slackOf } from "./deferral.ts";
import { makeRoom, pursueIntent } from "./intents.ts";
import { advance, isIntent, type Move, outcomeOf } from "./lifecycle.ts";
import { reworkOf } from "./rework.ts";
import type { Choice, ClaimPolicy, Decision, Situation, TicketState } from "./situation.ts";
import { grantWish } from "./wishes.ts";

const isHandingOff = ({ lease }: Entry) => lease?.phase === "handing-off";

/** Makes every choice for one Ticket: the moves on the board, the one effect to carry out, and when to look again. */
export function reconcile(situation: Situation, given: ClaimPolicy): Decision {
  const { wish, worker, now } = situation;
  const policy = { ...given, labels: labelsOf(situation.entry.lease, given.labels) };
  const isOwnIntent = ({ lease }: Entry) => lease !== undefined && lease.worker === worker && isIntent(lease);

  function choose(entry: Entry): Choice {
    if (isLeased(entry) && isOwnIntent(entry)) return pursueIntent({ ...situation, entry }, policy);
    return wish ? grantWish(situation, wish, policy) : catchUp(situation, policy);
  }

  const after = (start: Entry, moves: readonly Move[]) =>
    moves.reduce((entry, move) => advance(entry, move, { worker, now, rules: policy }), start);

  // A move can begin an intent, whose first effect then belongs to the same decision.
  let decision: Decision = { moves: [], entry: situation.entry, state: stateOf(situation, policy) };
  for (;;) {
    const { moves: chosen = [], ...choice } = choose(decision.entry);
    const moved = after(decision.entry, chosen);
    const room =
      isHandingOff(moved) && !isHandingOff(decision.entry) ? makeRoom(situation, moved, policy) : [];
    const moves = [...chosen, ...room];
    const entry = after(moved, room);
    const phase = moves.length > 0 ? entry.lease?.phase : undefined;
    const outcome = (phase && outcomeOf(phase)) ?? decision.outcome;
    decision = { ...decision, outcome, ...choice, moves: [...decision.moves, ...moves], entry };
    if (moves.length === 0 || !isOwnIntent(entry))
      return { ...decision, canWaitMs: slackOf(situation, decision) };
  }
}

function stateOf(situation: Situation, policy: ClaimPolicy): TicketState {
  const { entry, now } = situation;
  if (!entry.lease) return isCooling(entry, now) ? "cooling-down" : "free";
  const due = catchUp(situation, policy).moves?.at(-1);
  if (due) return due.type === "deliver" ? "in-review" : "unswept";
  if (isDelivered(entry.lease))
    return reworkOf(entry, situation.observed, policy, situation) ? "rework" : "in-review";
  return isStranded(entry, now) ? "stranded" : "held";
}
