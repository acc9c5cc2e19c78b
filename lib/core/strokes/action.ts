// Generated from the table in ops.ts by "npm run generate".

/**
 * One step of a Stroke: an op with its fields. `repo` defaults to the Stroke's. `as` names what it creates:
 * `"$name"` in a later field, `{{name}}` in a later body.
 */
export type Action =
  | {
      /** Comment on an issue or pull request. */
      readonly op: "comment";
      readonly repo?: string;
      readonly as?: string;
      readonly issue: number | string;
      readonly body: string;
    }
  | {
      /** Replace a comment's text. */
      readonly op: "comment_edit";
      readonly repo?: string;
      readonly comment: number | string;
      readonly body: string;
    }
  | {
      /** Add labels. */
      readonly op: "labels_add";
      readonly repo?: string;
      readonly issue: number | string;
      readonly labels: readonly string[];
    }
  | {
      /** Remove labels. */
      readonly op: "labels_remove";
      readonly repo?: string;
      readonly issue: number | string;
      readonly labels: readonly string[];
    }
  | {
      /** Add assignees. */
      readonly op: "assign";
      readonly repo?: string;
      readonly issue: number | string;
      readonly assignees: readonly string[];
    }
  | {
      /** Remove assignees. */
      readonly op: "unassign";
      readonly repo?: string;
      readonly issue: number | string;
      readonly assignees: readonly string[];
    }
  | {
      /** Create an issue. */
      readonly op: "issue_create";
      readonly repo?: string;
      readonly as?: string;
      readonly title: string;
      readonly body?: string;
      readonly labels?: readonly string[];
      readonly assignees?: readonly string[];
    }
  | {
      /** Edit, close or reopen an issue. */
      readonly op: "issue_patch";
      readonly repo?: string;
      readonly issue: number | string;
      readonly title: string;
      readonly body?: string;
      readonly state?: "open" | "closed";
      readonly stateReason?: "completed" | "not_planned" | "duplicate" | "reopened";
    }
  | {
      /** Edit, close or reopen an issue. */
      readonly op: "issue_patch";
      readonly repo?: string;
      readonly issue: number | string;
      readonly title?: string;
      readonly body: string;
      readonly state?: "open" | "closed";
      readonly stateReason?: "completed" | "not_planned" | "duplicate" | "reopened";
    }
  | {
      /** Edit, close or reopen an issue. */
      readonly op: "issue_patch";
      readonly repo?: string;
      readonly issue: number | string;
      readonly title?: string;
      readonly body?: string;
      readonly state: "open" | "closed";
      readonly stateReason?: "completed" | "not_planned" | "duplicate" | "reopened";
    }
  | {
      /** Move an issue to another repository. */
      readonly op: "transfer";
      readonly repo?: string;
      readonly issue: number | string;
      readonly to: string;
    }
  | {
      /** Make `subIssue` a sub-issue of `issue`. */
      readonly op: "sub_issue_add";
      readonly repo?: string;
      readonly issue: number | string;
      readonly subIssue: number | string;
      readonly replaceParent?: boolean;
    }
  | {
      /** Take `subIssue` out of `issue`. */
      readonly op: "sub_issue_remove";
      readonly repo?: string;
      readonly issue: number | string;
      readonly subIssue: number | string;
    }
  | {
      /** Link `issue` as blocked by `blocker`. */
      readonly op: "blocked_by_add";
      readonly repo?: string;
      readonly issue: number | string;
      readonly blocker: number | string;
    }
  | {
      /** Remove that link. */
      readonly op: "blocked_by_remove";
      readonly repo?: string;
      readonly issue: number | string;
      readonly blocker: number | string;
    }
  | {
      /** Open a pull request, then label it. */
      readonly op: "pr_create";
      readonly repo?: string;
      readonly as?: string;
      readonly title: string;
      readonly head: string;
      readonly base?: string;
      readonly body?: string;
      readonly draft?: boolean;
      readonly maintainerCanModify?: boolean;
      readonly labels?: readonly string[];
    }
  | {
      /** Ask people or teams for a review. */
      readonly op: "pr_request_reviewers";
      readonly repo?: string;
      readonly pr: number | string;
      readonly reviewers: readonly string[];
      readonly teams?: readonly string[];
    }
  | {
      /** Ask people or teams for a review. */
      readonly op: "pr_request_reviewers";
      readonly repo?: string;
      readonly pr: number | string;
      readonly reviewers?: readonly string[];
      readonly teams: readonly string[];
    }
  | {
      /** Merge the base into a pull request. */
      readonly op: "pr_update_branch";
      readonly repo?: string;
      readonly pr: number | string;
    }
  | {
      /** Mark a draft ready for review. */
      readonly op: "pr_ready";
      readonly repo?: string;
      readonly pr: number | string;
    }
  | {
      /** Turn a pull request into a draft. */
      readonly op: "pr_draft";
      readonly repo?: string;
      readonly pr: number | string;
    }
  | {
      /** Merge a pull request once its checks pass; with `sha`, only from that commit. */
      readonly op: "automerge_enable";
      readonly repo?: string;
      readonly pr: number | string;
      readonly method?: "squash" | "merge" | "rebase";
      readonly sha?: string;
    }
  | {
      /** Turn auto-merge off. */
      readonly op: "automerge_disable";
      readonly repo?: string;
      readonly pr: number | string;
    }
  | {
      /** Start a workflow, by its file name. */
      readonly op: "workflow_dispatch";
      readonly repo?: string;
      readonly workflow: string;
      readonly ref?: string;
      readonly inputs?: Readonly<Record<string, string | number | boolean>>;
    }
  | {
      /** Run a workflow run's failed jobs again. */
      readonly op: "run_rerun_failed";
      readonly repo?: string;
      readonly run: number;
    };
