import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { idOf } from "../../lib/adapters/git/wire.ts";
import { commitValue, valueOfCommit } from "../../lib/adapters/stores/value-commit.ts";
import { createManualClock, createSandbox } from "../../lib/sandbox/mod.ts";
import { createFleet } from "../../mod.ts";

export const REPO = "acme/shop";
export const HOUR = 3_600_000;
export const READY = "ready-for-agent";

const root = mkdtempSync(join(tmpdir(), "fleetgate-test-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new empty folder, outside any checkout. */
export const scratch = () => mkdtempSync(join(root, "dir-"));

const driven = (methods, clock) =>
  Object.fromEntries(
    Object.entries(methods).map(([name, method]) => [
      name,
      typeof method === "function" ? (...args) => clock.run(method(...args)) : driven(method, clock),
    ]),
  );

/** What the GitHub store holds for `key` in a sandbox's repository. */
export function storedValue(repo, key) {
  const id = repo.refs.get(`refs/fleetgate/${key}`);
  return id && valueOfCommit(id, repo.objects);
}

/** Makes the GitHub store hold `value` for `key`, as if someone had pushed it. */
export function storeValue(repo, key, value) {
  const { id, objects } = commitValue(value, "planted", 0);
  for (const object of objects) repo.objects.set(idOf(object), object);
  repo.refs.set(`refs/fleetgate/${key}`, id);
}

/** A sandbox on a manual clock, with one repository. Each `fleet()` is a worker on a host of its own. */
export function createWorld({ clock = createManualClock(), ...sandbox } = {}) {
  const github = createSandbox({ clock, ...sandbox });
  const repo = github.addRepo(REPO);
  const events = [];
  const options = (given = {}) => ({
    repo: REPO,
    token: github.token,
    fetch: github.fetch,
    clock,
    cwd: root,
    onEvent: (event) => events.push(event),
    ...given,
    // With no state folder of its own, a test would share the developer's.
    env: { FLEETGATE_STATE_DIR: scratch(), ...given.env },
  });
  return {
    clock,
    github,
    repo,
    events,
    options,
    run: clock.run,
    fleet: (given) => createFleet(options(given)),
    /** A fleet whose every call runs the clock until it is answered. */
    worker: (given) => driven(createFleet(options(given)), clock),
    /** What an issue shows of its Claim. */
    shown: (number) => [
      ...repo.issue(number).labels,
      ...repo.issue(number).assignees.map((login) => `@${login}`),
    ],
    /** The board, as the GitHub store holds it. */
    board: () => JSON.parse(storedValue(repo, "board") ?? '{"state":{"entries":[]}}').state,
    ticket: (seed) =>
      repo.addIssue({ title: "A Ticket", body: "- [ ] it works\n", labels: [READY], ...seed }),
    /** All that asked for a change: writes to the API, and pushes to the store, which have `lease`. */
    writes: () => github.requests.filter((request) => isWrite(request) || isPush(request)),
    /** The variables of a host that several workers share. */
    sharedHost: () => ({ env: { FLEETGATE_STATE_DIR: scratch() } }),
  };
}

/**
 * Options for a worker that dies just `before` or `after` the first request that `when` matches:
 * from then on its requests and sleeps never end. `died` resolves at that moment.
 * To `when`, a push is a `write` too, since a worker may die on either side of it.
 */
export function mortal({ github, clock }, moment, when) {
  let dead = false;
  let die;
  const died = new Promise((resolve) => {
    die = () => {
      dead = true;
      resolve("died");
    };
  });
  const unlessDead = async (act) => {
    const result = dead ? undefined : act();
    await Promise.allSettled([result]);
    return dead ? new Promise(() => {}) : result;
  };
  const fetch = (url, init) =>
    unlessDead(async () => {
      const git = { "git-receive-pack": "push", "git-upload-pack": "read" }[url.split("/").at(-1)];
      const query = !git && init.body ? JSON.parse(init.body).query : undefined;
      const sent = query ? query.startsWith("mutation") : init.method !== "GET";
      const fatal = when({ url, write: git ? git === "push" : sent, query, git });
      const response = fatal && moment === "before" ? undefined : await github.fetch(url, init);
      if (fatal) die();
      return response;
    });
  return {
    died,
    fetch,
    clock: { now: clock.now, sleep: (ms, signal) => unlessDead(() => clock.sleep(ms, signal)) },
  };
}

/** Matches the `n`th request, from 0, that `test` accepts. */
export function nth(n, test = () => true) {
  let seen = 0;
  return (request) => test(request) && seen++ === n;
}

export const isWrite = ({ write }) => write;
export const isPush = ({ git }) => git === "push";
export const gaps = (requests) => requests.slice(1).map(({ at }, i) => at - requests[i].at);
export const creates = (n, more) => times(n, (i) => ({ op: "issue_create", title: `Issue ${i}`, ...more }));
export const numbers = (items) => items.map(({ number }) => number);
export const reasons = ({ skipped }) =>
  Object.fromEntries(skipped.map(({ number, reason }) => [number, reason]));
export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));

/** The Platform of a connection, with the connection's own call filled in. */
export const platformOf = (context) =>
  Object.fromEntries(
    Object.entries(context.platform).map(([name, method]) => [name, method.bind(null, context)]),
  );
