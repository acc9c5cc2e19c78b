// npm run bench -- fleet[:SCENE,...] [--operations]
import { busiest, byOperation, createBusyWorld, kindOf, MINUTE } from "../support/busy-fleet.js";
import { DEFAULT_RULES } from "../support/pace-rules.js";
import { HOUR, isPush, isWrite, times } from "../support/world.js";
import { round } from "./measure.js";

const HOURLY_LIMIT = 5000;
const roomFor = (jobs) => ({ gate: { cap: 2 * jobs } });
const atMost = (measure, value, most) => ({ measure, value, target: `≤ ${most}`, met: value <= most });
const atLeast = (measure, value, least) => ({ measure, value, target: `≥ ${least}`, met: value >= least });
const untargeted = (measure, value) => ({ measure, value });

/** Agents take 20 minutes on average. Were they all alike, a host's Jobs would share every swap and read. */
const spread = ({ random }, meanMs = 20 * MINUTE) => ({ agentMs: () => meanMs * (0.75 + random() / 2) });

/** Three hosts of four Jobs drain 48 Tickets. */
async function cost(settings, judge) {
  const world = createBusyWorld({ settings });
  const tickets = world.addTickets(48);
  await world.run(Promise.all(times(3, () => world.drain(world.host(), { jobs: 4, ...spread(world) }))));
  const per = tickets.filter(({ state }) => state === "closed").length;
  const { requests } = world.github;
  const each = (kind) => round(requests.filter((request) => kindOf(request) === kind).length / per, 1);
  const rows = [
    untargeted("Tickets merged, of 48", per),
    judge("API writes for a merged Ticket", each("write"), 5),
    judge("reads that count, for the same", each("read"), 23),
    judge("pushes, for the same", each("push"), 4),
  ];
  return { rows, requests, per };
}

/** Hosts that never run out of Tickets. The first half hour, in which none can merge, is not counted. */
async function flatOut(hosts, jobs, meanMs) {
  const world = createBusyWorld({ settings: roomFor(hosts * jobs) });
  const tickets = world.addTickets(240);
  const from = world.clock.now() + HOUR / 2;
  const runs = times(hosts, () => world.drain(world.host(), { jobs, ...spread(world, meanMs) }));
  const requests = await world.runFor(1.5 * HOUR, runs);
  const merged = tickets.filter(({ closedAt }) => closedAt >= from && closedAt < from + HOUR).length;
  const writes = atMost(
    "writes in the busiest hour",
    busiest(requests.filter(isWrite)),
    DEFAULT_RULES.hourly,
  );
  return { requests, merged, writes, pushes: requests.filter((push) => isPush(push) && push.at >= from) };
}

/** Thirty hosts watch behind the Gate that three hosts of four Jobs have filled, and race for each slot. */
async function watch() {
  const world = createBusyWorld({ settings: { gate: { cap: 12 } } });
  world.addTickets(90);
  const working = times(3, () => world.drain(world.host(), { jobs: 4, ...spread(world) }));
  await world.clock.advance(5 * MINUTE);
  const watchers = times(30, () => world.drain(world.host(), { watch: true, ...spread(world) }));
  const requests = await world.runFor(HOUR, [...working, ...watchers]);
  return { rows: hourlySpending(requests), requests };
}

/** Thirty hosts watch an empty Frontier, and race for a new Ticket every two minutes. */
async function trickle() {
  const world = createBusyWorld({ settings: roomFor(30) });
  const feed = async () => {
    for (let i = 0; i < HOUR / (2 * MINUTE); i++)
      await world.clock.sleep(2 * MINUTE).then(() => world.ticket());
  };
  const watchers = times(30, () => world.drain(world.host(), { watch: true, ...spread(world) }));
  const requests = await world.runFor(HOUR, [feed(), ...watchers]);
  return { rows: hourlySpending(requests), requests };
}

function hourlySpending(requests) {
  const spent = (some) => busiest(some, HOUR, ({ points }) => points);
  return [
    atMost(
      "GraphQL points in an hour",
      spent(requests.filter(({ operation }) => operation)),
      HOURLY_LIMIT / 2,
    ),
    atMost(
      "REST requests in an hour",
      spent(requests.filter(({ operation }) => !operation)),
      HOURLY_LIMIT / 2,
    ),
  ];
}

const SCENES = {
  /** Twelve hosts send two comments each. */
  async burst() {
    const world = createBusyWorld();
    const [{ number }] = world.addTickets(1);
    const comments = (host) => times(2, (i) => ({ op: "comment", issue: number, body: `Note ${host}.${i}` }));
    await world.run(
      Promise.all(
        times(12, (host) =>
          world
            .host()()
            .write({ actions: comments(host) }),
        ),
      ),
    );
    const { requests } = world.github;
    const sent = requests.filter(({ content }) => content);
    const rows = [
      untargeted("comments, of 24", sent.length),
      atMost("within two minutes", busiest(sent, 2 * MINUTE), 4),
    ];
    return { rows, requests };
  },

  /** Ten hosts of three Jobs. */
  async hour() {
    const { requests, writes, pushes } = await flatOut(10, 3);
    return { rows: [writes, atMost("pushes a minute", round(pushes.length / 60, 1), 6)], requests };
  },

  cost: () => cost(roomFor(12), atMost),
  "default-cap": () => cost({}, untargeted),

  /** More Jobs than the pace can serve. */
  async throughput() {
    const { requests, writes, merged } = await flatOut(4, 12);
    return { rows: [atLeast("Tickets an hour", merged, 80), writes], requests };
  },

  watch,
  trickle,
};

export default async function fleet(scenes, { operations }) {
  for (const scene of scenes.length > 0 ? scenes : Object.keys(SCENES)) {
    if (!SCENES[scene]) throw new Error(`No scene "${scene}". There are: ${Object.keys(SCENES).join(", ")}`);
    const { rows, requests, per = 1 } = await SCENES[scene]();
    for (const { measure, value, target = "", met } of rows) {
      const verdict = met === undefined ? "" : met ? "met" : "MISSED";
      console.log(
        `${scene.padEnd(12)}${measure.padEnd(34)}${String(value).padStart(7)}  ${target.padEnd(8)}${verdict}`,
      );
      if (met === false) process.exitCode = 1;
    }
    for (const [name, count] of operations ? Object.entries(byOperation(requests)) : [])
      console.log(`${"".padEnd(14)}${name.padEnd(32)}${String(round(count / per, 1)).padStart(7)}`);
  }
}
