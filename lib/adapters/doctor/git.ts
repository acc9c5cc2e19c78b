import type { PushRefusal } from "../../shell/doctor/github.ts";
import type { TrialGit } from "../../shell/doctor/trial-git.ts";
import { randomId } from "../../shell/runtime.ts";
import type { Connection } from "../connect.ts";
import { createRemote, GitRefusal, gitUrlOf } from "../git/remote.ts";
import { failureOf, isBeyondPermissions, outage } from "../github/failures.ts";
import { LAG_MS } from "../stores/github.ts";
import { refusedPush } from "../stores/github-refusals.ts";
import { commitValue, valueOfCommit } from "../stores/value-commit.ts";

/** Room for the list of refs of a very large repository. */
const MAX_BYTES = 64_000_000;

const remoteOf = (connection: Connection, repo: string) =>
  createRemote({ ...connection, url: gitUrlOf(connection.apiUrl, repo), maxBytes: MAX_BYTES });

/** Asks git's server whether it would take a push. */
export const pushRefusalOf =
  (connection: Connection): PushRefusal =>
  async (repo) => {
    try {
      await remoteOf(connection, repo).askToPush();
      return undefined;
    } catch (error) {
      if (!(error instanceof GitRefusal)) throw error;
      const general = failureOf(error.reply);
      if (isBeyondPermissions(general)) throw general;
      return error.message;
    }
  };

/** The call's repository as a {@link TrialGit}. */
export function trialGitOf(connection: Connection): TrialGit {
  const repo = connection.repo();
  const remote = remoteOf(connection, repo);
  const commit = (value: string, parent?: string) =>
    commitValue(value, randomId(connection, 12), remote.now(), parent);

  async function push(ref: string, from: string | undefined, { id, objects }: ReturnType<typeof commit>) {
    try {
      return (await remote.push(ref, from, id, objects)) ? id : undefined;
    } catch (error) {
      throw error instanceof GitRefusal ? await refusedPush(repo, error, remote) : error;
    }
  }

  async function createBranch(ref: string, parent?: string): Promise<string> {
    const id = await push(ref, undefined, commit(JSON.stringify(ref), parent));
    if (!id) throw outage(`it will not create ${ref}`);
    return id;
  }

  return {
    lagMs: LAG_MS,
    swap: (ref, from, value) => push(ref, from, commit(value)),
    async read(ref) {
      const id = await remote.resolve(ref);
      return id && valueOfCommit(id, await remote.fetch(id));
    },
    async pushBranches(base, head) {
      const id = await createBranch(base);
      await createBranch(head, id);
      return id;
    },
  };
}
