import t from "tap";
import { matches, rejects } from "../../support/match.js";
import { MINUTE, outcomes, setup } from "../landing/setup.js";

const told = ({ events }, wanted) => events.filter(({ type }) => type === wanted);
const costing = (world, usage) =>
  world.agent((job, done) => {
    job.reportUsage(usage);
    return done();
  });

t.test("--max-tickets holds below -j, and what was taken lands", async (t) => {
  const report = await setup(4).night({ jobs: 3, maxTickets: 2, watch: true });
  t.strictSame([outcomes(report), report.stopped], [{ 1: "merged", 2: "merged" }, "max-tickets"]);
});

t.test("--for lets work in hand finish", async (t) => {
  const report = await setup(2).night({ for: "2m" });
  t.strictSame([outcomes(report), report.stopped], [{ 1: "merged" }, "time-up"]);
});

t.test("--max-cost counts what the agents report", async (t) => {
  const world = setup(3);
  matches(t, await world.night({ ...costing(world, { costUsd: 0.6, tokens: 9 }), maxCost: 1 }), {
    stopped: "max-cost",
    costUsd: 1.2,
    tickets: [{ costUsd: 0.6, tokens: 9, outcome: "merged" }, { costUsd: 0.6 }],
  });
});

t.test("the cost of an agent that hands its own Ticket off is in the history", async (t) => {
  const world = setup(1);
  const agent = world.agent(async (job) => {
    await world.fleet().handOff(job.claim, { reason: "Unclear" });
    job.reportUsage({ costUsd: 0.6 });
  });
  await world.night(agent);
  matches(t, await world.worker().report(), { tickets: [{ outcome: "handed-off", costUsd: 0.6 }] });
});

t.test("a cost that makes no sense is said and not counted, and fails nothing", async (t) => {
  const world = setup(1);
  const report = await world.night({ ...costing(world, { costUsd: -5 }), maxCost: 1 });
  t.strictSame([outcomes(report), report.costUsd], [{ 1: "merged" }, undefined]);
  matches(t, told(world, "notice"), [{ message: /"costUsd" cannot be -5/ }, { message: /reported no cost/ }]);
});

t.test("a budget of nothing is refused", async (t) => {
  for (const budget of [{ maxCost: 0 }, { maxCost: "lots" }, { maxTickets: 0 }, { for: "8" }])
    await rejects(t, setup(1).night(budget), { code: "invalid-input" });
});

t.test("under --watch a limit costs no attempt, and each rest is longer", async (t) => {
  const world = setup(2);
  const agent = world.agent((_, done) => {
    if (world.starts.length <= 6) throw new Error("You’ve hit your usage limit");
    return done();
  });
  const report = await world.night({ ...agent, jobs: 2, watch: true, for: "2h" });
  const rests = told(world, "rest").map(({ at, until }) => (until - at) / MINUTE);
  t.strictSame(rests, [5, 10, 20]);
  matches(t, report.tickets, [
    { outcome: "merged", attempt: 1 },
    { outcome: "merged", attempt: 1 },
  ]);
});

t.test("a Run says if the cap is below -j", async (t) => {
  const world = setup(0);
  await world.night({ jobs: 5 });
  await world.night({ jobs: 6 });
  matches(t, told(world, "notice"), [{ message: /cap is 5, so at most 5 of the 6 Jobs/ }]);
});
