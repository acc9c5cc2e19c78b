import { systemClock } from "../adapters/system-clock.ts";
import type { Clock } from "../shell/ports/clock.ts";
import { type AppAccount, addApp } from "./model/apps.ts";
import { type RepoSeed, seedFork, seedRepo } from "./model/seed.ts";
import { renameRepo } from "./model/settings.ts";
import { createWorld, FLEET, fullLogin, issueToken, userNamed } from "./model/world.ts";
import { type SandboxRepo, withActions } from "./sandbox-repo.ts";
import { HOURLY_LIMIT } from "./transport/budgets.ts";
import type { ContentLimits } from "./transport/content-limits.ts";
import type { LoggedRequest } from "./transport/exchange.ts";
import { createFaults, type Injection } from "./transport/faults.ts";
import { asFetch } from "./transport/fetch.ts";
import { type Listener, listen } from "./transport/listen.ts";
import { withLogHost } from "./transport/log-host.ts";
import { createPipeline, type Latency } from "./transport/pipeline.ts";

/** What kind of GitHub to stand in for. */
export interface SandboxOptions {
  /** The default is the system's. */
  clock?: Clock;
  /** How long replies take on the Clock. The default is no time. */
  latency?: Latency;
  /** False for a server too old to have issue dependencies. */
  dependencies?: boolean;
  /** Filtered listings choose issues by their state and labels of this long ago, and omit newer runs. Direct reads never lag. */
  listingLagMs?: number;
  /** Reads of a ref show its value of this long ago. A push compares against the true one. */
  refLagMs?: number;
  /** A query that resolves more connections than this answers 502. */
  timeoutConnections?: number;
  /** How much content each user may create. The default is GitHub's 80 a minute and 500 an hour. */
  contentLimits?: ContentLimits | false;
  /** How many REST requests, and how many GraphQL points, each user has an hour. The default is GitHub's 5,000. */
  hourlyLimit?: number | false;
}

/** A user and a token of theirs. A bot's login ends in `[bot]`. */
export interface Account {
  readonly login: string;
  readonly token: string;
}

/** A stand-in GitHub. */
export interface Sandbox {
  /** A token of `fleet`, by default an admin of every repository. */
  readonly token: string;
  /** Answers for any host: REST at `/` and `/api/v3`, GraphQL at `/graphql` and `/api/graphql`, git at `/OWNER/REPO.git`. */
  readonly fetch: typeof fetch;
  /** Every request, in order of arrival. */
  readonly requests: LoggedRequest[];
  /** The most requests that were ever unanswered at once. */
  readonly maxInFlight: number;
  /** Adds a user, who is a stranger wherever `collaborators` does not name them. */
  addUser(login: string, options?: { bot?: boolean }): Account;
  /** Issues another token of the same user. After `lifeMs` on the Clock, it is answered with a 401. */
  addToken(login: string, options?: { lifeMs?: number }): string;
  /** From now on the token is answered with a 401. */
  revokeToken(token: string): void;
  /** Adds a GitHub App, whose installation tokens last an hour. */
  addApp(slug: string): AppAccount;
  addRepo(nameWithOwner: string, seed?: RepoSeed): SandboxRepo;
  /** Adds a fork of `parent`. Only its owner may push to it, unless `collaborators` names others. */
  addFork(parent: SandboxRepo, nameWithOwner: string, seed?: RepoSeed): SandboxRepo;
  /**
   * Renames a repository, or moves it to another owner. Until the old name is taken again, GraphQL answers
   * under it with the new `nameWithOwner`, and REST redirects: reads with a 301 and writes with a 307.
   */
  renameRepo(from: string, to: string): void;
  /** Makes requests go wrong. Returns a function that removes the fault. */
  inject(injection: Injection): () => void;
  /** Serves HTTP on a free loopback port, also as a proxy that forwards nothing. */
  listen(): Promise<Listener>;
}

/**
 * Creates a stand-in GitHub, in memory.
 *
 * @example
 * const github = createSandbox();
 * github.addRepo("acme/shop").addIssue({ title: "Add a basket" });
 * const headers = { authorization: `token ${github.token}` };
 * await github.fetch("https://api.github.com/repos/acme/shop/issues/1", { headers });
 */
export function createSandbox(options: SandboxOptions = {}): Sandbox {
  const { clock = systemClock, latency = {}, dependencies = true, listingLagMs = 0, refLagMs = 0 } = options;
  const {
    timeoutConnections = Number.POSITIVE_INFINITY,
    contentLimits = {},
    hourlyLimit = HOURLY_LIMIT,
  } = options;
  const world = createWorld(clock, { listingLagMs, refLagMs });
  const faults = createFaults();
  const pipeline = createPipeline({ world, dependencies, timeoutConnections }, faults, latency, {
    contentLimits,
    hourlyLimit,
  });
  const handle = withLogHost(world, pipeline.handle);
  const addToken: Sandbox["addToken"] = (login, { lifeMs } = {}) =>
    issueToken(world, userNamed(world, login), lifeMs);

  return {
    token: addToken(FLEET),
    fetch: asFetch(handle),
    requests: pipeline.requests,
    get maxInFlight() {
      return pipeline.maxInFlight;
    },
    addUser(login, { bot = false } = {}) {
      const user = userNamed(world, login);
      if (bot) user.type = "Bot";
      return { login: fullLogin(user), token: addToken(login) };
    },
    addToken,
    revokeToken(token) {
      const issued = world.tokens.get(token);
      if (issued) issued.expiresAt = clock.now();
    },
    addApp: (slug) => addApp(world, slug),
    addRepo: (nameWithOwner, seed = {}) => withActions(world, seedRepo(world, nameWithOwner, seed)),
    addFork: (parent, nameWithOwner, seed = {}) =>
      withActions(world, seedFork(world, parent, nameWithOwner, seed)),
    renameRepo: (from, to) => renameRepo(world, from, to),
    inject: faults.inject,
    listen: () => listen(handle),
  };
}
