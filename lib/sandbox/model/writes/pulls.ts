import { isCollaborator, sameLogin, type Visit } from "../access.ts";
import { amend, changeDraft } from "../changes.ts";
import { headRepo, liveHead, openPulls } from "../heads.ts";
import { hasConflict, isBehind } from "../merge-state.ts";
import { headLabel } from "../present.ts";
import { pushToPull } from "../pushes.ts";
import type { PullRequest, Repo } from "../records.ts";
import { seedPullRequest } from "../seed.ts";
import { fullLogin, loginKey } from "../world.ts";
import { checkText, invalid, Refusal, requireEditor, requirePush } from "./rules.ts";

const isProposed = (pull: Pick<PullRequest, "repo" | "head" | "base">) =>
  openPulls(pull.repo).some((other) => other.base === pull.base && headLabel(other) === headLabel(pull));

/** Opens a pull request. Without `repo.headOf` there are no branches, so any head will do. */
export function createPull(
  visit: Visit,
  repo: Repo,
  fields: { title: string; body: string; head: string; base: string; draft: boolean },
  maintainerCanModify = false,
): PullRequest {
  const { world, viewer } = visit;
  const { head, base } = fields;
  const label = headLabel({ head, repo });
  const source = headRepo({ head, repo });
  // A head with no owner is looked for in the repository itself, never in the viewer's fork.
  if (liveHead({ head, repo }) === null) invalid("PullRequest", "head is invalid", "head", "invalid");
  // Anyone may propose from a fork, but only its owner may let maintainers push to it.
  if (source === repo) requirePush(visit, repo);
  else if (source && maintainerCanModify && !sameLogin(source.owner, viewer.login))
    invalid(
      "PullRequest",
      "fork_collab Fork collab can't be granted by someone without permission",
      "fork_collab",
    );
  checkText("PullRequest", fields);
  if (label === `${repo.owner}:${base}`) invalid("PullRequest", `No commits between ${base} and ${base}`);
  if (isProposed({ repo, head, base })) invalid("PullRequest", `A pull request already exists for ${label}.`);
  return seedPullRequest(world, repo, { ...fields, author: fullLogin(viewer), createdAt: world.clock.now() });
}

/** Refuses to reopen a pull request that is merged, has lost its branch, or has been replaced. */
export function requireReopenable(pull: PullRequest): void {
  if (pull.state === "open") return;
  const refuse = (why: string) => invalid("PullRequest", `state cannot be changed. ${why}`, "state");
  if (pull.state === "merged") refuse("The pull request has been merged.");
  if (liveHead(pull) === null) refuse(`The ${pull.head} branch has been deleted.`);
  if (isProposed(pull)) refuse(`There is already an open pull request from ${headLabel(pull)}.`);
}

/** Asks collaborators and teams for a review. Any team is taken to exist. */
export function requestReviews(
  visit: Visit,
  pull: PullRequest,
  logins: readonly string[],
  teams: readonly string[],
): void {
  requirePush(visit, pull.repo);
  const reviewers = logins.map((login) => {
    const user = visit.world.users.get(loginKey(login));
    if (sameLogin(pull.author, login))
      throw new Refusal(422, "Review cannot be requested from pull request author.");
    if (!user || !isCollaborator(user, pull.repo))
      throw new Refusal(422, "Reviews may only be requested from collaborators.");
    return fullLogin(user);
  });
  amend(visit.world, pull, {
    requestedReviewers: [...new Set([...pull.requestedReviewers, ...reviewers])],
    requestedTeams: [...new Set([...pull.requestedTeams, ...teams])],
  });
}

/** Makes a draft, which turns auto-merge off, or marks one ready. */
export function setDraft(visit: Visit, pull: PullRequest, draft: boolean): void {
  requireEditor(visit, pull);
  requireOpen(pull);
  changeDraft(visit.world, pull, draft, fullLogin(visit.viewer));
}

/** Merges the base into the head a little later. Nobody is told if that fails. */
export function updateBranch(visit: Visit, pull: PullRequest, expectedSha?: string): void {
  requirePush(visit, pull.repo);
  requireOpen(pull);
  if (expectedSha && expectedSha !== pull.headSha)
    throw new Refusal(422, "expected head sha didn't match current head ref.");
  if (hasConflict(pull)) throw new Refusal(422, "merge conflict between base and head");
  if (!isBehind(pull)) throw new Refusal(422, "There are no new commits on the base branch.");
  const { world, viewer } = visit;
  const { headSha } = pull;
  world.clock.sleep(pull.repo.delays.updateBranchMs).then(() => {
    if (pull.state === "open" && pull.headSha === headSha && !hasConflict(pull))
      pushToPull(world, pull, { by: fullLogin(viewer), merge: true });
  });
}

/** Refuses a closed or merged pull request. */
export function requireOpen(pull: PullRequest): void {
  if (pull.state !== "open") throw new Refusal(422, "Pull request is closed");
}
