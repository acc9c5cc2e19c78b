import t from "tap";
import { assessAtClaim, ignoringOwnPull, unmarked, withStanding } from "../../../lib/core/claims/standing.ts";
import { entry, issue, lease, policy, pull, subject, table } from "../examples.js";

const claimed = (more) => subject({ labels: ["in-progress"], assignees: ["fleet"], ...more });

t.test("an issue is unmarked only of what its Claim left", async (t) => {
  const { assignees, labels } = unmarked(claimed({ assignees: ["ann", "fleet"] }).issue, [lease()], policy);
  t.strictSame([assignees, labels], [["ann"], ["ready-for-agent"]]);
  t.strictSame(unmarked(issue({ assignees: ["fleet"] }), [lease()], policy), issue({ assignees: ["fleet"] }));
  t.strictSame(unmarked(claimed().issue, [], policy), claimed().issue);
});

t.test("the fleet's own pull request never stops a Ticket that it has worked on", async (t) => {
  const pullRequests = [{}, { author: "bob" }, { author: "eve" }, { repo: "a/b" }].map((more, i) =>
    pull({ number: i + 1, ...more }),
  );
  const left = (more) =>
    ignoringOwnPull(subject({ pullRequests }), entry(more), policy).issue.pullRequests.map(
      ({ number }) => number,
    );
  table(t, left, [
    [{}, [1, 2, 3, 4]],
    [{ pull: 1 }, [2, 3, 4]],
    [{ lease: lease({ login: "bob" }) }, [3, 4]],
  ]);
});

t.test("a Ticket cools down until its time, unless a human has had it", async (t) => {
  t.strictSame(withStanding(subject(), undefined, policy, 0), subject());
  table(t, (more) => withStanding(subject(), entry({ attempts: 1, ...more }), policy, 10).standing, [
    [{ coolsUntil: 11 }, { failed: true, coolsUntil: 11, attempts: 1 }],
    [{ coolsUntil: 10 }, { failed: true }],
    [{ attempts: 0, failedAt: 0 }, { failed: true }],
    [{ attempts: 0 }, undefined],
    [{ coolsUntil: 11, handedOff: true }, undefined],
  ]);
});

t.test("a lease makes its Ticket held, delivered, unfinished or stranded", async (t) => {
  const standing = ({ now = 10_000, own, pulls = [], ...more }) =>
    withStanding(
      claimed({ pullRequests: pulls.map(pull), ...more }),
      entry({ lease: lease(own) }),
      policy,
      now,
    ).standing;
  table(t, standing, [
    [{ now: 9999, pulls: [{}] }, { held: "live" }],
    [{ own: { phase: "delivered" } }, { held: "delivered" }],
    [{ pulls: [{ state: "closed" }, {}] }, { held: "delivered" }],
    [{ own: { phase: "releasing" } }, { held: "unfinished" }],
    [{ assignees: ["ann"] }, { held: "unfinished" }],
    [{}, { stranded: true }],
    [{ pulls: [{}], own: { managed: true } }, { stranded: true }],
    [{ pulls: [{ state: "closed" }, { author: "eve" }] }, { stranded: true }],
  ]);
  t.strictSame(withStanding(claimed(), entry({ lease: lease() }), policy, 10_000).issue.assignees, []);
});

t.test("at the Claim, only what its own leases left is overlooked", async (t) => {
  const grade = ([own, before, sent = false]) => {
    const claiming = { before: entry({ lease: before }), lease: lease({ phase: "claiming" }), sent };
    const { refusal, change } = assessAtClaim(own, claiming, policy, 0);
    return refusal?.reason ?? change ?? "shown";
  };
  table(t, grade, [
    [[undefined], "no-issue"],
    [[subject()], { addLabel: "in-progress", assign: true, removeLabel: "ready-for-agent" }],
    [[claimed()], "claimed"],
    [[claimed(), undefined, true], "shown"],
    [[claimed(), lease()], "shown"],
    [[claimed({ labels: ["in-progress", "needs-info"] }), lease()], "claimed"],
    [[claimed({ assignees: ["old"] }), lease({ login: "old" })], { assign: true, unassign: "old" }],
    [[claimed(), lease({ login: "old" }), true], "shown"],
  ]);
});

t.test("a lapsed lease is read by the labels that it was made with", async (t) => {
  const own = entry({ lease: lease({ labels: { "in-progress": "doing" } }) });
  table(t, (label) => withStanding(claimed({ labels: [label] }), own, policy, 10_000).standing, [
    ["doing", { stranded: true }],
    ["in-progress", { held: "unfinished" }],
  ]);
});

t.test("a delivered Ticket stands as Rework, unless a person has taken it away", async (t) => {
  const asked = { labels: ["ready-for-agent"] };
  const seen = ({ phase = "delivered", rework, ...more }) =>
    withStanding(claimed(more), entry({ lease: lease({ phase }) }), policy, 0, rework);
  table(t, (more) => seen(more).standing, [
    [{ rework: ["checks"] }, { rework: ["checks"] }],
    [asked, { rework: ["requested"] }],
    [{ rework: ["review"], labels: ["in-progress", "ready-for-agent"] }, { rework: ["review", "requested"] }],
    [{ rework: ["checks"], phase: "held" }, { held: "live" }],
    [{ rework: ["checks"], open: false }, { held: "delivered" }],
    [{ ...asked, assignees: ["fleet", "ann"] }, { held: "delivered" }],
    [{ labels: ["ready-for-agent", "wontfix"] }, { held: "delivered" }],
    [{ labels: ["wontfix"] }, { held: "delivered" }],
  ]);
  table(t, (more) => seen(more).issue.assignees, [
    [{ rework: ["checks"] }, []],
    [asked, []],
  ]);
});
