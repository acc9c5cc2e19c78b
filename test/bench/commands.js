import { createFleet } from "../../dist/mod.js";
import { serveWorld } from "../support/cli.js";
import { writePlan } from "../support/plans.js";
import { times } from "../support/world.js";
import { round, scoped, ticketBody, timed } from "./measure.js";

const config = { pace: { gap: "0s", batchGap: "0s" }, gate: { cap: 50 } };
const comment = { actions: [{ op: "comment", issue: 1, body: "Hello" }] };
const plan = (n) => writePlan([[], [1], [1]], { name: `plan-${n}`, spec: `# Plan ${n}\n` });

/** Each step of a working day, as a command line and as a call. `claim` is that of the last `next`. */
const STEPS = {
  explain: [() => "explain 9", (fleet) => fleet.explain(9)],
  graph: [() => "graph", (fleet) => fleet.graph()],
  guard: [() => "guard", (fleet) => fleet.guard()],
  next: [() => "next", (fleet) => fleet.next()],
  renew: [(claim) => `renew ${claim}`, (fleet, claim) => fleet.renew(claim)],
  grade: [(claim) => `grade ${claim} --met 1`, (fleet, claim) => fleet.grade(claim, { met: [1] })],
  "pr open": [
    (claim) => `pr open --claim ${claim} --title T`,
    (fleet, claim) => fleet.pr.open({ claim, title: "T" }),
  ],
  deliver: [(claim) => `deliver ${claim}`, (fleet, claim) => fleet.deliver(claim)],
  status: [() => "status", (fleet) => fleet.status()],
  gate: [() => "gate", (fleet) => fleet.gate()],
  lanes: [() => "lanes", (fleet) => fleet.lanes()],
  sweep: [() => "sweep", (fleet) => fleet.sweep()],
  "hand-off": [
    (claim) => `hand-off ${claim} --reason Help`,
    (fleet, claim) => fleet.handOff(claim, { reason: "Help" }),
  ],
  "next N": [() => "next 4", (fleet) => fleet.next({ numbers: [4] })],
  release: [(claim) => `release ${claim}`, (fleet, claim) => fleet.release(claim)],
  write: [() => "write -", (fleet) => fleet.write(comment)],
  init: [() => "init", (fleet) => fleet.init()],
  publish: [() => ["publish", plan(1)], (fleet) => fleet.publish(plan(2))],
};

const rows = {};
for (const size of [10, 1000]) {
  await scoped(async (t) => {
    const { github, ticket, host, options } = await serveWorld(t, {
      latency: { requestMs: 50, connectionMs: 2 },
    });
    times(size, (i) => ticket({ body: `${ticketBody(i)}None\n`, blockedBy: i % 3 === 2 ? [i] : [] }));
    const cli = host({ config });
    const fleet = createFleet(options({ ...config, cwd: cli.cwd }));
    const ways = {
      CLI: async ([line], claim) => {
        const typed = line(claim);
        const { status, json } = await cli([...(Array.isArray(typed) ? typed : typed.split(" ")), "--json"], {
          input: JSON.stringify(comment),
        });
        if (status !== 0) throw new Error(JSON.stringify(json));
        return json.claim;
      },
      library: async ([, call], claim) => (await call(fleet, claim)).claim,
    };
    for (const [way, perform] of Object.entries(ways)) {
      let claim;
      for (const [name, step] of Object.entries(STEPS)) {
        github.requests.length = 0;
        const ms = await timed(async () => {
          claim = String((await perform(step, claim)) ?? claim);
        });
        rows[name] = { ...rows[name], [`${way}, ${size}`]: `${round(ms, 0)} ms, ${github.requests.length}` };
      }
    }
  });
}
console.log("Time and requests, by the number of Candidates:");
console.table(rows);
