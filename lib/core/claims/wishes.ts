import { FleetgateError } from "../errors.ts";
import { openNumberOf, pullOpened, releaseOf, takenAway } from "./agreement.ts";
import { type Checked, isDelivered, isHeld, isLeased, type Leased } from "./board.ts";
import { catchUp, closedUnmerged, endedOnGitHub } from "./catch-up.ts";
import { gradesOf } from "./grades.ts";
import { chooseLanding } from "./landing.ts";
import { isAtWork, isEnding, type Move, outcomeOf } from "./lifecycle.ts";
import { exhausted, reworkOf } from "./rework.ts";
import type { AttemptEnd, Choice, ClaimPolicy, Situation, Wish } from "./situation.ts";

type Held = Situation & { readonly entry: Leased };

/** How long another worker's landing is given before it is looked at again. */
const LANDING_ELSEWHERE_MS = 10_000;

/** The moves that grant a command's wish, or why there are none. Throws if the wish makes no sense. */
export function grantWish(situation: Situation, wish: Wish, policy: ClaimPolicy): Choice {
  const { entry, claim } = situation;
  if (!isLeased(entry)) return { lost: `it has ended, or was never made in ${entry.repo} on this store` };
  if (claim !== undefined && entry.lease.id !== claim) return { lost: "someone else holds its Ticket" };

  const held = { ...situation, entry };
  switch (wish.type) {
    // Its own intent would have been pursued. This one lapsed, and was taken over.
    case "claim":
      return { lost: "another worker is ending it" };
    case "release":
    case "hand-off":
      return giveBack(held, wish, policy);
    case "finish":
      return finish(held, wish, policy);
    case "land":
      return land(held, policy);
    default:
      return whyLost(held, policy) ?? carryOn(held, wish);
  }
}

/** Why the holder can no longer act on its Claim, if it cannot. A merge takes nothing away. */
function whyLost({ entry: { lease }, observed }: Held, { labels }: ClaimPolicy): Choice | undefined {
  if (!isAtWork(lease)) return { lost: `it is ${lease.phase}` };
  const how = observed.pull?.state !== "merged" && takenAway(lease, observed.subject?.issue, labels);
  return how ? { lost: `its issue was ${how}` } : undefined;
}

function carryOn(
  { entry, observed: { pull }, now }: Held,
  wish: Wish & { type: "hold" | "renew" | "grade" | "deliver" },
): Choice {
  const { lease } = entry;
  switch (wish.type) {
    case "hold":
      return {};
    case "renew":
      return isDelivered(lease) ? { outcome: "delivered" } : { moves: [{ type: "renew", ttl: wish.ttl }] };
    case "grade":
      return { moves: [{ type: "grade", grades: gradesOf(wish.grading, lease.criteria) }] };
    case "deliver":
      if (pull?.state === "merged") return { moves: [{ type: "merge" }] };
      if (pull?.state === "open")
        return {
          moves: pullOpened(pull, lease.managed || lease.phase === "landing" ? undefined : now),
          outcome: "delivered",
        };
      throw new FleetgateError(
        "invalid-input",
        `The Claim ${lease.id} has no open pull request to deliver`,
        `Open one as ${lease.login}, from the branch ${lease.branch} or with "Closes #${entry.number}" in its body.`,
      );
  }
}

function giveBack(held: Held, wish: Wish & { type: "release" | "hand-off" }, policy: ClaimPolicy): Choice {
  const { lease } = held.entry;
  const { subject, pull } = held.observed;
  const forced = held.claim === undefined;
  // Asked again after a failure, the holder finishes what it began.
  const begun = lease.phase === "releasing" || lease.phase === "handing-off";
  const overrules = wish.type === "hand-off" && lease.phase === "releasing";
  if (overrules) return { moves: [{ type: "hand-off", reason: wish.reason, pull: held.entry.pull }] };
  if (begun || (forced && isEnding(lease))) return { moves: [{ type: "resume" }] };

  const lost = forced ? undefined : whyLost(held, policy);
  if (lost) return lost;
  if (pull?.state === "merged" && isAtWork(lease)) return { moves: [{ type: "merge" }] };
  if (wish.type === "release" && wish.unlessOpened && pull?.state === "open" && isAtWork(lease)) {
    if (isDelivered(lease)) return { outcome: "delivered" };
    // A pull request that the Claim only continues, as in Rework, is no sign that its work is done.
    if (held.entry.pull === undefined) return carryOn(held, { type: "deliver" });
  }
  const move: Move =
    wish.type === "release"
      ? releaseOf(subject?.issue, { pull: openNumberOf(pull), failure: wish.failure })
      : { type: "hand-off", reason: wish.reason, pull: openNumberOf(pull) };
  return { moves: [move] };
}

/** Ends a Run's attempt as it came out, unless what has happened on GitHub meanwhile decides. */
function finish(
  held: Held,
  { done, failure, excused, grading, usage, checked }: AttemptEnd,
  policy: ClaimPolicy,
): Choice {
  const { entry, observed, now } = held;
  const { lease } = entry;
  const { subject, pull } = observed;
  if (!isHeld(lease)) return { outcome: outcomeOf(lease.phase), ...catchUp(held, policy) };

  const grades: Move[] = grading ? [{ type: "grade", grades: gradesOf(grading, lease.criteria) }] : [];
  const used: Move[] = usage ? [{ type: "use", usage }] : [];
  const then = (...moves: Move[]): Choice => ({ moves: [...used, ...grades, ...moves] });
  const ending = endedOnGitHub(lease, observed, policy);
  if (ending) return then(ending);
  if (!done || !pull) return then(releaseOf(subject?.issue, { pull: openNumberOf(pull), failure, excused }));
  if (pull.state !== "open") return then(closedUnmerged(pull));
  const delivery = then(...pullOpened(pull), {
    type: "deliver",
    checked: checked && { ...checked, at: now },
  });
  // No check is trusted before it has had time to appear, but a draft must first be marked ready.
  return { ...delivery, lookAgainAt: pull.draft ? now : now + policy.settleMs };
}

/** Begins a landing if there is something to send, and otherwise says what it waits for. */
function land(held: Held, policy: ClaimPolicy): Choice {
  const { entry, observed, now } = held;
  const { lease } = entry;
  const caughtUp = catchUp(held, policy);
  if (caughtUp.moves || !isDelivered(lease)) return { outcome: outcomeOf(lease.phase), ...caughtUp };

  const waiting = (why: string, lookAgainAt?: number): Choice => ({ outcome: "delivered", why, lookAgainAt });
  if (lease.phase === "landing" && lease.expiresAt > now)
    return waiting("another worker is landing it", now + LANDING_ELSEWHERE_MS);
  if (!observed.mergeability) return waiting("its pull request cannot be found");

  const rework = reworkOf(entry, observed, policy, held);
  const choice = chooseLanding(entry, observed.mergeability, policy, { ...held, rework });
  if (choice.type !== "wait") return { moves: [{ type: "land", checked: choice.checked }] };
  const ending = rework && exhausted(entry, rework, policy);
  if (ending) return { moves: [ending], why: choice.why };
  return { ...waiting(choice.why, choice.until), ...noting(entry, choice.checked), rework: rework?.kinds };
}

/** The move that records what other workers must know of a waiting landing, if that has changed. */
function noting({ lease }: Leased, change: Checked): Choice {
  const { checked } = lease;
  const same = change.turnUntil === checked?.turnUntil && change.baseWasRed === checked?.baseWasRed;
  return checked && !same ? { moves: [{ type: "deliver", checked: change }] } : {};
}
