import { isFleetgateError } from "../../core/errors.ts";
import { canonicalLogin, sameName } from "../../core/names.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import type { Transport } from "./transport.ts";

const NOT_FOUND = 404;
const GONE = 410;

interface IssueJson {
  readonly state: string;
  readonly repository_url: string;
  readonly labels: readonly { readonly name: string }[];
  readonly assignees: readonly { readonly login: string }[] | null;
}

/** The Platform's conditional read of one issue. */
export function issueStateRead(
  transport: Transport,
  repository: Platform["repository"],
): Platform["issueState"] {
  return async (call, repo, number) => {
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
    return {
      open: issue.state === "open",
      labels: issue.labels.map(({ name }) => name),
      assignees: (issue.assignees ?? []).map(({ login }) => canonicalLogin(login)),
    };
  };
}
