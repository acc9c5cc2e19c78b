import t from "tap";
import { paceRepoOf, ticketRef } from "../../../lib/core/repos.ts";
import { runReportOf } from "../../../lib/core/run/summary.ts";
import { actionFor, newRun, partOf, reduceWhole, restsOf, roomFor } from "../../../lib/core/run/whole.ts";

const REPOS = ["a", "b", "c"];
const LIMITS = { jobs: 3, watch: false, sharesCap: false };

/** A Run after events that are written as "REPO TYPE NUMBER-OR-WHY". */
function after(lines, more = {}) {
  const limits = { ...LIMITS, ...more };
  const run = lines.reduce((run, line) => {
    const [repo, type, word] = line.split(" ");
    const ticket = { repo, number: Number(word) };
    const report = { ...ticket, outcome: "merged" };
    const event = { type, ticket, report, why: word, usage: { costUsd: 1 }, failure: ticket, last: true };
    return reduceWhole(run, repo, event, limits);
  }, newRun(REPOS));
  const each = (read) => REPOS.map(read).join(" ");
  return {
    run,
    actions: each((repo) => actionFor(run, repo, limits, (own) => more.due?.[own])),
    rooms: each((repo) => roomFor(run, repo, limits)),
    stops: each((repo) => partOf(run, repo).state.stop ?? "-"),
  };
}
const turn = (repo, ...numbers) => [
  `${repo} read-started`,
  ...numbers.map((number) => `${repo} taken ${number}`),
  `${repo} read-ended`,
];
const QUIET = REPOS.flatMap((repo) => turn(repo));
const WORKING = [...turn("a"), ...turn("b"), ...turn("c", 1)];

t.test("one part takes at a time, and one Ticket while others wait", async (t) => {
  t.equal(after([]).actions, "take await-turn await-turn");
  t.equal(after(["a read-started"]).actions, "poll await-turn await-turn");
  t.equal(after(["a read-started"]).rooms, "1 1 1");
  t.equal(after(["a read-started", "a taken 1"]).rooms, "0 0 0");
  t.equal(after(turn("a", 1)).actions, "await-turn take await-turn");
  t.equal(after([...turn("a", 1), ...turn("b"), ...turn("c"), "a read-started"]).rooms, "2 2 2");
  t.equal(after(WORKING).actions, "poll poll poll");
});

t.test("the fewest Jobs go first, then the longest without a Ticket", async (t) => {
  const round = [...turn("a", 1), ...turn("b", 1), ...turn("c", 1)];
  t.equal(after(round).actions, "wait wait wait");
  t.equal(after([...round, "c ended 1"]).actions, "await-turn await-turn take");
  t.equal(after([...turn("a", 1), "a ended 1"]).actions, "await-turn take await-turn");
});

t.test("the others hear of whatever may free a Job or a slot", async (t) => {
  for (const type of ["ended", "landing", "failed"])
    t.equal(after([...WORKING, `c ${type} 1`]).actions, "take await-turn await-turn", type);
  t.equal(after([...WORKING, "b changed"]).actions, "poll take poll");
  t.equal(after([...WORKING, "b changed"], { sharesCap: true }).actions, "take await-turn await-turn");
  t.equal(after([...WORKING, "b unblocked"], { sharesCap: true }).actions, "poll take poll");
});

t.test("the parts end together, after a last look by those that worked", async (t) => {
  t.equal(after(QUIET).actions, "end end end");
  t.equal(after(QUIET, { due: { b: 1000 } }).actions, "poll poll poll");
  const worked = [...WORKING, "c ended 1", ...QUIET];
  t.equal(after(worked).actions, "wait wait look");
  t.equal(after([...worked, "c looked"]).actions, "poll poll take");
  t.equal(after([...worked, "c looked", ...turn("c")]).actions, "end end end");
  t.equal(after([...worked, "c left"]).actions.slice(0, 7), "end end");
});

t.test("a part that is away holds up no turn, and the end", async (t) => {
  const away = ["a read-started", "a away", "a read-ended", "a changed"];
  t.equal(after(away).actions, "await-turn take await-turn");
  t.equal(after([...away, ...turn("b"), "c read-started"]).rooms.at(-1), "3");
  t.equal(after([...QUIET, "a away"]).actions, "poll poll poll");
  t.equal(after([...QUIET, "a away", "a back"]).actions, "take poll poll");
});

t.test("a stop is shared unless it is about one repository", async (t) => {
  for (const why of ["error", "failures", "paused"]) t.equal(after([`a stop ${why}`]).stops, `${why} - -`);
  t.equal(after(["a stop error"]).actions, "end take await-turn");
  t.equal(after(["a stop error", ...turn("b"), "c read-started"]).rooms, "0 3 3");
  t.equal(after(["b stop time-up"]).stops, "time-up time-up time-up");
});

t.test("so are the budget and the rest", async (t) => {
  t.equal(after([...turn("a"), ...turn("b"), ...turn("c", 1)], { maxTickets: 2 }).rooms, "1 1 1");
  t.equal(
    after([...turn("a", 1), ...turn("b", 1)], { maxTickets: 2 }).stops,
    "max-tickets max-tickets max-tickets",
  );
  t.equal(after(["a used", "b used"], { maxCost: 2 }).stops, "max-cost max-cost max-cost");
  t.equal(after(["a rest"]).rooms, "0 0 0");
  t.equal(after(["a rest", "a rested"]).rooms, "1 1 1");
  t.equal(restsOf(after(["a rest", "b rest"]).run), 2);
  t.equal(restsOf(after([...turn("c", 1), "a rest", "c ended 1"]).run), 0);
});

t.test("the summary is stopped only if every part is, and says why each ended", async (t) => {
  const skipped = ["claimed", "closed", "other-label", "blocked"].map((reason, i) => ({
    number: i + 1,
    reason,
  }));
  const summary = (lines, named = []) =>
    runReportOf(
      REPOS.map((repo) => ({
        ...partOf(after(lines).run, repo),
        left: repo === "a" ? { frontier: [{ number: 9 }], skipped } : { frontier: [], skipped: [] },
        paused: "pause",
        closed: repo === "b" ? "gate" : undefined,
      })),
      [],
      named,
    );
  const reasons = (...args) => summary(...args).skipped.map(({ reason }) => reason);
  t.strictSame(reasons([]), ["other-label", "blocked"]);
  t.strictSame(reasons(["b ended 1"], [2]), ["closed", "blocked"]);
  t.strictSame([summary([]).untaken, summary(["a ended 9"]).untaken], [[{ repo: "a", number: 9 }], []]);
  t.strictSame(
    summary(["a ended 9", "a ended 5"]).tickets.map(({ number }) => number),
    [5, 9],
  );

  const { stopped, paused, gate, repos, costUsd } = summary(["a stop paused", "c used"]);
  t.strictSame([stopped, paused, gate, costUsd], [undefined, undefined, "gate", 1]);
  t.strictSame(repos[0], { repo: "a", stopped: "paused", paused: "pause", gate: undefined });
  const all = summary(["a stop error", "b stop paused", "c stop paused"]);
  t.strictSame([all.stopped, all.paused, all.gate], ["paused", "pause", undefined]);
  t.equal(summary(REPOS.map((repo) => `${repo} stop error`)).stopped, "error");
});

t.test(
  "every host picks the same board for the pace, and names a Ticket's repository among several",
  async (t) => {
    t.strictSame([paceRepoOf(["b/x", "A/y", "a/z"]), paceRepoOf()], ["a/y", undefined]);
    const ticket = { repo: "a/y", number: 1 };
    t.strictSame([ticketRef(ticket, true), ticketRef(ticket, false)], ["a/y#1", "#1"]);
  },
);

t.test("only taking a Ticket costs a part its place in line", async (t) => {
  const order = (lines) => after(lines).run.parts.map(({ repo }) => repo);
  t.strictSame([order(turn("a")), order(turn("a", 1)), order(turn("b", 1))].map(String), [
    "a,b,c",
    "b,c,a",
    "a,c,b",
  ]);
  t.equal(after(["a read-started", "b changed"]).run.turn.repo, "a");
});

t.test("the summary of one repository has no parts, and no cost or pause that did not happen", async (t) => {
  const part = {
    ...partOf(after(["a stop time-up"]).run, "a"),
    left: { frontier: [], skipped: [] },
    paused: "old",
  };
  t.strictSame(runReportOf([part], [], []), {
    tickets: [],
    skipped: [],
    untaken: [],
    stopped: "time-up",
    gate: undefined,
  });
});
