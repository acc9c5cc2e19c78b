import {
  boardOf,
  checked,
  claimedSubject,
  claimPolicy,
  entry,
  lease,
  mergeability,
  pull,
  REPO,
} from "../examples.js";

/** A Claim on issue 12 in the history. */
export const record = (more) => ({ repo: REPO, number: 12, claim: "12-old", at: 1000, ...more });
export const boardWith = (...ended) => ({ ...boardOf(), ended });
export const momentAt = (now = 5000, board = boardOf()) => ({
  board,
  policy: claimPolicy,
  now,
  githubNow: now,
});

/** Issue 12, delivered as pull request 40. The keys are those of `decide`. */
export const seenOf = ({ own, history, merge, pr } = {}) => ({
  entry: entry({ pull: 40, lease: lease({ phase: "delivered", checked, ...own }), ...history }),
  observed: { subject: claimedSubject(), pull: pull(pr), mergeability: mergeability(merge) },
});
