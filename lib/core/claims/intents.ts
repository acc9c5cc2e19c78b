import { hasName } from "../names.ts";
import { withoutTokens } from "../secrets.ts";
import { markerIn } from "../strokes/marker.ts";
import { handOffNotice } from "../tickets/notices.ts";
import type { Refusal, Subject } from "../tickets/reasons.ts";
import { isTrusted } from "../tickets/trust.ts";
import { changeFor, releaseOf } from "./agreement.ts";
import { type Entry, isDelivered, type Lease, type Leased } from "./board.ts";
import { endedOnGitHub } from "./catch-up.ts";
import { gradable } from "./grades.ts";
import { afterWrite, chooseLanding, uncheckedNote } from "./landing.ts";
import { type Move, OUTCOMES, spanOf } from "./lifecycle.ts";
import { exhausted, reworkOf, trustedFeedback } from "./rework.ts";
import type { Choice, ClaimPolicy, Effect, Sent, Situation } from "./situation.ts";
import { assessAtClaim } from "./standing.ts";
import { restoredText, type TextEdit, tickedTexts } from "./ticks.ts";

type Intent = Situation & { readonly entry: Leased };

/** How many times a text is written while someone else keeps editing it. */
const MOST_EDITS = 6;

/** What is said of a Ticket that was taken for Rework, and given none. */
const NO_REWORK: Refusal = {
  reason: "claimed",
  detail: "its pull request gets no Rework now",
  fix: 'See where it stands with "fleetgate status".',
};

const MERGED_BUT_OPEN = "Its pull request was merged, and only a maintainer can close its issue.";

/** What a landing waits for after each write that does not end it. */
const UNDER_WAY: Partial<Record<Effect["type"], string>> = {
  "mark-ready": "its pull request was marked ready, and its checks are yet to run",
  update: "its branch is being updated",
  enqueue: "it is in the merge queue",
  dequeue: "it was taken out of the merge queue",
};

/** The next effect of the asker's own intent, or the move that ends the intent. */
export function pursueIntent(intent: Intent, policy: ClaimPolicy): Choice {
  const { lease } = intent.entry;
  const own = { ...intent, sent: intent.sent.filter(({ phase }) => phase === lease.phase) };
  const pursue = lease.phase === "claiming" ? show : lease.phase === "landing" ? land : tidyUp;
  const choice = dequeue(own) ?? pursue(own, policy);
  // A write must not leave so late that another worker may take the intent over before it arrives.
  const nearlyLapsed = lease.expiresAt - intent.now < spanOf(lease) / 4;
  return choice.effect && nearlyLapsed ? { moves: [{ type: "renew" }] } : choice;
}

const lastSent = (sent: readonly Sent[], type: Effect["type"]) =>
  sent.findLast(({ effect }) => effect.type === type);

/** Whether an effect that is sent once has yet to be answered. */
const isDue = (sent: readonly Sent[], type: Effect["type"]) =>
  (lastSent(sent, type)?.result ?? "unanswered") === "unanswered";

/**
 * The move by which a Hand-off that has just begun frees its place in a crowded queue. Only work that the fleet has
 * given up on does so: a question is a reason to keep the pull request.
 */
export function makeRoom(
  { wish, crowded, observed: { pull } }: Situation,
  { lease, ...entry }: Entry,
  policy: ClaimPolicy,
): Move[] {
  const gaveUp =
    wish?.type !== "hand-off" && (entry.attempts >= policy.attempts || (entry.rounds ?? 0) >= policy.rounds);
  return crowded && gaveUp && !lease?.fork && pull?.state === "open"
    ? [{ type: "make-room", pull: pull.number }]
    : [];
}

/** A pull request that is to be changed, or not merged after all, must first leave the merge queue. */
function dequeue({ entry, observed: { pull, mergeability }, sent }: Intent): Choice | undefined {
  if (entry.lease.phase === "landing" || !pull || mergeability?.queue !== "queued" || !isDue(sent, "dequeue"))
    return undefined;
  return { effect: { type: "dequeue", pull: pull.number, node: mergeability.node, sha: mergeability.sha } };
}

/** Assesses a newly leased Ticket afresh, and shows the Claim on its issue. One that no longer passes is given back. */
function show(intent: Intent, policy: ClaimPolicy): Choice {
  const { entry, observed, wish, now, githubNow = now } = intent;
  const { subject, branch, mergeability } = observed;
  const { lease } = entry;
  const sent = intent.sent.filter(({ effect }) => effect.type === "change-issue");
  const before: Entry = wish?.type === "claim" ? wish.before : entry;
  const tried = sent.some(({ result }) => result !== "refused");
  const wasDelivered = before.lease !== undefined && isDelivered(before.lease);
  const giveBack: Move =
    tried || (before.lease && !wasDelivered)
      ? releaseOf(subject?.issue, { pull: entry.pull, assigned: tried })
      : wasDelivered
        ? { type: "restore", entry: before }
        : { type: "free" };
  // A worker that was held up for long may have lost its slot to another.
  if (wish?.type !== "claim" || wish.abandon || (wish.slot && !lease.slot)) return { moves: [giveBack] };

  const claiming = { before, lease, sent: tried };
  const { refusal, change } = assessAtClaim(
    subject,
    claiming,
    { ...policy, laneLabel: wish.label },
    githubNow,
  );
  if (refusal || !subject) return { moves: [giveBack], refusal };

  // The label that asked for the Rework is gone once this Claim has been written.
  const asked = sent.some(({ effect }) => effect.type === "change-issue" && effect.change.removeLabel);
  const rework = wasDelivered ? reworkOf(before, observed, policy, intent, asked) : undefined;
  // A pull request from the repository's own branch is beyond a worker that pushes to a fork.
  if (wasDelivered && (!rework || before.lease?.fork !== lease.fork))
    return { moves: [giveBack], refusal: NO_REWORK };
  const ending = rework && exhausted(before, rework, policy);
  if (ending) return { moves: [ending], refusal: NO_REWORK };

  const written = sent.findLast(({ result }) => result === "done");
  if (change && !written) return { effect: { type: "change-issue", change } };
  const shown = {
    assigned: hasName(subject.issue.assignees, lease.login),
    criteria: gradable(subject.reading.criteria),
    branch: branch?.branch ?? lease.branch,
    labelId: written?.labelId ?? lease.labelId,
    answering: mergeability && trustedFeedback(mergeability, policy).map(({ id }) => id),
  };
  const forgetPull = subject.issue.reopened && branch?.pull === undefined;
  const round: Move[] = rework ? [{ type: "round", ...rework }] : [];
  return { moves: [...round, { type: "shown", lease: shown, forgetPull }] };
}

/** Sends the one write that a landing needs, unless someone has said stop. Short of a merge, it is then delivered again. */
function land(intent: Intent, policy: ClaimPolicy): Choice {
  const { entry, observed, sent, now } = intent;
  const { lease } = entry;
  const { mergeability, pull } = observed;
  // A place in the queue answers a request for one whose reply was lost.
  const enqueued = mergeability?.queue === "queued" ? lastSent(sent, "enqueue") : undefined;
  const answered: Sent | undefined = enqueued
    ? { ...enqueued, result: "done" }
    : sent.findLast(({ result }) => result !== "unanswered");
  if (pull?.state === "merged" || lastSent(sent, "merge")?.result === "done")
    return {
      ...tidyUp(intent, policy),
      why: mergeability && lease.checked && uncheckedNote(lease.checked, mergeability),
    };

  const ending = endedOnGitHub(lease, observed, policy);
  if (ending) return { moves: [ending] };
  const lookAgain = (checked = lease.checked): Choice => ({
    moves: [{ type: "deliver", checked }],
    lookAgainAt: now,
  });
  if (!pull || !mergeability || !lease.checked) return lookAgain();

  const checked = answered ? afterWrite(lease.checked, answered, mergeability, now) : lease.checked;
  if (answered?.result === "done") return { ...lookAgain(checked), why: UNDER_WAY[answered.effect.type] };
  // As if it were at rest, since Rework leaves a landing that is under way alone.
  const atRest: Leased = { ...entry, lease: { ...lease, phase: "delivered", checked } };
  const rework = reworkOf(atRest, observed, policy, intent);
  const choice = chooseLanding(atRest, mergeability, policy, { ...intent, rework });
  if (choice.type === "wait")
    return { ...lookAgain(choice.checked), why: choice.why, lookAgainAt: rework ? now : choice.until };
  // The turn to update is taken on the board before the write leaves.
  if (choice.type === "update" && checked.turnUntil === undefined) return lookAgain();
  return {
    effect: { type: choice.type, pull: pull.number, node: mergeability.node, sha: choice.checked.sha },
  };
}

/** Why the board must keep a Ticket from the fleet after a Claim in a fork, as its issue will still look ready. */
function handOffInFork({ phase, reason = "" }: Lease, { issue }: Subject): string | undefined {
  if (phase === "handing-off") return reason;
  return OUTCOMES[phase] === "merged" && issue.open ? MERGED_BUT_OPEN : undefined;
}

/** The comment of a Hand-off, unless its issue shows it already. */
function missingComment(lease: Lease, { issue }: Subject, policy: ClaimPolicy): Effect | undefined {
  const requestId = `hand-off/${lease.id}`;
  // A Stroke knows only its own identity's markers, and the worker before this one may have had another.
  const isPosted = issue.comments.some(
    ({ author, body }) =>
      markerIn(body, requestId) && (author.login === lease.login || isTrusted(author, policy)),
  );
  if (isPosted) return undefined;
  // Masked as the store masks it, so that a worker who takes over sends the very same comment.
  return { type: "comment", requestId, body: handOffNotice(withoutTokens(lease.reason ?? ""), lease.closes) };
}

/** Changes the issue to match a Claim that is ending, and frees the lease last. */
function tidyUp({ entry, observed: { subject, pull }, sent }: Intent, policy: ClaimPolicy): Choice {
  const { lease } = entry;
  const { labels } = policy;
  const outcome = OUTCOMES[lease.phase];
  const free: Choice = { moves: [{ type: "free" }], outcome };
  if (!subject) return free;
  if (lease.fork) return { moves: [{ type: "free", handOff: handOffInFork(lease, subject) }], outcome };

  // A stranger's edit since the Release was decided makes it a Hand-off, which must say why.
  const instead = releaseOf(subject.issue, { pull: entry.pull });
  if (
    lease.phase === "releasing" &&
    instead.type === "hand-off" &&
    changeFor(lease, subject.issue, labels)?.addLabel
  )
    return { moves: [instead] };

  // A refusal, as of a comment on a locked conversation, must not keep the Ticket from its human.
  if (lease.closes !== undefined && pull?.state === "open" && isDue(sent, "close"))
    return { effect: { type: "close", pull: lease.closes }, outcome };
  const comment =
    lease.phase === "handing-off" && isDue(sent, "comment") && missingComment(lease, subject, policy);
  if (comment) return { effect: comment, outcome };

  const last = lastSent(sent, "change-issue");
  const complete = last?.result === "done" && last.effect.type === "change-issue" && !last.effect.more;
  if (complete && last.overwrote === undefined) return free;

  // The last tick leaves in one request with the change of label.
  const { text, more } =
    outcome === "merged" ? nextText(subject, entry, sent) : { text: undefined, more: false };
  const rest = more ? undefined : changeFor(lease, subject.issue, labels);
  if (!text && !rest) return free;
  return { effect: { type: "change-issue", change: { ...rest, ...(text && { text }) }, more }, outcome };
}

/**
 * The next text to write for a merged Ticket. GitHub has no conditional edit, so a person's edit can fall between
 * the read and the write. It is then put back, and ticked in its turn.
 */
function nextText(
  subject: Subject,
  { grades }: Entry,
  sent: readonly Sent[],
): { text?: TextEdit; more: boolean } {
  if (sent.filter(({ overwrote }) => overwrote !== undefined).length >= MOST_EDITS) return { more: false };
  // A write that went unanswered may not have put the edit back.
  const { effect, overwrote } =
    sent.findLast(({ result, overwrote }) => result === "done" || overwrote !== undefined) ?? {};
  const written = effect?.type === "change-issue" ? effect.change.text : undefined;
  const restored =
    written && overwrote !== undefined ? restoredText(subject.issue, written, overwrote) : undefined;
  if (restored) return { text: restored, more: true };
  const [text, ...others] = tickedTexts(subject.issue, subject.reading.criteria, grades);
  return { text, more: others.length > 0 };
}
