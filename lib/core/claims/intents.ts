import { hasName } from "../names.ts";
import { handOffNotice } from "../tickets/notices.ts";
import type { Subject } from "../tickets/reasons.ts";
import { changeFor, releaseOf } from "./agreement.ts";
import type { Entry, Leased } from "./board.ts";
import { endedOnGitHub } from "./catch-up.ts";
import { gradable, hasUnmet, UNMET } from "./grades.ts";
import { chooseLanding, stateToMerge } from "./landing.ts";
import { type Move, OUTCOMES, spanOf } from "./lifecycle.ts";
import type { Choice, ClaimPolicy, Effect, Sent, Situation } from "./situation.ts";
import { assessAtClaim } from "./standing.ts";
import { restoredText, type TextEdit, tickedTexts } from "./ticks.ts";

type Intent = Situation & { readonly entry: Leased };

/** How many times a text is written while someone else keeps editing it. */
const MOST_EDITS = 6;

/** The next effect of the asker's own intent, or the move that ends the intent. */
export function pursueIntent(intent: Intent, policy: ClaimPolicy): Choice {
  const { lease } = intent.entry;
  const own = { ...intent, sent: intent.sent.filter(({ phase }) => phase === lease.phase) };
  const pursue = lease.phase === "claiming" ? show : lease.phase === "landing" ? merge : tidyUp;
  const choice = pursue(own, policy);
  // A write must not leave so late that another worker may take the intent over before it arrives.
  const nearlyLapsed = lease.expiresAt - intent.now < spanOf(lease) / 4;
  return choice.effect && nearlyLapsed ? { moves: [{ type: "renew" }] } : choice;
}

const lastSent = (sent: readonly Sent[], type: Effect["type"]) =>
  sent.findLast(({ effect }) => effect.type === type);

/** Assesses a newly leased Ticket afresh, and shows the Claim on its issue. One that no longer passes is given back. */
function show(
  { entry, observed: { subject, branch }, wish, sent, now, githubNow = now }: Intent,
  policy: ClaimPolicy,
): Choice {
  const { lease } = entry;
  const before: Entry = wish?.type === "claim" ? wish.before : entry;
  const tried = sent.some(({ result }) => result !== "refused");
  const untouched = !before.lease && !tried;
  const giveBack: Move = untouched
    ? { type: "free" }
    : releaseOf(subject?.issue, { pull: entry.pull, assigned: tried });
  // A worker that was held up for long may have lost its slot to another.
  if (wish?.type !== "claim" || wish.abandon || (wish.slot && !lease.slot)) return { moves: [giveBack] };

  const { refusal, change } = assessAtClaim(
    subject,
    { before, lease, sent: tried },
    { ...policy, laneLabel: wish.label },
    githubNow,
  );
  if (refusal || !subject) return { moves: [giveBack], refusal };
  const written = sent.findLast(({ result }) => result === "done");
  if (change && !written) return { effect: { type: "change-issue", change } };

  const assigned = hasName(subject.issue.assignees, lease.login);
  const criteria = gradable(subject.reading.criteria);
  const shown = {
    assigned,
    criteria,
    branch: branch?.branch ?? lease.branch,
    labelId: written?.labelId ?? lease.labelId,
  };
  return {
    moves: [
      { type: "shown", lease: shown, forgetPull: subject.issue.reopened && branch?.pull === undefined },
    ],
  };
}

/** Sends what a landing needs, for as long as nobody has said stop. With nothing to send, it is delivered again. */
function merge(intent: Intent, policy: ClaimPolicy): Choice {
  const { entry, observed, sent, now } = intent;
  const { lease } = entry;
  const { mergeability } = observed;
  const merging = lastSent(sent, "merge");
  if (observed.pull?.state === "merged" || merging?.result === "done") return tidyUp(intent, policy);

  const ending = endedOnGitHub(lease, observed, policy);
  if (ending) return { moves: [ending] };
  if (hasUnmet(entry)) return { moves: [{ type: "deliver" }], why: UNMET };
  if (!mergeability || !lease.checked || entry.pull === undefined) return { moves: [{ type: "deliver" }] };

  const refusal = sent.find(({ result }) => result === "refused");
  const refused = refusal && { state: stateToMerge(mergeability), message: refusal.message ?? "" };
  const checked = refused ? { ...lease.checked, refused } : lease.checked;
  const markedReady = lastSent(sent, "mark-ready")?.result === "done";
  const pull = markedReady
    ? { ...mergeability, draft: false, readyAt: mergeability.readyAt ?? now }
    : mergeability;
  const choice = chooseLanding(pull, checked, policy.settleMs, now);
  switch (choice.type) {
    case "mark-ready":
      return { effect: { type: "mark-ready", node: pull.node } };
    case "merge":
      return { effect: { type: "merge", pull: entry.pull, sha: checked.sha } };
    case "wait":
      return { moves: [{ type: "deliver", checked }], why: choice.why, lookAgainAt: choice.until };
    case "fail":
      return {
        moves: [releaseOf(observed.subject?.issue, { pull: entry.pull, failure: choice.why })],
        why: choice.why,
      };
  }
}

/** Changes the issue to match a Claim that is ending, and frees the lease last. */
function tidyUp({ entry, observed: { subject }, sent }: Intent, { labels }: ClaimPolicy): Choice {
  const { lease } = entry;
  const outcome = OUTCOMES[lease.phase];
  const free: Choice = { moves: [{ type: "free" }], outcome };
  if (!subject) return free;

  // A refused comment, as on a locked conversation, must not keep the Ticket from its human.
  if (lease.phase === "handing-off" && (lastSent(sent, "comment")?.result ?? "unanswered") === "unanswered") {
    const body = handOffNotice(lease.reason ?? "");
    return { effect: { type: "comment", requestId: `hand-off/${lease.id}`, body }, outcome };
  }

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
  const { effect, overwrote } = lastSent(sent, "change-issue") ?? {};
  const written = effect?.type === "change-issue" ? effect.change.text : undefined;
  const restored =
    written && overwrote !== undefined ? restoredText(subject.issue, written, overwrote) : undefined;
  if (restored) return { text: restored, more: true };
  const [text, ...others] = tickedTexts(subject.issue, subject.reading.criteria, grades);
  return { text, more: others.length > 0 };
}
