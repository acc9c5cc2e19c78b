import assert from "node:assert";
import { createFleet } from "../../dist/mod.js";
import { systemClock } from "../../lib/adapters/system-clock.ts";
import { serveWorld, start } from "../support/cli.js";
import { connect } from "../support/mcp.js";
import { writePlan } from "../support/plans.js";
import { HOUR, REPO, times } from "../support/world.js";
import { LATENCY, printTable, roundTrips, scoped, seconds, succeeded, timed } from "./measure.js";
import { addCandidates, addHistory } from "./seed.js";

const USUAL = { candidates: 50, delivered: 3, ended: 100, repos: 2 };
const CANDIDATES_ELSEWHERE = 20;
const config = { pace: { gap: "0s", batchGap: "0s" }, gate: { cap: 100 } };
const comment = { actions: [{ op: "comment", issue: 1, body: "Hello" }] };
const plan = () => writePlan([[], [1], [1]], { name: "plan", spec: "# Plan\n" });
const several = (command) => [
  ({ repos }) => [command, ...repos.flatMap((repo) => ["-R", repo])],
  (fleet, { repos }) => (command === "frontier" ? fleet.frontier([], { repos }) : fleet[command]({ repos })),
];

/** Each step of a working day, as a command line and as a call. `claim` is that of the last `next`. */
const STEPS = {
  "`doctor`": [() => "doctor", (fleet) => fleet.doctor()],
  "`frontier`": [() => "frontier", (fleet) => fleet.frontier()],
  "`explain`": [() => "explain 3", (fleet) => fleet.explain(3)],
  "`next`": [() => "next", (fleet) => fleet.next()],
  "`renew`": [({ claim }) => `renew ${claim}`, (fleet, { claim }) => fleet.renew(claim)],
  "`proxy`": [() => "proxy -- true", async (fleet) => (await fleet.proxy()).close()],
  "`note`, the first": [() => "note Slow", (fleet) => fleet.note("Slow")],
  "`note`": [() => "note Flaky", (fleet) => fleet.note("Flaky")],
  "`write`": [() => "write -", (fleet) => fleet.write(comment)],
  "`gate`": [() => "gate", (fleet) => fleet.gate()],
  "`pr open`": [
    ({ claim }) => `pr open --claim ${claim} --title T`,
    (fleet, { claim }) => fleet.pr.open({ claim, title: "T" }),
  ],
  "`hand-off`": [
    ({ claim }) => `hand-off ${claim} --reason Help`,
    (fleet, { claim }) => fleet.handOff(claim, { reason: "Help" }),
  ],
  "`land`": [() => "land", (fleet) => fleet.land()],
  "`sweep`": [() => "sweep", (fleet) => fleet.sweep()],
  "`pause`": [() => "pause", (fleet) => fleet.pause()],
  "`resume`": [() => "resume", (fleet) => fleet.resume()],
  "`status`": [() => "status", (fleet) => fleet.status()],
  "`report`": [() => "report", (fleet) => fleet.report()],
  "`frontier -R`…": several("frontier"),
  "`status -R`…": several("status"),
  "`report -R`…": several("report"),
  "`next -R`…": several("next"),
  "`publish`": [() => ["publish", plan()], (fleet) => fleet.publish(plan())],
  "`init --dashboard`": [() => "init --dashboard", (fleet) => fleet.init({ dashboard: true })],
};

/** A fleet in mid-work, `scale` times the usual size. Of the delivered Tickets, only the first has passed its checks. */
async function workingDay(t, scale) {
  // The scene is set with no delay, and in the past, as a landing waits a while for late checks.
  const latency = {};
  let ago = HOUR / 6;
  const clock = { ...systemClock, now: () => Date.now() - ago };
  const world = await serveWorld(t, { clock, latency, hourlyLimit: false, contentLimits: false });
  const { github, repo } = world;
  addCandidates(repo, USUAL.candidates * scale);
  const others = times(USUAL.repos * scale - 1, (i) => `acme/part-${i}`);
  for (const name of others) addCandidates(github.addRepo(name), CANDIDATES_ELSEWHERE);

  const worker = world.fleet(config);
  for (let i = 0; i < USUAL.delivered * scale; i++) {
    const { claim } = await worker.next({ numbers: [3 * i + 1] });
    const { number } = await worker.pr.open({ claim: claim.id, title: "Work" });
    await worker.grade(claim.id, { met: times(6, (n) => n + 1) });
    repo.setChecks(number, i === 0 ? "success" : "pending");
  }
  addHistory(world, USUAL.ended * scale);
  Object.assign(latency, LATENCY);
  ago = 0;

  const cli = world.host({ config });
  await succeeded(start("git", ["init", "--quiet"], { cwd: cli.cwd }));
  return { ...world, cli, repos: [REPO, ...others] };
}

/** The ways to take a step. Each gives the step's JSON. */
const WAYS = {
  CLI:
    ({ cli }) =>
    async ([line], known) => {
      const typed = line(known);
      const args = Array.isArray(typed) ? typed : typed.split(" ");
      const at = args.includes("--") ? args.indexOf("--") : args.length;
      const ended = cli(args.toSpliced(at, 0, "--json"), { input: JSON.stringify(comment) });
      // The checkout has no remote, which is a finding of doctor's.
      return (await (args[0] === "doctor" ? ended : succeeded(ended))).json;
    },
  Library({ options, cli }) {
    const fleet = createFleet(options({ ...config, cwd: cli.cwd, env: cli.env }));
    return ([, call], known) => call(fleet, known);
  },
};

const rows = {};
for (const [scale, size] of [
  [1, "usual"],
  [10, "×10"],
]) {
  for (const [way, open] of Object.entries(WAYS)) {
    await scoped(async (t) => {
      const day = await workingDay(t, scale);
      const { requests } = day.github;
      async function measure(Command, work) {
        requests.length = 0;
        const ms = await timed(work);
        rows[Command] = { Command, ...rows[Command], [`${way}, ${size}`]: seconds(ms) };
        if (way === "CLI")
          rows[Command][`Requests, ${size}`] = `${requests.length} (${roundTrips(requests)})`;
      }

      const take = open(day);
      const known = { repos: day.repos };
      for (const [name, step] of Object.entries(STEPS))
        await measure(name, async () => {
          const answer = await take(step, known);
          assert.deepEqual(answer?.failed ?? [], []);
          if (name === "`land`") assert.equal(answer.tickets[0].outcome, "merged");
          if (name.startsWith("`next"))
            known.claim = String(answer.claim ?? assert.fail("Nothing was claimed"));
        });
      if (way !== "CLI") return;
      let server;
      await measure("`mcp`, to start", async () => {
        server = await connect(t, day.cli);
      });
      await measure("`mcp`, its `frontier`", async () => assert(!(await server.call("frontier")).isError));
    });
  }
}
printTable(Object.values(rows));
