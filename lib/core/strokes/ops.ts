import { hasName } from "../names.ts";
import { sameText } from "../words.ts";
import {
  type Field,
  type FieldKind,
  type Leg,
  MERGE_METHODS,
  type Op,
  type Shown,
  type Values,
  type WriteProof,
} from "./op.ts";

const required = (kind: FieldKind): Field => ({ kind });
const optional = (kind: FieldKind): Field => ({ kind, optional: true });
const issue = required("item");
const pr = required("item");

const same = (...names: string[]) => Object.fromEntries(names.map((name) => [name, name]));
const listed = (values: Values, field: string) => (values[field] ?? []) as string[];
const labelsOf = ({ labels = [] }: Shown) => labels.map(({ name }) => name);
const loginsOf = (users: Shown["assignees"] = []) => users.map(({ login }) => login);
const lacking = (present: string[], wanted: string[]) => wanted.filter((name) => !hasName(present, name));

const unchanged = (shown: Shown, values: Values) =>
  (["title", "body", "state"] as const).every(
    (key) => values[key] === undefined || sameText(shown[key], `${values[key]}`),
  );

const droppedAssignees = (shown: Shown, values: Values) =>
  lacking(loginsOf(shown.assignees), listed(values, "assignees")).map((login) => `assignee ${login}`);
const droppedLabels = (shown: Shown, values: Values) =>
  lacking(labelsOf(shown), listed(values, "labels")).map((name) => `label ${name}`);

const onIssue = (shows: WriteProof["shows"]): WriteProof => ({ path: "/issues/{issue}", shows });
const onPull = (shows: WriteProof["shows"]): WriteProof => ({ path: "/pulls/{pr}", shows });
const linked = (path: string, field: string, wanted: boolean): WriteProof => ({
  path: `/issues/{issue}/${path}?per_page=100`,
  shows: (items, values) => items.some(({ id }) => id === values[`${field}.id`]) === wanted,
});

const addLabels = (item: string): Leg => ({
  route: `POST /issues/{${item}}/labels`,
  send: same("labels"),
  when: "labels",
  evidence: {
    path: `/issues/{${item}}`,
    shows: (shown, values) => droppedLabels(shown, values).length === 0,
  },
});

const pullMutation = (summary: string, name: string, shows: WriteProof["shows"]): Op => ({
  summary,
  fields: { pr },
  legs: [{ route: `mutation ${name}`, send: { pullRequestId: "pr.node" }, evidence: onPull(shows) }],
});

/** Every op. Validation, pacing, the requests and the docs all derive from this table. */
export const OPS: Readonly<Record<string, Op>> = {
  comment: {
    summary: "Comment on an issue or pull request",
    fields: { issue, body: required("body") },
    creates: "comment",
    legs: [{ route: "POST /issues/{issue}/comments", send: same("body") }],
  },
  comment_edit: {
    summary: "Replace a comment's text",
    fields: { comment: required("comment"), body: required("body") },
    legs: [
      {
        route: "PATCH /issues/comments/{comment}",
        send: same("body"),
        evidence: { path: "/issues/comments/{comment}", shows: unchanged },
      },
    ],
  },
  labels_add: {
    summary: "Add labels",
    fields: { issue, labels: required("names") },
    legs: [addLabels("issue")],
  },
  labels_remove: {
    summary: "Remove labels",
    fields: { issue, labels: required("names") },
    legs: [
      {
        route: "DELETE /issues/{issue}/labels/{each}",
        each: "labels",
        evidence: onIssue((shown, { each }) => !hasName(labelsOf(shown), `${each}`)),
      },
    ],
  },
  assign: {
    summary: "Add assignees",
    fields: { issue, assignees: required("names") },
    legs: [
      {
        route: "POST /issues/{issue}/assignees",
        send: same("assignees"),
        evidence: onIssue((shown, values) => droppedAssignees(shown, values).length === 0),
        ignored: droppedAssignees,
      },
    ],
  },
  unassign: {
    summary: "Remove assignees",
    fields: { issue, assignees: required("names") },
    legs: [
      {
        route: "DELETE /issues/{issue}/assignees",
        send: same("assignees"),
        evidence: onIssue((shown, values) => keptAssignees(shown, values).length === 0),
        ignored: keptAssignees,
      },
    ],
  },
  issue_create: {
    summary: "Create an issue",
    fields: {
      title: required("title"),
      body: optional("body"),
      labels: optional("names"),
      assignees: optional("names"),
    },
    creates: "issue",
    legs: [
      {
        route: "POST /issues",
        send: same("title", "body", "labels", "assignees"),
        ignored: (shown, values) => [...droppedLabels(shown, values), ...droppedAssignees(shown, values)],
      },
    ],
  },
  issue_patch: {
    summary: "Edit, close or reopen an issue",
    fields: {
      issue,
      title: optional("title"),
      body: optional("body"),
      state: optional(["open", "closed"]),
      stateReason: optional(["completed", "not_planned", "duplicate", "reopened"]),
    },
    oneOf: ["title", "body", "state"],
    legs: [
      {
        route: "PATCH /issues/{issue}",
        send: { ...same("title", "body", "state"), state_reason: "stateReason" },
        evidence: onIssue(
          (shown, values) =>
            unchanged(shown, values) && (values.stateReason ?? shown.state_reason) === shown.state_reason,
        ),
        // GitHub takes a reason only along with a change of state.
        ignored: ({ state_reason: kept }, { stateReason }) =>
          stateReason && kept && kept !== stateReason ? [`the reason ${stateReason}`] : [],
      },
    ],
  },
  transfer: {
    summary: "Move an issue to another repository",
    fields: { issue, to: required("repo") },
    moves: "issue",
    legs: [
      {
        route: "mutation transferIssue",
        send: { issueId: "issue.node", repositoryId: "to.node" },
        evidence: onIssue(({ repository_url = "" }, { to }) =>
          repository_url.toLowerCase().endsWith(`/${to}`.toLowerCase()),
        ),
      },
    ],
  },
  sub_issue_add: {
    summary: "Make `subIssue` a sub-issue of `issue`",
    fields: { issue, subIssue: issue, replaceParent: optional("flag") },
    legs: [
      {
        route: "POST /issues/{issue}/sub_issues",
        send: { sub_issue_id: "subIssue.id", replace_parent: "replaceParent" },
        evidence: linked("sub_issues", "subIssue", true),
      },
    ],
  },
  sub_issue_remove: {
    summary: "Take `subIssue` out of `issue`",
    fields: { issue, subIssue: issue },
    legs: [
      {
        route: "DELETE /issues/{issue}/sub_issue",
        send: { sub_issue_id: "subIssue.id" },
        evidence: linked("sub_issues", "subIssue", false),
      },
    ],
  },
  blocked_by_add: {
    summary: "Link `issue` as blocked by `blocker`",
    fields: { issue, blocker: issue },
    legs: [
      {
        route: "POST /issues/{issue}/dependencies/blocked_by",
        send: { issue_id: "blocker.id" },
        evidence: linked("dependencies/blocked_by", "blocker", true),
      },
    ],
  },
  blocked_by_remove: {
    summary: "Remove that link",
    fields: { issue, blocker: issue },
    legs: [
      {
        route: "DELETE /issues/{issue}/dependencies/blocked_by/{blocker.id}",
        evidence: linked("dependencies/blocked_by", "blocker", false),
      },
    ],
  },
  pr_create: {
    summary: "Open a pull request, then label it",
    fields: {
      title: required("title"),
      head: required("text"),
      base: optional("text"),
      body: optional("body"),
      draft: optional("flag"),
      maintainerCanModify: optional("flag"),
      labels: optional("names"),
    },
    creates: "pull-request",
    legs: [
      {
        route: "POST /pulls",
        send: {
          ...same("title", "head", "body", "draft"),
          base: "base.orDefaultBranch",
          maintainer_can_modify: "maintainerCanModify",
        },
      },
      addLabels("created"),
    ],
  },
  pr_request_reviewers: {
    summary: "Ask people or teams for a review",
    fields: { pr, reviewers: optional("names"), teams: optional("names") },
    oneOf: ["reviewers", "teams"],
    legs: [
      {
        route: "POST /pulls/{pr}/requested_reviewers",
        send: { reviewers: "reviewers", team_reviewers: "teams" },
        evidence: onPull(({ requested_reviewers, requested_teams = [] }, values) => {
          const teams = requested_teams.map(({ slug }) => slug);
          const unasked = [
            ...lacking(loginsOf(requested_reviewers), listed(values, "reviewers")),
            ...lacking(teams, listed(values, "teams")),
          ];
          return unasked.length === 0;
        }),
      },
    ],
  },
  pr_update_branch: {
    summary: "Merge the base into a pull request",
    fields: { pr },
    legs: [{ route: "PUT /pulls/{pr}/update-branch" }],
  },
  pr_ready: pullMutation(
    "Mark a draft ready for review",
    "markPullRequestReadyForReview",
    ({ draft }) => !draft,
  ),
  pr_draft: pullMutation(
    "Turn a pull request into a draft",
    "convertPullRequestToDraft",
    ({ draft }) => !!draft,
  ),
  automerge_enable: {
    summary: "Merge a pull request once its checks pass; with `sha`, only from that commit",
    fields: { pr, method: optional(MERGE_METHODS), sha: optional("text") },
    merges: true,
    legs: [
      {
        route: "mutation enablePullRequestAutoMerge",
        send: { pullRequestId: "pr.node", mergeMethod: "method.upperCase", expectedHeadOid: "sha" },
        evidence: onPull(({ auto_merge, merged }) => !!(auto_merge || merged)),
      },
    ],
  },
  automerge_disable: pullMutation(
    "Turn auto-merge off",
    "disablePullRequestAutoMerge",
    ({ auto_merge }) => !auto_merge,
  ),
  workflow_dispatch: {
    summary: "Start a workflow, by its file name",
    fields: { workflow: required("text"), ref: optional("text"), inputs: optional("inputs") },
    legs: [
      {
        route: "POST /actions/workflows/{workflow}/dispatches",
        send: { ref: "ref.orDefaultBranch", inputs: "inputs" },
      },
    ],
  },
  run_rerun_failed: {
    summary: "Run a workflow run's failed jobs again",
    fields: { run: required("id") },
    legs: [{ route: "POST /actions/runs/{run}/rerun-failed-jobs" }],
  },
};

function keptAssignees(shown: Shown, values: Values): string[] {
  const kept = listed(values, "assignees").filter((login) => hasName(loginsOf(shown.assignees), login));
  return kept.map((login) => `the removal of ${login}`);
}
