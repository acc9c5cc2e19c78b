import { associationOf, permissionOf } from "../model/access.ts";
import { labelNamed } from "../model/changes.ts";
import { isMergeable, mergeState } from "../model/merge-state.ts";
import {
  commentUpdatedAt,
  countOpen,
  headBranch,
  headLabel,
  isoTime,
  subIssueProgress,
  webUrl,
} from "../model/present.ts";
import type { Comment, Issue, Item, Label, PullRequest, Repo } from "../model/records.ts";
import { fullLogin, nodeId, userNamed } from "../model/world.ts";
import type { RestRequest } from "./route.ts";

type Json = Record<string, unknown>;

const PULL_ID_OFFSET = 1_000_000_000;

/** A user as REST shows it. */
export function userJson({ world }: RestRequest, login: string | null): Json {
  const user = userNamed(world, login ?? "ghost");
  return { login: fullLogin(user), id: user.id, node_id: nodeId(user), type: user.type };
}

/** A repository as REST shows it. */
export function repoJson(request: RestRequest, repo: Repo): Json {
  const permission = permissionOf(request.viewer, repo);
  return {
    id: repo.id,
    node_id: nodeId(repo),
    name: repo.name,
    full_name: repo.nameWithOwner,
    owner: userJson(request, repo.owner),
    private: repo.private,
    url: repoUrl(request, repo),
    html_url: webUrl(repo),
    default_branch: repo.defaultBranch,
    has_issues: true,
    allow_auto_merge: repo.autoMergeAllowed,
    allow_squash_merge: repo.squashMergeAllowed,
    allow_merge_commit: repo.mergeCommitAllowed,
    allow_rebase_merge: repo.rebaseMergeAllowed,
    permissions: { admin: permission === "admin", push: permission !== "read", pull: true },
  };
}

/** A label as REST shows it. */
export function labelJson(request: RestRequest, label: Label): Json {
  const { id, name, color, description } = label;
  const url = `${repoUrl(request, label.repo)}/labels/${encodeURIComponent(name)}`;
  return { id, node_id: nodeId(label), url, name, color, description };
}

/** An issue or pull request as the issue routes show it. */
export function issueJson(request: RestRequest, item: Item): Json {
  const assignees = item.assignees.map((login) => userJson(request, login));
  return {
    ...postJson(request, item, item.repo),
    url: `${repoUrl(request, item.repo)}/issues/${item.number}`,
    repository_url: repoUrl(request, item.repo),
    number: item.number,
    title: item.title,
    state: item.state === "open" ? "open" : "closed",
    labels: item.labels.map((name) => labelJson(request, labelNamed(request.world, item.repo, name))),
    assignee: assignees[0] ?? null,
    assignees,
    comments: item.comments.length,
    updated_at: isoTime(item.updatedAt),
    closed_at: isoTime(item.closedAt),
    ...(item.type === "Issue" ? issueOnly(request, item) : pullRequestOnly(item)),
  };
}

/** A pull request as the pull request routes show it. */
export function pullJson(request: RestRequest, pull: PullRequest): Json {
  const { pull_request: _, ...shared } = issueJson(request, pull);
  const { autoMerge } = pull;
  return {
    ...shared,
    // As on GitHub, this is not the id that the issue routes give, so mixing them up fails.
    id: pull.id + PULL_ID_OFFSET,
    url: `${repoUrl(request, pull.repo)}/pulls/${pull.number}`,
    head: { label: headLabel(pull), ref: headBranch(pull), sha: pull.headSha },
    base: { label: `${pull.repo.owner}:${pull.base}`, ref: pull.base, repo: repoJson(request, pull.repo) },
    merged: pull.state === "merged",
    merged_at: pull.state === "merged" ? isoTime(pull.closedAt) : null,
    mergeable: isMergeable(request.world, pull),
    mergeable_state: mergeState(request.world, pull),
    auto_merge: autoMerge && { enabled_by: userJson(request, autoMerge.by), merge_method: autoMerge.method },
    requested_reviewers: pull.requestedReviewers.map((login) => userJson(request, login)),
    requested_teams: pull.requestedTeams.map((slug) => ({ slug, name: slug })),
  };
}

/** A comment as REST shows it. */
export function commentJson(request: RestRequest, comment: Comment): Json {
  const { repo, number } = comment.item;
  return {
    ...postJson(request, comment, repo),
    url: `${repoUrl(request, repo)}/issues/comments/${comment.id}`,
    issue_url: `${repoUrl(request, repo)}/issues/${number}`,
    updated_at: isoTime(commentUpdatedAt(comment)),
  };
}

function postJson(request: RestRequest, post: Item | Comment, repo: Repo): Json {
  return {
    id: post.id,
    node_id: nodeId(post),
    html_url: webUrl(post),
    body: post.body || null,
    user: userJson(request, post.author),
    author_association: associationOf(request.world, post.author, repo),
    created_at: isoTime(post.createdAt),
  };
}

function issueOnly({ dependencies }: RestRequest, issue: Issue): Json {
  const { total, completed, percentCompleted } = subIssueProgress(issue);
  return {
    state_reason: issue.stateReason,
    sub_issues_summary: { total, completed, percent_completed: percentCompleted },
    ...(dependencies && {
      issue_dependencies_summary: {
        blocked_by: countOpen(issue.blockedBy),
        total_blocked_by: issue.blockedBy.length,
        blocking: countOpen(issue.blocking),
        total_blocking: issue.blocking.length,
      },
    }),
  };
}

function pullRequestOnly(pull: PullRequest): Json {
  const mergedAt = pull.state === "merged" ? pull.closedAt : null;
  return { draft: pull.draft, pull_request: { html_url: webUrl(pull), merged_at: isoTime(mergedAt) } };
}

/** Where the API serves a repository. */
export function repoUrl({ api }: RestRequest, repo: Repo): string {
  return `${api}/repos/${repo.nameWithOwner}`;
}
