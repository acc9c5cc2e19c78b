import fs from "node:fs";
import { join, sep } from "node:path";
import { type Host, outputOf } from "../host/environment.ts";
import { stateFolder } from "../setup.ts";

/** The folder under which Runs keep their worktrees. */
export const worktreesFolder = (host: Host): string => join(stateFolder(host), "worktrees");

/**
 * The branch that the agent of `claim` has pushed from its Job's worktree, if that is one of its own making.
 * Anywhere else the branch in use may be a person's, and says nothing about the Claim.
 */
export function agentBranch(host: Host, claim: string | undefined): string | undefined {
  const { FLEETGATE_CLAIM: own, FLEETGATE_BRANCH: given, FLEETGATE_BASE: base } = host.env;
  const root = worktreesFolder(host);
  if (claim === undefined || claim !== own || !fs.existsSync(root)) return undefined;
  if (!fs.realpathSync(host.cwd).startsWith(fs.realpathSync(root) + sep)) return undefined;

  const branch = outputOf(host, "git", "branch", "--show-current").trim();
  if (!branch || branch === given || branch === base) return undefined;
  // It may have pushed its branch under the Claim's name.
  const pushedAsGiven = outputOf(host, "git", "for-each-ref", "--points-at=HEAD", `refs/remotes/*/${given}`);
  return pushedAsGiven ? undefined : branch;
}
