import { isTrusted } from "../tickets/trust.ts";
import { listOf } from "../words.ts";
import { isRequested } from "./agreement.ts";
import {
  type Checked,
  type Entry,
  isDelivered,
  isLeased,
  type Lease,
  REWORK_KINDS,
  type ReworkKind,
} from "./board.ts";
import { type CheckResult, judgeChecks } from "./checks.ts";
import type { Move } from "./lifecycle.ts";
import type { Feedback, Mergeability } from "./mergeability.ts";
import type { ClaimPolicy, Observed } from "./situation.ts";

/** What one round of Rework has to answer. */
export interface Rework {
  readonly kinds: readonly ReworkKind[];
  /** The failed attempt that it follows, if it costs one. */
  readonly failure?: string;
}

/** The store's time, and GitHub's. */
export interface Times {
  readonly now: number;
  readonly githubNow?: number;
}

/** What a delivered pull request shows, as far as both landing and Rework depend on it. */
export interface Review {
  /** The commit that may be merged. It is the head, unless a person has pushed. */
  readonly checked: Checked;
  /** Why the pull request is a person's for now, if it is. */
  readonly leftAlone?: string;
  /** Its last push, or when it was marked ready, in the store's time. */
  readonly since: number;
  /** Its checks, or nothing while they may not all have appeared. */
  readonly checks?: CheckResult;
  readonly trusted: readonly Feedback[];
}

/** Reads a delivered pull request against what its lease vouches for. */
export function reviewOf(
  lease: Lease,
  pull: Mergeability,
  policy: ClaimPolicy,
  { now, githubNow = now }: Times,
): Review {
  const inStoreTime = (at: number) => at - githubNow + now;
  const stored = lease.checked ?? { sha: pull.sha, at: Math.min(inStoreTime(pull.headAt), now), land: false };
  const isDeliveredHead = stored.sha === "" && inStoreTime(pull.headAt) <= stored.at;
  const recorded = isDeliveredHead ? { ...stored, sha: pull.sha } : stored;
  // The merge of the base that the fleet asked GitHub for adds nothing that was not checked.
  const updated =
    (recorded.sent === "update" || recorded.turnUntil !== undefined) && pull.mergedFrom === recorded.sha;
  const checked = updated
    ? {
        ...recorded,
        sha: pull.sha,
        at: Math.min(Math.max(recorded.at, inStoreTime(pull.headAt)), now),
        sent: undefined,
      }
    : recorded;

  const since = Math.max(checked.at, pull.readyAt === undefined ? 0 : inStoreTime(pull.readyAt));
  const pushed =
    pull.sha !== checked.sha && "a commit was pushed to its pull request after the work was checked";
  // A person's draft gets no round of Rework unless they ask, so a round that began later shows that they have.
  const asked = lease.rework && pull.draftAt !== undefined && inStoreTime(pull.draftAt) < lease.since;
  return {
    checked,
    since,
    leftAlone: pull.madeDraft && !asked ? "a person made its pull request a draft" : pushed || undefined,
    // Many repositories run other checks on a draft, or none.
    checks: pull.draft || now < since + policy.settleMs ? undefined : judgeChecks(pull, policy.checks),
    trusted: trustedFeedback(pull, policy),
  };
}

/** The feedback that may steer an agent. */
export const trustedFeedback = ({ feedback }: Mergeability, policy: ClaimPolicy): Feedback[] =>
  feedback.filter(({ author }) => isTrusted(author, policy));

/** The Rework that a delivered Ticket needs now, if any. */
export function reworkOf(
  entry: Entry,
  observed: Pick<Observed, "subject" | "mergeability">,
  policy: ClaimPolicy,
  times: Times,
  wasRequested = false,
): Rework | undefined {
  const pull = observed.mergeability;
  if (!isLeased(entry) || !isDelivered(entry.lease) || pull?.state !== "open") return undefined;
  const { lease, answered = [] } = entry;
  if (lease.phase === "landing" && lease.expiresAt > times.now) return undefined;
  const { checked, leftAlone, checks, trusted } = reviewOf(lease, pull, policy, times);
  const requested = wasRequested || isRequested(lease, observed.subject?.issue, policy.labels);
  if (leftAlone && !requested) return undefined;

  // Once a red base is mended, a landing updates the branch, and only that shows whose fault the failure was.
  const awaitsUpdate = checked.baseWasRed && checked.land && !checked.refused;
  const red = checks?.state === "failure" && !awaitsUpdate;
  const due: Record<ReworkKind, boolean> = {
    checks: red,
    conflict: pull.merge === "conflict",
    review: trusted.some(({ id }) => !answered.includes(id)),
    requested,
  };
  const kinds = REWORK_KINDS.filter((kind) => due[kind]);
  if (kinds.length === 0) return undefined;
  const which = checks?.names.length ? `: ${listOf(checks.names)}` : "";
  const costly = red && !requested && !checked.baseWasRed;
  return { kinds, ...(costly && { failure: `the checks of its pull request failed${which}` }) };
}

/** The Hand-off that takes the place of `rework`, if the Ticket has used up its attempts or its rounds. */
export function exhausted(
  { attempts, rounds = 0, pull }: Entry,
  { kinds, failure }: Rework,
  policy: ClaimPolicy,
): Move | undefined {
  if (kinds.includes("requested")) return undefined;
  if (failure !== undefined && attempts + 1 >= policy.attempts) return { type: "release", failure, pull };
  if (rounds < policy.rounds) return undefined;
  const reason = `Its pull request #${pull} has had ${rounds} rounds of Rework, and needs another (${listOf(kinds)}).`;
  return { type: "hand-off", reason, pull };
}

/** Why a Claim was taken, as reports give it, if it is a round of Rework. */
export function reworkIn({ lease }: Entry): { rework?: { kind: ReworkKind }[] } {
  return lease?.rework ? { rework: lease.rework.map((kind) => ({ kind })) } : {};
}
