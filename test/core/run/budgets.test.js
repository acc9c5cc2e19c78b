import t from "tap";
import { describePause, fleetPaused, pausedOf } from "../../../lib/core/claims/pause.ts";
import { LAST_LINES, LIMIT_PATTERN, limitIn, restMs } from "../../../lib/core/run/limit.ts";
import { runStatus } from "../../../lib/core/run/report.ts";
import { NEW_RUN, nextAction, reduce, roomIn, withinBudget } from "../../../lib/core/run/state.ts";
import { addUsage } from "../../../lib/core/run/usage.ts";

const after = (...events) => events.reduce(reduce, NEW_RUN);
const ticket = (number) => ({ repo: "acme/shop", number });
const taken = (number) => ({ type: "taken", ticket: ticket(number) });
const used = (costUsd) => ({ type: "used", usage: { costUsd } });
const stop = (why) => ({ type: "stop", why });

t.test("each agent's wording of its limit is known, in any case and through colours", async (t) => {
  for (const line of [
    "API Error: Request rejected (429)",
    "Credit balance is too low",
    "You’ve hit your usage limit.",
    "QUOTA EXCEEDED",
    "You have exhausted your daily quota",
  ])
    t.equal(limitIn(`Working\r\n\u001b[31m${line}\u001b[0m\r\n`, LIMIT_PATTERN), line);
  t.equal(limitIn("429 tests failed", LIMIT_PATTERN), undefined);
});

t.test("only the last lines count, and the latest is given", async (t) => {
  const output = (lines) => `limit 1\nlimit 2\n${"more\n\n".repeat(lines)}`;
  const found = [0, LAST_LINES - 1, LAST_LINES].map((lines) => limitIn(output(lines), "limit"));
  t.strictSame(found, ["limit 2", "limit 2", undefined]);
});

t.test("rests double, up to an hour", async (t) => {
  t.strictSame(
    [1, 2, 4, 5, 99].map((nth) => restMs(nth) / 60_000),
    [5, 10, 40, 60, 60],
  );
});

t.test("a resting Run waits, unless it is stopped, and a success starts its rests afresh", async (t) => {
  const rest = [{ type: "read-started" }, { type: "rest" }];
  const action = (...events) => nextAction(after(...rest, ...events), { jobs: 1, watch: true });
  t.strictSame([action(), action({ type: "rested" }), action(stop("time-up"))], ["wait", "take", "end"]);
  t.equal(after(...rest, ...rest).rests, 2);
  t.equal(after(...rest, { type: "landing", ticket: ticket(1) }).rests, 0);
});

t.test("usage adds up exactly, and what is unknown stays so", async (t) => {
  t.strictSame(addUsage({ costUsd: 0.1 }, { costUsd: 0.2 }), { costUsd: 0.3, tokens: undefined });
  t.strictSame(addUsage({ costUsd: 1 }, { tokens: 5 }), { costUsd: 1, tokens: 5 });
  t.strictSame(addUsage(undefined, { tokens: 0 }), { costUsd: undefined, tokens: 0 });
});

t.test("a budget counts different Tickets, and every cost", async (t) => {
  const state = after(taken(1), taken(1), taken(2), used(0.5), used(0.5));
  const budgets = [{}, { maxTickets: 3, maxCost: 1.01 }, { maxTickets: 2 }, { maxCost: 1 }];
  t.strictSame(
    budgets.map((budget) => withinBudget(state, budget).stop),
    [undefined, undefined, "max-tickets", "max-cost"],
  );
  t.equal(withinBudget(NEW_RUN, { maxCost: 1 }), NEW_RUN);
  t.strictSame([roomIn(state, 9), roomIn(state, 9, 3)], [7, 1]);
});

t.test("a planned stop gives way to trouble, and to no other plan", async (t) => {
  for (const why of ["paused", "max-tickets", "max-cost", "time-up"]) {
    t.equal(after(stop(why), stop("error")).stop, "error");
    t.equal(after(stop(why), stop("time-up"), stop("paused")).stop, why);
  }
});

t.test("a pause exits 13, a Ticket that could not start 1, and a budget 0", async (t) => {
  const status = (more) => runStatus({ tickets: [], untaken: [], ...more }, false);
  const refused = { tickets: [{ outcome: "released", notStarted: true }] };
  t.strictSame([{ stopped: "paused" }, refused, { stopped: "max-cost" }].map(status), [13, 1, 0]);
});

t.test("a pause says who and why", async (t) => {
  const paused = pausedOf({ by: "ana", reason: "release day", at: 0 });
  const { code, message, fix, details } = fleetPaused(paused);
  t.strictSame(paused, { reason: "release day", by: "ana", since: "1970-01-01T00:00:00.000Z" });
  t.strictSame(
    [code, message, fix, details],
    ["paused", "The fleet is paused by ana: release day", 'Run "fleetgate resume".', { paused }],
  );
  t.equal(describePause({ by: "ana" }), "paused by ana");
});
