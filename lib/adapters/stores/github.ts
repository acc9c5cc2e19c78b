import { isFleetgateError } from "../../core/errors.ts";
import type { Snapshot, Store } from "../../shell/ports/store.ts";
import { type Runtime, randomId } from "../../shell/runtime.ts";
import { createRemote, GitRefusal, gitUrlOf, type RemoteOptions } from "../git/remote.ts";
import { outage } from "../github/failures.ts";
import { refusedPush, refusedRead, unusable } from "./github-refusals.ts";
import { commitValue, valueOfCommit } from "./value-commit.ts";

/** Room for 2,000 Claims, each with a reason of 4,000 characters in any script. */
const CAPACITY = 32_000_000;
/** What a reply may hold besides the value: the commit, its tree, and the framing. */
const OVERHEAD = 1_000_000;
/** A new value shows within this long. */
export const LAG_MS = 1000;
/** How long a swap of this store's overrules a read that shows what it replaced. */
const TRUSTED_MS = 5 * LAG_MS;
/** The pauses between the tries of a read. They are short, as a lease may be running out. */
const READ_PAUSES_MS = [250, 500, 1000];
/** How many swaps may fail while the ref stands still, before GitHub rather than a rival is the cause. */
const FUTILE_SWAPS = 6;
/** The backoff, in lengths of a swap: the least, the most, and how it grows with a loss and shrinks with a win. */
const SPREAD = { least: 3, most: 8, step: 2 };
const BACKOFF_MS = { least: 100, most: 30_000 };

/** What a GitHub store is made from. */
export interface GitHubStoreOptions
  extends Pick<Runtime, "clock" | "random">,
    Pick<RemoteOptions, "fetch" | "tokens" | "secrets"> {
  readonly apiUrl: string;
  readonly repo: string;
}

/** What a store remembers of one ref. */
interface Ref {
  readonly name: string;
  readonly read: () => Promise<Snapshot>;
  /** The commit last seen, whose value never changes. */
  known?: { readonly version: string; readonly value: string };
  /** What this store lately swapped in for what, oldest first. */
  won: { readonly from: string | undefined; readonly to: string; readonly at: number }[];
  /** The swaps in a row that did not win, all from one version. */
  failed?: { readonly from: string | undefined; readonly swaps: number; readonly at: number };
}

/** Runs `work` once at a time. Callers share the next run to start, so none gets an answer older than its call. */
function shareNextRun<T>(work: () => Promise<T>): () => Promise<T> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    next ??= running.then(() => {
      next = undefined;
      const result = work();
      running = result.catch(() => {});
      return result;
    });
    return next;
  };
}

/**
 * A Store for every host, with no server. Each key is a hidden ref of `repo`, and its version is the ref's commit.
 * A swap is one git push, which names the commit that it replaces. Nothing here uses the API, or waits for its limits.
 */
export function createGitHubStore(options: GitHubStoreOptions): Store {
  const { apiUrl, repo, clock } = options;
  const remote = createRemote({ ...options, url: gitUrlOf(apiUrl, repo), maxBytes: CAPACITY + OVERHEAD });
  const refs = new Map<string, Ref>();
  let swapMs = 0;
  let spread = SPREAD.least;

  function refOf(key: string): Ref {
    const name = `refs/fleetgate/${key.toLowerCase().replace(/[^a-z\d_-]/g, "_")}`;
    const ref: Ref = refs.get(name) ?? { name, won: [], read: shareNextRun(() => read(ref)) };
    refs.set(name, ref);
    return ref;
  }

  /** The ref's commit. A read that lags cannot take back a swap of this store's. */
  async function resolve(ref: Ref): Promise<string | undefined> {
    const askedAt = clock.now();
    const shown = await remote.resolve(ref.name);
    ref.won = ref.won.filter(({ at }) => askedAt - at <= TRUSTED_MS);
    return ref.won.reduce((version, { from, to }) => (version === from ? to : version), shown);
  }

  async function readOnce(ref: Ref): Promise<Snapshot> {
    const askedAt = clock.now();
    let version = await resolve(ref);
    // The ref seems not to have moved since a swap failed, but that may be only the lag.
    if (ref.failed && ref.failed.from === version && askedAt < ref.failed.at + LAG_MS) {
      await clock.sleep(ref.failed.at + LAG_MS - clock.now());
      version = await resolve(ref);
    }
    if (version === undefined) return { value: undefined, version, now: remote.now() };
    if (ref.known?.version !== version)
      ref.known = { version, value: valueOfCommit(version, await remote.fetch(version)) };
    return { ...ref.known, now: remote.now() };
  }

  async function read(ref: Ref): Promise<Snapshot> {
    for (let failures = 0; ; failures++) {
      try {
        return await readOnce(ref);
      } catch (error) {
        if (error instanceof GitRefusal) throw refusedRead(repo, error);
        const pauseMs = READ_PAUSES_MS[failures];
        if (!isFleetgateError(error, "github-failed") || pauseMs === undefined) throw error;
        await clock.sleep(pauseMs);
      }
    }
  }

  /** Notes a swap that did not win. Throws `fault` if so many have not that no rival can be the cause. */
  function noteFailure(ref: Ref, from: string | undefined, fault: Error): undefined {
    const swaps = ref.failed && ref.failed.from === from ? ref.failed.swaps + 1 : 1;
    ref.failed = { from, swaps, at: clock.now() };
    if (swaps % FUTILE_SWAPS === 0) throw fault;
  }

  async function swap(ref: Ref, from: string | undefined, value: string): Promise<string | undefined> {
    if (new TextEncoder().encode(value).length > CAPACITY)
      throw unusable(repo, `they have outgrown ${CAPACITY} bytes`, "End some Claims");
    const { id, objects } = commitValue(value, randomId(options, 12), remote.now());
    const sentAt = clock.now();
    let won: boolean;
    try {
      won = await remote.push(ref.name, from, id, objects);
    } catch (error) {
      if (error instanceof GitRefusal) throw await refusedPush(repo, error, remote);
      if (!isFleetgateError(error, "github-failed")) throw error;
      return noteFailure(ref, from, error);
    }
    swapMs = clock.now() - sentAt;
    spread = won ? Math.max(spread / SPREAD.step, SPREAD.least) : Math.min(spread * SPREAD.step, SPREAD.most);
    if (!won)
      return noteFailure(
        ref,
        from,
        outage(`it will not move ${ref.name} of ${repo}, though nobody else has`),
      );
    ref.known = { version: id, value };
    ref.won.push({ from, to: id, at: clock.now() });
    ref.failed = undefined;
    return id;
  }

  return {
    reach: "fleet",
    lagMs: LAG_MS,
    capacity: CAPACITY,
    // Only one of the swaps that overlap can win, so rivals must spread out by as many swaps as they number.
    get backoffMs() {
      return Math.min(Math.max(spread * swapMs, BACKOFF_MS.least), BACKOFF_MS.most);
    },
    locate: (key) => `${refOf(key).name} of ${repo}`,
    read: (key) => refOf(key).read(),
    swap: (key, version, value) => swap(refOf(key), version, value),
  };
}
