import { isFleetgateError } from "../../core/errors.ts";
import { canonicalLogin, sameName } from "../../core/names.ts";
import type { Update } from "../../core/watching/activity.ts";
import type { Call } from "../../shell/context.ts";
import type { IssueState, Platform } from "../../shell/ports/platform.ts";
import type { Transport } from "./transport.ts";

const NOT_FOUND = 404;
const GONE = 410;

/** How many of the latest updates are listed. A watcher that falls further behind reads everything again. */
const UPDATES = 30;

interface IssueJson {
  readonly node_id: string;
  readonly number: number;
  readonly state: string;
  readonly html_url: string;
  readonly body: string | null;
  readonly updated_at: string;
  readonly repository_url: string;
  readonly labels: readonly { readonly name: string }[];
  readonly assignees: readonly { readonly login: string }[] | null;
  readonly pull_request?: object;
}

/** Times have whole seconds and links move none, so what else may have changed is part of a version too. */
const VERSIONED = [
  "updated_at",
  "title",
  "body",
  "comments",
  "issue_dependencies_summary",
  "sub_issues_summary",
] as const;

function stateOf({ state, labels, assignees }: IssueJson): IssueState {
  return {
    open: state === "open",
    labels: labels.map(({ name }) => name),
    assignees: (assignees ?? []).map(({ login }) => canonicalLogin(login)),
  };
}

/** The Platform's conditional read of the latest updates. */
export function activityRead(transport: Transport): Platform["activity"] {
  return async (call, repo) => {
    const latest = await transport.poll<(IssueJson & Record<(typeof VERSIONED)[number], unknown>)[]>(
      call,
      `/repos/${repo}/issues?state=all&sort=updated&direction=desc&per_page=${UPDATES}`,
    );
    const updates = latest.map((item): Update => {
      const state = stateOf(item);
      const version = JSON.stringify([state, VERSIONED.map((field) => item[field])]);
      return {
        kind: item.pull_request ? "pull-request" : "issue",
        id: item.node_id,
        repo,
        number: item.number,
        ...state,
        version,
      };
    });
    return { updates, truncated: latest.length === UPDATES };
  };
}

/** The Platform's conditional reads of one issue. */
export function issueStateReads(
  transport: Transport,
  repository: Platform["repository"],
): Pick<Platform, "issueState" | "issueText"> {
  async function read(call: Call, repo: string, number: number): Promise<IssueJson | undefined> {
    let issue: IssueJson;
    try {
      issue = await transport.poll(call, `/repos/${repo}/issues/${number}`);
    } catch (error) {
      const status = isFleetgateError(error, "github-refused") && error.details.status;
      if (status !== NOT_FOUND && status !== GONE) throw error;
      // A repository that the token can no longer see answers the same, and then this throws.
      if (status === NOT_FOUND) await repository(call, repo, { fresh: true });
      return undefined;
    }

    // GitHub redirects alike after the issue's transfer and after the repository's rename.
    const home = issue.repository_url.split("/").slice(-2).join("/");
    const isHome = async (fresh: boolean) => sameName(home, (await repository(call, repo, { fresh })).name);
    if (!sameName(home, repo) && !(await isHome(false)) && !(await isHome(true))) return undefined;
    return issue;
  }

  return {
    async issueState(call, repo, number) {
      const issue = await read(call, repo, number);
      return issue && stateOf(issue);
    },
    async issueText(call, repo, number) {
      const issue = await read(call, repo, number);
      if (!issue) return undefined;
      const { node_id: id, html_url: url, updated_at: updatedAt } = issue;
      return { id, number, url, open: stateOf(issue).open, body: issue.body ?? "", updatedAt };
    },
  };
}
