import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { createMemoryStore } from "../../mod.ts";
import { DEFAULT_RULES, violations } from "../support/pace-rules.js";
import { randomGraph, seeded } from "../support/random.js";
import { createWorld, HOUR, READY, scratch, times } from "../support/world.js";
import { fleetgateFleet } from "./fleets.js";
import { createProcess } from "./processes.js";

const MINUTE = 60_000;
/** How long a stop may take to reach every host, and the writes that had already left to arrive. */
const STOP_SPREADS_MS = 5000;

/** The fleet of most seeds. Faults fall in the first `faultyMs`; `troubles` is how many of each kind there are. */
export const SMALL = {
  tickets: 6,
  hosts: 3,
  cap: 3,
  faultyMs: 12 * MINUTE,
  troubles: 2,
  deadlineMs: 4 * HOUR,
  rules: DEFAULT_RULES,
};

/** 20 Runs of 10 Jobs. Its pace is faster than GitHub allows one identity, or it would take a day. */
export const LARGE = {
  ...SMALL,
  ...{
    tickets: 2000,
    hosts: 20,
    jobs: 10,
    cap: 200,
    faultyMs: 30 * MINUTE,
    troubles: 20,
    deadlineMs: 12 * HOUR,
    shared: true,
  },
  rules: { gap: 50, batchGap: 200, batchThreshold: 5, hourly: 20_000 },
  workMs: 10 * MINUTE,
};

/**
 * Plays one fleet's life, in which `seed` decides every delay and fault, and judges it from GitHub's side.
 * Returns what went wrong as `[promise, detail]`, and a digest of every request.
 */
export async function simulate(seed, { size = SMALL, createFleet = fleetgateFleet, trace } = {}) {
  const random = seeded(seed);
  // So small a fleet would never reach the usual hourly limit.
  const rules = size === SMALL && seed % 10 === 9 ? { ...size.rules, hourly: 30 } : size.rules;
  const lag = { listingLagMs: random.pick([0, 3000, 20_000]), refLagMs: random.pick([0, 800]) };
  const { github, repo, clock, ticket } = createWorld({
    ...lag,
    ...(size.shared && { contentLimits: false, hourlyLimit: false }),
  });
  const start = clock.now();
  const faulty = () => clock.now() < start + size.faultyMs;
  const broken = [];
  const breach = (promise, detail) =>
    broken.push([promise, `${detail}, at ${(clock.now() - start) / 1000} s`]);
  const note = (text) => trace?.(`${((clock.now() - start) / 1000).toFixed(1)} ${text}`);

  const graph = randomGraph(random, size.tickets);
  const tickets = graph.map((blockedBy, i) =>
    ticket({ title: `Ticket ${i + 1}`, body: "- [ ] it works\n", blockedBy }),
  );
  const vague = ticket({ title: "Vague", body: "Make it nice." });
  const pulls = () => [...repo.items.values()].filter(({ head, state }) => head && state === "open");

  // What GitHub sees.
  const digest = createHash("sha256");
  const writes = [];
  const stats = { requests: 0, points: 0, claims: 0 };
  function arrivals(host, requests) {
    for (const { at, method, path, operation, body, write, lease, content, points, status } of requests) {
      digest.update(`${at} ${host.name} ${method} ${path} ${JSON.stringify(body)}`);
      if (write || lease)
        note(
          `${host.name} ${operation ?? `${method} ${path}`} ${status} ${JSON.stringify(body?.variables ?? body?.message ?? body?.title)}`,
        );
      stats.requests++;
      stats.points += operation ? points : 0;
      if (write) writes.push({ at, path, content, ledger: host.ledger });
      if (write && path.endsWith("/pulls") && pulls().length > size.cap)
        breach("cap", `${pulls().length} are open`);
    }
  }

  /** A stop binds the whole fleet, unless the process that was told had no chance to pass it on. */
  const stops = [];
  async function limited(process, until) {
    const { gitFaults } = process;
    const toldAt = clock.now();
    note(`${process.host.name} is told to stop until ${(until - start) / 1000}`);
    await clock.sleep(STOP_SPREADS_MS);
    const hindered = process.dead || process.pausedUntil > toldAt || process.gitFaults > gitFaults;
    if (!hindered) stops.push({ from: clock.now(), until });
  }

  // The agents. Only a pause or a person excuses two at one Ticket, as either may cost the first its Claim.
  const atWork = new Set();
  const touched = new Map();
  async function work(process, number, signal) {
    const excuses = () => `${process.pauses} ${touched.get(number)}`;
    const job = {
      process,
      number,
      excuses,
      before: excuses(),
      wasPaused: process.pausedUntil > clock.now() - MINUTE,
    };
    stats.claims++;
    note(`${process.host.name} starts #${number}`);
    const rival = [...atWork].find(
      (other) => other.number === number && !other.process.dead && other.excuses() === other.before,
    );
    if (rival && !job.wasPaused && !rival.wasPaused)
      breach("one holder", `#${number} on ${process.host.name} and ${rival.process.host.name}`);
    if (graph[number - 1]?.some((blocker) => repo.issue(blocker).state === "open") ?? true)
      breach("blockers first", `#${number}`);
    atWork.add(job);
    await process.clock.sleep((size.workMs ?? MINUTE) * (0.5 + process.random() * 2), signal).catch(() => {});
    atWork.delete(job);
    return !signal?.aborted && !(faulty() && process.random.chance(0.15));
  }

  // The hosts: all on one store, as with Redis, or each with its own ledger beside the GitHub store.
  const store = (size.shared ?? random.chance(0.4)) ? createMemoryStore(clock) : undefined;
  const { gap, batchGap, ...counts } = rules;
  const settings = {
    pace: { ...counts, gap: `${gap}ms`, batchGap: `${batchGap}ms` },
    claims: { ttl: size.shared ? "15m" : "6m", coolDown: "1m", attempts: 2, settle: "10s" },
    gate: { cap: size.cap },
  };
  const fleet = createFleet({ settings, work });
  const hosts = times(size.hosts, (i) => ({
    name: `host${i}`,
    ledger: store ? "shared" : `host${i}`,
    skew: random.pick([0, HOUR, -HOUR, 1234]),
    jobs: size.jobs ?? 1 + random.below(2),
    program: size.jobs ? "run" : random.pick(["run", "loop"]),
    options: { token: github.addToken("fleet"), store, env: store ? {} : { FLEETGATE_STATE_DIR: scratch() } },
  }));

  const processes = [];
  function launch(host, program, restart) {
    const process = Object.assign(createProcess({ github, clock, random, faulty, arrivals, limited }, host), {
      restart,
    });
    processes.push(process);
    program(process).then(
      () => processes.splice(processes.indexOf(process), 1),
      (error) => breach("no crash", error.stack),
    );
  }
  const boot = (host) => launch(host, fleet[host.program], () => boot(host));
  hosts.forEach(boot);

  // The troubles.
  let pending = 0;
  const later = (ms, act) => {
    pending++;
    clock
      .sleep(ms)
      .then(act)
      .finally(() => pending--);
  };
  const trouble = (act) => times(size.troubles, (i) => later(random() * size.faultyMs, () => act(i)));
  const touch = ({ number }, what) => touched.set(number, clock.now()) && note(`a person ${what} #${number}`);
  const texts = [];
  let unsent = size.troubles;

  trouble((i) => {
    const actions = times(random.pick([1, 2, 5]), (k) => ({
      ...(k % 2 ? { op: "comment", issue: vague.number } : { op: "issue_create", title: "Note" }),
      body: `note ${i}.${k};`,
    }));
    texts.push(...actions.map(({ body }) => body));
    // A sender that crashes is started again on any host.
    const send = () =>
      launch(
        random.pick(hosts),
        (process) => fleet.send(process, { requestId: `note-${i}`, actions }).then(() => unsent--),
        send,
      );
    send();
  });
  for (const _ of [1, 2]) {
    trouble(() => {
      const [victim] = processes.splice(random.below(processes.length), 1);
      if (!victim) return;
      note(`${victim.host.name} crashes`);
      victim.dead = true;
      later(2000 + random() * MINUTE, victim.restart);
    });
  }
  trouble(() => {
    const victim = random.pick(processes);
    if (!victim) return;
    Object.assign(victim, { pausedUntil: clock.now() + random() * 10 * MINUTE, pauses: victim.pauses + 1 });
    note(`${victim.host.name} is paused until ${(victim.pausedUntil - start) / 1000}`);
  });
  trouble((i) => {
    const issue = random.pick(tickets);
    texts.push(`edit ${i};`);
    repo.editBody(issue.number, `${issue.body}\nedit ${i};\n`);
  });
  trouble(() => {
    const issue = random.pick(tickets);
    if (random.chance(0.3))
      return touch(issue, "closes") ?? (issue.state === "open" && repo.close(issue.number));
    touch(issue, "relabels");
    for (const label of [...issue.labels]) repo.unlabel(issue.number, label);
    repo.label(issue.number, "needs-info");
  });

  /** The maintainer's round: reviews what has waited, and hands back what was handed to them. */
  function round() {
    for (const { number, closes, createdAt } of pulls()) {
      if (clock.now() - createdAt < (size.shared ? 30 : 2) * MINUTE) continue;
      note(`a person reviews #${number}`);
      for (const issue of closes) touch(issue, "merges");
      if (closes.some(({ state }) => state === "open")) repo.merge(number);
      else repo.close(number);
    }
    for (const issue of tickets) {
      const label =
        issue.state === "open" &&
        issue.labels.find((label) => label === "needs-info" || label === "ready-for-human");
      if (!label) continue;
      touch(issue, "hands back");
      repo.unlabel(issue.number, label);
      repo.label(issue.number, READY);
    }
  }

  const left = () =>
    tickets.filter(
      ({ state, labels }) =>
        state === "open" || (createFleet === fleetgateFleet && labels.includes("in-progress")),
    );
  const busy = () => faulty() || pending > 0 || unsent > 0 || left().length > 0;
  while (busy() && clock.now() < start + size.deadlineMs) await clock.advance(MINUTE).then(round);
  for (const process of processes) process.dead = true;

  if (busy())
    breach(
      "drains",
      `left: ${left().map(({ number, labels, assignees }) => `#${number} ${labels} ${assignees}`)}; unsent: ${unsent}`,
    );
  // The gap holds on each ledger, and the other rules for all hosts together.
  const judgePace = (name, some, held) => {
    const [first] = violations(some, held);
    if (first) breach("pace", `${name}: ${JSON.stringify(first)}`);
  };
  judgePace("the fleet", writes, { ...rules, gap: 0 });
  for (const ledger of new Set(hosts.map(({ ledger }) => ledger)))
    judgePace(
      ledger,
      writes.filter((write) => write.ledger === ledger),
      rules,
    );
  for (const { from, until } of stops) {
    const early = writes.find(({ at }) => at > from && at < until);
    if (early) breach("stop", `${early.ledger} wrote to ${early.path} ${until - early.at} ms early`);
  }
  const bodies = [...repo.items.values()].flatMap(({ body, comments }) => [
    body,
    ...comments.map((comment) => comment.body),
  ]);
  const markers = bodies.flatMap(
    (body) => body.match(/<!-- fleetgate:(stroke:v1:hand-off\S+|guard:\S+)/g) ?? [],
  );
  for (const text of new Set([...texts, ...markers])) {
    const copies = bodies.filter((body) => body.includes(text)).length;
    if (copies !== 1) breach(copies ? "nothing twice" : "no text lost", text);
  }

  for (const { options } of hosts) if (!store) rmSync(options.env.FLEETGATE_STATE_DIR, { recursive: true });
  return { broken, digest: digest.digest("hex"), minutes: (clock.now() - start) / MINUTE, ...stats };
}
