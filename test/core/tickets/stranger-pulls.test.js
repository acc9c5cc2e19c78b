import t from "tap";
import {
  doubtfulPulls,
  ignoredPullNotes,
  withIgnoredPulls,
} from "../../../lib/core/tickets/stranger-pulls.ts";
import { issue, policy, pull, table } from "../examples.js";

const strangers = (more) => pull({ author: "eve", insider: false, ...more });

t.test("a pull request is in doubt unless its author is trusted in this repository", async (t) => {
  const inDoubt = ([ofPull, ofIssue, trust = []]) =>
    doubtfulPulls(issue({ pullRequests: [strangers(ofPull)], ...ofIssue }), { ...policy, trust }).length;
  table(t, inDoubt, [
    [[{}], 1],
    [[{ insider: true }], 0],
    [[{ insider: true, repo: "eve/own" }], 1],
    [[{ author: "fleet", repo: "eve/own" }], 0],
    [[{}, {}, ["eve"]], 0],
    [[{ state: "closed" }], 0],
    [[{}, { open: false }], 0],
    [[{}, { repo: "a/b" }], 0],
  ]);
});

t.test("a stranger's pull request is ignored if it is elsewhere or closes another Candidate", async (t) => {
  const labelled = { 1: "ready-for-agent", 2: "in-progress", 3: "bug", 12: "ready-for-agent" };
  const referents = new Map(
    Object.entries(labelled).map(([number, label]) => [Number(number), issue({ labels: [label] })]),
  ).set(4, { kind: "nothing", number: 4 });
  const ignored = ({ repo = policy.repo, writers = [], ...closing }) =>
    withIgnoredPulls(
      issue({ pullRequests: [strangers({ repo })] }),
      {
        closings: [
          { pull: 40, issues: [12], truncated: false, ...closing },
          { pull: 41, issues: [1] },
        ],
        referents,
        writers,
      },
      policy,
    ).pullRequests.map(({ number, ignored = false }) => [number, ignored]);
  table(t, ignored, [
    [{}, [[40, false]]],
    [{ issues: [12, 3, 4, 5] }, [[40, false]]],
    [{ issues: [12, 1] }, [[40, true]]],
    [{ issues: [12, 2] }, [[40, true]]],
    [{ truncated: true }, [[40, true]]],
    [{ repo: "eve/own", writers: ["ann"] }, [[40, true]]],
    [{ repo: "eve/own", writers: ["eve"] }, [[40, false]]],
  ]);
});

t.test("each ignored pull request has a note", async (t) => {
  const pullRequests = [
    pull(),
    strangers({ ignored: true }),
    pull({ repo: "a/b", author: undefined, ignored: true }),
  ];
  const fix = 'To count it, list the login under "trust".';
  t.strictSame(ignoredPullNotes(issue({ pullRequests }), policy), [
    `Pull request #40 by eve was ignored: it is a stranger's, and closes other Candidates too. ${fix}`,
    `Pull request a/b#40 by ghost was ignored: it is a stranger's, and is in another repository. ${fix}`,
  ]);
});
