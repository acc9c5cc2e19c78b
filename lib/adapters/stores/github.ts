import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { sameName } from "../../core/names.ts";
import { countWrite } from "../../core/pace/ledger.ts";
import type { Call, Context } from "../../shell/context.ts";
import type { Store } from "../../shell/ports/store.ts";
import { randomId } from "../../shell/runtime.ts";
import { isBeyondPermissions } from "../github/failures.ts";
import type { Transport } from "../github/transport.ts";

const NO_COMMIT = "0".repeat(40);
/** A value travels as a commit's message, which saves writing a tree for each. */
const MAX_BYTES = 60_000;
/** A new value shows within this long. */
const LAG_MS = 1000;
/** How many swaps may fail while the ref stands still, before GitHub rather than a rival is the cause. */
const FUTILE_SWAPS = 6;
const LONGEST_FIRST_BACKOFF_MS = 12_000;
const CONTENDED_MS = 60_000;
const REMEMBERED = 64;

const SWAP = `mutation Swap($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }`;

/** What the store needs of the fleet. Its writes count toward the hour, but wait only for a stop. */
type Needs = Pick<Context, "clock" | "random" | "brake" | "pacer" | "platform" | keyof Call>;

/** A Store for every host, with no server: each key is a hidden ref of `repo`, swapped by `updateRefs`. */
export function createGitHubStore(context: Needs, transport: Transport, repo: string): Store {
  const refOf = (key: string) => `fleetgate/${key.toLowerCase().replace(/[^a-z\d_-]/g, "_")}`;
  /** Values by commit, which never change. */
  const values = new Map<string, string>();
  /** For each ref, what this store swapped in for what, so that a read that lags cannot take it back. */
  const successors = new Map<string, string>();
  let tree: string | undefined;
  let futile = { version: "", swaps: 0 };
  let swapMs = 0;
  let swappedAt = 0;
  let lostAt = Number.NEGATIVE_INFINITY;
  const contended = () => context.clock.now() - lostAt < CONTENDED_MS;

  function remember(map: Map<string, string>, key: string, value: string): void {
    map.set(key, value);
    if (map.size > REMEMBERED) map.delete(map.keys().next().value as string);
  }

  const unusable = (why: string) =>
    new FleetgateError(
      "store-unavailable",
      `Leases cannot be kept in ${repo}: ${why}`,
      'Give the token write access to its contents, or set "store" to "github:OWNER/REPO" (one that you can push to), "file" (one host) or a redis:// URL.',
    );

  async function explained<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      throw isFleetgateError(error, "no-permission", "no-repository", "github-refused") &&
        !isBeyondPermissions(error)
        ? unusable(error.message)
        : error;
    }
  }

  async function leaseWrite<T>(send: () => Promise<T>): Promise<T> {
    const ledger = await context.pacer.ledger(context);
    if (await context.brake.wait(context))
      throw new FleetgateError("rate-limited", "A stop has intervened", "Decide again.");
    await ledger.update((state, now) => [countWrite(state, now), null]);
    return send();
  }
  const create = async (kind: string, body: object) =>
    (await leaseWrite(() => transport.write<{ sha: string }>("POST", `/repos/${repo}/git/${kind}`, body)))
      .sha;

  async function head(ref: string): Promise<string | undefined> {
    const found = await transport
      .poll<{ object: { sha: string } }>(context, `/repos/${repo}/git/ref/${ref}`)
      .catch((error) => {
        // 409 is a repository with no commits yet.
        if (!isFleetgateError(error, "github-refused") || ![404, 409].includes(Number(error.details.status)))
          throw error;
      });
    if (context.clock.now() - swappedAt > 5 * LAG_MS) successors.clear();
    let version = found?.object.sha;
    for (let next = successors.get(`${ref} ${version}`); next; next = successors.get(`${ref} ${version}`))
      version = next;
    return version;
  }

  async function read(ref: string) {
    const version = await head(ref);
    // A repository that is not there answers as one with no leases does. The fleet's own is read anyway.
    if (!version && !sameName(repo, context.repo())) await context.platform.repository(context, repo);
    let value = version && values.get(version);
    if (version && value === undefined) {
      const commit = await transport.get<{ message: string; tree: { sha: string } }>(
        context,
        `/repos/${repo}/git/commits/${version}`,
      );
      value = commit.message.slice(commit.message.indexOf("\n\n") + 2).trimEnd();
      tree = commit.tree.sha;
      remember(values, version, value);
    }
    return { value, version, now: transport.now() };
  }

  async function swap(ref: string, version: string | undefined, value: string): Promise<string | undefined> {
    if (new TextEncoder().encode(value).length > MAX_BYTES)
      throw unusable(`they have outgrown ${MAX_BYTES} bytes`);
    const { node: repositoryId } = await context.platform.repository(context, repo);
    // The ref seems not to have moved since a swap failed, but that may be only the lag.
    if (futile.version === `${ref} ${version}`) {
      await context.clock.sleep(lostAt + LAG_MS - context.clock.now());
      if ((await head(ref)) !== version) return undefined;
    }
    const started = context.clock.now();
    try {
      // GitHub fails on the empty tree.
      tree ??= await create("trees", {
        tree: [
          {
            path: "README",
            mode: "100644",
            type: "blob",
            content: "Leases of fleetgate. The record is the commit's message.\n",
          },
        ],
      });
      const afterOid = await create("commits", {
        message: `fleetgate ${randomId(context, 12)}\n\n${value}`,
        tree,
        parents: [],
      });
      remember(values, afterOid, value);
      // Where there are rivals, a read is a cheaper way to lose than a write.
      if (contended() && (await head(ref)) !== version) return undefined;
      const refUpdates = [{ name: `refs/${ref}`, beforeOid: version ?? NO_COMMIT, afterOid, force: true }];
      await leaseWrite(() =>
        transport.mutate({ query: SWAP, variables: { input: { repositoryId, refUpdates } } }),
      );
      remember(successors, `${ref} ${version}`, afterOid);
      swappedAt = context.clock.now();
      return afterOid;
    } catch (error) {
      // After a stop the value is out of date, and must be decided afresh.
      if (isFleetgateError(error, "rate-limited")) return undefined;
      // A lost swap looks exactly like a fault of the server. That is undocumented, so a refusal may be one too.
      const refusedSwap = isFleetgateError(error, "github-refused") && error.details.status === 200;
      if (!refusedSwap && !isFleetgateError(error, "github-failed")) throw error;
      lostAt = context.clock.now();
      futile = {
        version: `${ref} ${version}`,
        swaps: futile.version === `${ref} ${version}` ? futile.swaps + 1 : 1,
      };
      if (futile.swaps % FUTILE_SWAPS === 0) throw error;
      return undefined;
    } finally {
      swapMs = context.clock.now() - started;
    }
  }

  return {
    reach: "fleet",
    lagMs: LAG_MS,
    capacity: MAX_BYTES,
    // Rivals need to be spread over several times the length of one swap.
    get backoffMs() {
      return Math.min(Math.max(16 * swapMs, 100), LONGEST_FIRST_BACKOFF_MS);
    },
    locate: (key) => `refs/${refOf(key)} of ${repo}`,
    read: (key) => explained(read(refOf(key))),
    swap: (key, version, value) => explained(swap(refOf(key), version, value)),
  };
}
