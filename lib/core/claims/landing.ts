import { sameName } from "../names.ts";
import { listOf } from "../words.ts";
import type { Board, Checked, Leased, Pause, TicketKey } from "./board.ts";
import { neverLands } from "./fork.ts";
import type { Mergeability } from "./mergeability.ts";
import { describePause } from "./pause.ts";
import { type Review, type Rework, reviewOf, type Times } from "./rework.ts";
import type { ClaimPolicy, Sent } from "./situation.ts";

/** A pull request is looked at again after as long as it has waited, within these bounds. */
const LOOK_MS = { least: 1000, most: 60_000 };
/** How long GitHub is given to show a branch's update, or a pull request in its queue. */
const SHOWS_MS = 120_000;

/** A write that takes a pull request toward its merge. */
export type LandingWrite = "mark-ready" | "update" | "enqueue" | "dequeue" | "merge";

/** The next thing to do about a pull request, and its record as it then stands. */
export type LandingChoice = { readonly checked: Checked } & (
  | { readonly type: LandingWrite }
  /** Without `until`, looking again soon would change nothing. */
  | { readonly type: "wait"; readonly why: string; readonly until?: number }
);

/** What must change before a write that GitHub refused is worth sending again. */
function stateToMerge({ sha, baseSha, draft, checks, merge, needsApproval, feedback }: Mergeability): string {
  return [sha, baseSha, draft, checks.rollup, merge, needsApproval, feedback.length].join(" ");
}

/**
 * The other Ticket of the repository whose turn it is to land, if there is one. Where branches must be up to date,
 * each merge puts every other pull request behind, so updating more than one would only waste their checks.
 */
export function landingAhead(board: Board, { repo, number }: TicketKey, now: number): number | undefined {
  return board.entries.find(
    (other) =>
      other.number !== number && sameName(other.repo, repo) && (other.lease?.checked?.turnUntil ?? 0) > now,
  )?.number;
}

/** Why only a person can get a pull request merged, if that is so. */
function needsPerson(
  { repo, lease, grades }: Leased,
  pull: Mergeability,
  review: Review,
): string | undefined {
  const graded = lease.criteria.map((key) => grades[key]);
  const base = lease.base ?? pull.defaultBranch;
  if (lease.fork) return neverLands(repo);
  if (review.leftAlone) return review.leftAlone;
  if (pull.base !== base) return `its pull request is aimed at ${pull.base}, and the base branch is ${base}`;
  if (graded.includes("unmet")) return "a criterion is graded unmet";
  if (review.checked.by === "verify" && !graded.includes("met")) return "verify found no criterion met";
  const objectors = review.trusted.flatMap(({ kind, author }) =>
    kind === "changes" ? [author.login ?? "ghost"] : [],
  );
  return objectors.length > 0 ? `${listOf(objectors)} requested changes` : undefined;
}

/**
 * Takes a delivered pull request toward the merge of its checked commit. `ahead` is from {@link landingAhead}, and
 * `rework` is what it needs of its agent, which covers conflicts and failed checks.
 */
export function chooseLanding(
  entry: Leased,
  pull: Mergeability,
  policy: ClaimPolicy,
  situation: Times & { readonly ahead?: number; readonly pause?: Pause; readonly rework: Rework | undefined },
): LandingChoice {
  const { now, ahead, pause, rework } = situation;
  const review = reviewOf(entry.lease, pull, policy, situation);
  const { checked, since, checks } = review;
  const lookMs = Math.min(Math.max(now - since, LOOK_MS.least), LOOK_MS.most);

  /** It gives up its turn, so that it holds no other pull request back. */
  const leave = (why: string): LandingChoice => ({
    type: "wait",
    why,
    checked: { ...checked, turnUntil: undefined },
  });
  const overdue = now >= since + policy.landTimeoutMs;
  const wait = (why: string, until = now + lookMs): LandingChoice =>
    overdue ? leave(why) : { type: "wait", why, until, checked };
  /** Only a person can end the wait, so it keeps no turn meanwhile. */
  const waitAside = (why: string, more: Partial<Checked> = {}): LandingChoice => ({
    ...wait(why),
    checked: { ...checked, ...more, turnUntil: undefined },
  });
  const waitInLine: LandingChoice = {
    type: "wait",
    why: `#${ahead} lands first`,
    until: now + lookMs,
    checked,
  };
  const send = (type: LandingWrite, more: Partial<Checked> = {}): LandingChoice => ({
    type,
    checked: { ...checked, ...more },
  });
  const update = () =>
    ahead === undefined ? send("update", { turnUntil: now + policy.landTimeoutMs }) : waitInLine;

  const refusal = checked.refused?.state === stateToMerge(pull) ? checked.refused : undefined;
  const obstacle = rework
    ? (rework.failure ?? `it needs Rework (${listOf(rework.kinds)})`)
    : (needsPerson(entry, pull, review) ?? (pause && `the fleet is ${describePause(pause)}`));
  // The queue would merge it meanwhile. One that a person put there is theirs.
  const mustLeaveQueue = pull.queue === "queued" && checked.sent === "enqueue" && !refusal;
  if (obstacle) return mustLeaveQueue ? send("dequeue") : leave(obstacle);
  if (pull.queue === "queued") return wait("it is in the merge queue");
  if (refusal) return leave(refusal.message);
  if (checked.sent === "update" && now < checked.at + SHOWS_MS) return wait("its branch is being updated");
  if (checked.sent === "enqueue")
    return now < checked.at + SHOWS_MS
      ? wait("it is in the merge queue")
      : leave("the merge queue did not merge it");
  if (pull.draft) return send("mark-ready");
  if (!checks) return wait("its checks may not have started yet", since + policy.settleMs);

  if (checks.state === "red-base")
    return waitAside(`${listOf(checks.names) || "a check"} fails on ${pull.base} too`, { baseWasRed: true });
  // Any other failure is Rework. This one dates from a red base, which has been mended.
  if (checks.state === "failure") return update();
  const unseen = pull.checks.visible?.isAll === false ? ", which this token may be unable to see" : "";
  if (checks.names.length > 0) return wait(`it waits for the check ${listOf(checks.names)}${unseen}`);
  if (checks.state === "pending" || pull.merge === "unknown")
    return wait(overdue ? "its checks did not finish in time" : "its checks are still running");
  if (pull.needsApproval) return waitAside("it waits for an approving review");
  if (pull.queue === "outside") return send("enqueue");
  if (pull.merge === "behind") return update();
  if (pull.merge === "blocked") return waitAside("a rule of the repository blocks it");
  return ahead === undefined ? send("merge") : waitInLine;
}

/** `checked`, once GitHub has answered a write for it. */
export function afterWrite(
  checked: Checked,
  { effect, result, message = "" }: Sent,
  pull: Mergeability,
  now: number,
): Checked {
  if (result === "refused") return { ...checked, refused: { state: stateToMerge(pull), message } };
  if (result !== "done") return checked;
  const sent = effect.type === "update" || effect.type === "enqueue" ? effect.type : undefined;
  return { ...checked, at: now, sent, baseWasRed: undefined };
}

/** What is worth saying about a merge that nothing stood guard over. */
export function uncheckedNote({ by }: Checked, { checks }: Mergeability): string | undefined {
  return by === undefined && checks.rollup === "none" ? "merged with no check and no verify" : undefined;
}
