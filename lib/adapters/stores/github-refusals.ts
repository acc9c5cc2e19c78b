import { type ErrorDetails, FleetgateError, withDetails } from "../../core/errors.ts";
import type { GitRefusal, Remote } from "../git/remote.ts";
import { failureOf, isBeyondPermissions } from "../github/failures.ts";

const NO_PERMISSION = /permission to \S+ denied|access to repository not granted|not accessible by/i;
const OTHER_STORES =
  'set "store" to "github:OWNER/REPO" (one that you can push to), "file" (one host) or a redis:// URL.';

/** The error for a repository that cannot hold the store. The other stores are offered after `fix`. */
export function unusable(
  repo: string,
  cause: string,
  fix: string,
  details: ErrorDetails<"store-unavailable"> = {},
): FleetgateError {
  const message = `Leases cannot be kept in ${repo}: ${cause}`;
  return new FleetgateError("store-unavailable", message, `${fix}, or ${OTHER_STORES}`, details);
}

function explain(repo: string, { message, reply }: GitRefusal, action: "read" | "push"): FleetgateError {
  const general = failureOf(reply);
  if (isBeyondPermissions(general)) return general;
  if (NO_PERMISSION.test(message) || (reply.status === 404 && action === "push")) {
    const access = action === "push" ? "write" : "read";
    return unusable(
      repo,
      `the token may not ${action} (${message})`,
      `Give the token ${access} access to its contents`,
    );
  }
  if (reply.status === 404) {
    const cause = "the repository does not exist, or the token cannot see it";
    const { message, fix } = unusable(
      repo,
      cause,
      "Check the name, and that the token was granted this repository",
    );
    return new FleetgateError("no-repository", message, fix);
  }
  if (/archived/i.test(message)) return unusable(repo, message, "Unarchive it");
  if (reply.status >= 300 && reply.status < 400)
    return unusable(
      repo,
      "git is redirected to where the token is not sent",
      "Use the repository's present address",
    );
  return unusable(
    repo,
    `a rule of the server, or a proxy or sandbox before it, refuses to let git ${action} (${message})`,
    `Allow git to ${action} refs/fleetgate/* over HTTP from this host`,
    { refusedBy: reply.status === 200 ? "server-rule" : "proxy" },
  );
}

/** The cause and fix of a refused read. */
export const refusedRead = (repo: string, refusal: GitRefusal): FleetgateError =>
  explain(repo, refusal, "read");

/** The cause and fix of a refused push, with `readOnly` among its details if the token can read. */
export async function refusedPush(
  repo: string,
  refusal: GitRefusal,
  remote: Remote,
): Promise<FleetgateError> {
  let head: string | undefined;
  try {
    head = await remote.resolve("HEAD");
  } catch {
    return explain(repo, refusal, refusal.reply.status === 404 ? "read" : "push");
  }
  const error =
    head || refusal.reply.status === 403
      ? explain(repo, refusal, "push")
      : unusable(repo, `the repository is empty (${refusal.message})`, "Push a first commit to it");
  return withDetails(error, { readOnly: true });
}
