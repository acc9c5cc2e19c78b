// GitHub as one seed finds it, and the events by which the judges watch it.
import { EventEmitter } from "node:events";
import { createManualClock, createSandbox } from "../../lib/sandbox/mod.ts";
import { shaAfter } from "../../lib/sandbox/model/history.ts";
import { seeded } from "../support/random.js";
import { mixOf } from "./mix.js";
import { SECOND } from "./sizes.js";

export const READY = "ready-for-agent";
export const LOGINS = ["fleet", "fleet-two"];
export const CRITERION = "it works";
const HARD = ["crashes the agent", "always red", "never met"];

export const isOpen = ({ state }) => state === "open";
export const openPulls = (repo) => [...repo.items.values()].filter((item) => item.head && isOpen(item));

/** Every title, body and comment of the repositories. */
export const postsOf = ({ repos }) =>
  repos
    .flatMap((repo) => [...repo.items.values()])
    .flatMap(({ title, body, comments }) => [title, body, ...comments.map((comment) => comment.body)]);

function addRepo({ github, has }, name) {
  const upToDate = has("branches must be up to date");
  const mergeQueue = has("a merge queue");
  const approvals = Number(has("required approvals"));
  const rules = { upToDate, mergeQueue, approvals, checks: upToDate || mergeQueue ? ["test", "e2e"] : [] };
  const repo = github.addRepo(name, { rules, collaborators: { [LOGINS[1]]: "write" } });
  repo.delays.mergeableMs = 3 * SECOND;
  // A first commit of its own, so that no two repositories have a commit's id in common.
  repo.history.moveTip(
    "main",
    repo.history.commit({ parents: [shaAfter(name)], by: "maintainer", at: 0 }, {}),
  );
  return repo;
}

function addTickets({ repos, random, size, has }) {
  const tickets = [];
  for (let i = 0; i < size.tickets; i++) {
    // Most of them are in the first repository, so that its Gate fills.
    const repo = i % 4 === 3 ? repos.at(-1) : repos[0];
    const blockedBy = i > 0 && random.chance(0.2) ? [random.pick(tickets).issue] : [];
    const byStranger = has("strangers") && random.chance(size.odds);
    const issue = repo.addIssue({
      title: `Ticket ${i + 1}`,
      body: `- [ ] ${CRITERION}\n`,
      labels: [READY],
      blockedBy,
      ...(byStranger && { author: "stranger" }),
    });
    const hard = has("hard Tickets") && random.chance(size.odds / 2) ? random.pick(HARD) : undefined;
    tickets.push({ repo, issue, hard, name: `${repo.name}#${issue.number}` });
  }
  return tickets;
}

/** Creates the world of a seed. GitHub's limits are the sandbox's defaults, which are GitHub's own. */
export function createWorld(seed, size, { trace, faults = [] }) {
  const random = seeded(seed);
  const mix = new Set([...(size.mix ?? mixOf(random)), ...faults]);
  const has = (fault) => mix.has(fault);
  const clock = createManualClock();
  const start = clock.now();
  const lag = has("lagging reads") && { listingLagMs: random.pick([3, 20]) * SECOND, refLagMs: 800 };
  const events = new EventEmitter();

  const world = {
    size,
    random,
    clock,
    start,
    has,
    mix,
    github: createSandbox({ clock, ...lag }),
    on: events.on.bind(events),
    emit: events.emit.bind(events),
    /** How often each fault has really struck. */
    struck: {},
    /** How many things that were scheduled have yet to happen. */
    pending: 0,
    /** The commits whose checks fail. */
    red: new Set(),

    note: (text) => trace?.(`${((clock.now() - start) / SECOND).toFixed(1)} ${text}`),
    faulty: () => clock.now() < start + size.faultyMs,
    /** Whether `fault` is to strike this time. */
    rolls: (fault, odds = size.odds) => has(fault) && world.faulty() && random.chance(odds),
    strike(fault, text) {
      world.struck[fault] = (world.struck[fault] ?? 0) + 1;
      if (text) world.note(text);
    },
    later(ms, act) {
      world.pending++;
      clock
        .sleep(ms)
        .then(act)
        .finally(() => world.pending--);
    },
    ticketAt: (repo, number) => byIssue.get(repo.items.get(number)),
    ticketOf: (pull) => byIssue.get(pull.closes[0]),
  };

  const names = has("two repositories") ? ["acme/shop", "acme/web"] : ["acme/shop"];
  world.repos = names.map((name) => addRepo(world, name));
  /** The names that hosts start with. After a rename, one is out of date for a while. */
  world.configured = names;
  world.tickets = addTickets(world);
  world.vague = world.repos[0].addIssue({ title: "Vague", body: "Make it nice.", labels: [READY] });
  const byIssue = new Map(world.tickets.map((ticket) => [ticket.issue, ticket]));

  for (const repo of world.repos) {
    repo.onPush = (push) => world.emit("push", { ...push, repo });
    repo.onMerge = (pull) => world.emit("merge", pull);
  }
  return world;
}
