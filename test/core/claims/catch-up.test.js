import t from "tap";
import { changeIssue, choices, ends, link, moves } from "../examples.js";

const NOTHING = { moves: [] };
const ELSEWHERE = "Its pull request #40 was merged into old, which is not the base branch.";
const TURNED_DOWN = "Its pull request #40 was closed without being merged.";

t.test("a Ticket with no lease is forgotten once its issue is closed or gone", async (t) => {
  choices(t, {}, [
    [{ own: null }, NOTHING],
    [{ own: null, seen: { open: false } }, { moves: moves("forget") }],
    [{ own: null, seen: null }, { moves: moves("forget") }],
  ]);
});

t.test("an intent is left to its worker until it lapses", async (t) => {
  for (const phase of ["claiming", "landing", "releasing", "merging"])
    choices(t, { own: { phase } }, [[{ now: 9999, seen: { open: false } }, NOTHING]]);
  choices(t, { now: 10_000 }, [
    [{ own: { phase: "merging" } }, ends.merged("resume")],
    [
      { own: { phase: "claiming" }, history: { pull: 7 }, reached: true },
      ends.released({ type: "release", pull: 7, assigned: true }),
    ],
    [{ own: { phase: "landing" }, pr: {} }, NOTHING],
    [{ own: { phase: "landing" }, pr: { state: "merged" } }, ends.merged("merge")],
  ]);
});

t.test("a Claim at work follows its issue and pull request", async (t) => {
  const delivered = { phase: "delivered" };
  choices(t, {}, [
    [{}, NOTHING],
    [{ pr: {} }, NOTHING],
    [{ pr: { state: "closed" } }, NOTHING],
    [{ own: delivered }, NOTHING],
    [{ own: delivered, pr: {} }, NOTHING],
    [
      { own: delivered, pr: { state: "closed" } },
      ends.handedOff(TURNED_DOWN, { type: "hand-off", reason: TURNED_DOWN }),
    ],
    [
      { own: delivered, pr: { state: "closed", mergedInto: "old" } },
      ends.handedOff(ELSEWHERE, { type: "hand-off", reason: ELSEWHERE }),
    ],
    [
      { own: delivered, pr: { state: "closed" }, seen: { labels: ["ready-for-agent"] } },
      { moves: moves("withdraw"), outcome: "withdrawn", effect: changeIssue({ unassign: "fleet" }) },
    ],
    [{ own: delivered, pr: {}, seen: { labels: ["ready-for-agent"] } }, NOTHING],
    [{ pr: { state: "merged" } }, ends.merged("merge")],
    [
      { pr: { state: "merged" }, seen: null },
      { moves: moves("withdraw", "free"), outcome: "withdrawn" },
    ],
    [{ seen: { open: false } }, ends.withdrawn("withdraw")],
  ]);
});

t.test(
  "a Stranded Ticket is delivered, waits for the next Claim, or is given back if none could take it",
  async (t) => {
    const blocked = { blockers: [link(3)] };
    choices(t, { now: 10_000 }, [
      [{}, NOTHING],
      [
        { pr: {} },
        {
          moves: moves(
            { type: "pull", pull: 40, branch: "topic" },
            { type: "deliver", checked: { sha: "", at: 10_000, land: false } },
          ),
          outcome: "delivered",
        },
      ],
      [{ pr: {}, own: { managed: true } }, NOTHING],
      [{ pr: { state: "closed" } }, NOTHING],
      [{ seen: blocked }, ends.released("release")],
      [{ seen: blocked, pr: {}, own: { managed: true } }, ends.released({ type: "release", pull: 40 })],
      [{ seen: blocked, now: 9999 }, NOTHING],
    ]);
  },
);

t.test("a sweep reads and writes an issue by the labels of its Claim's fleet", async (t) => {
  choices(t, { own: { labels: { "in-progress": "doing" } } }, [
    [{ seen: { labels: ["doing"] } }, NOTHING],
    [
      { seen: { labels: ["doing"], open: false } },
      { ...ends.withdrawn("withdraw"), effect: changeIssue({ removeLabel: "doing" }) },
    ],
  ]);
});

t.test(
  "a Run's Claim that its issue shows counts as held, though the board still says claiming",
  async (t) => {
    const unshown = { labels: ["ready-for-agent"], assignees: [] };
    choices(t, { own: { phase: "claiming", managed: true, assigned: false } }, [
      [{ seen: unshown }, NOTHING],
      [
        { seen: unshown, now: 10_000 },
        { moves: moves("release", "free"), outcome: "released" },
      ],
      [{ now: 10_000 }, NOTHING],
      [
        { seen: { open: false }, pr: { state: "merged" } },
        { ...ends.withdrawn("merge"), outcome: "merged" },
      ],
    ]);
  },
);
