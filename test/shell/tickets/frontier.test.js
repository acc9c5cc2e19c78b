import t from "tap";
import { awkwardBodies } from "../../core/markdown/awkward-bodies.js";
import { matches } from "../../support/match.js";
import { createWorld, numbers, READY, reasons, times } from "../../support/world.js";

t.test("each reason, and the first match wins", async (t) => {
  const { repo, ticket, fleet, clock, writes } = createWorld();
  ticket();
  repo.addPullRequest();
  ticket({ state: "closed", assignees: ["fleet"] });
  ticket({ assignees: ["fleet"], labels: [] });
  ticket({ labels: [], createdAt: clock.now() });
  ticket({ createdAt: clock.now() - 29_000, body: "" });
  ticket({ body: "" });
  ticket({ parent: 7, body: "Blocked by: #1" });
  ticket({ body: "- [ ] x\n\nBlocked by: #1, #3", blockedBy: [1] });
  ticket({ blockedBy: [1] });
  ticket();
  repo.addPullRequest({ body: "Fixes #10, fixes #11", author: "maintainer" });

  const found = await fleet().frontier([...times(11, (i) => i + 1), 99]);
  t.same(numbers(found.frontier), [1]);
  t.same(reasons(found), {
    2: "pull-request",
    3: "closed",
    4: "claimed",
    5: "not-ready",
    6: "settling",
    7: "spec",
    8: "no-criteria",
    9: "body-only-blockers",
    10: "blocked",
    11: "has-pull-request",
    99: "no-issue",
  });
  matches(t, found.skipped.find(({ number }) => number === 9).fix, /gh issue edit 9 --add-blocked-by 3$/);
  t.same(writes(), []);
});

t.test("a body-only reference counts if it is an issue or an open pull request", async (t) => {
  const { repo, ticket, fleet } = createWorld();
  repo.addPullRequest();
  repo.addPullRequest({ state: "closed" });
  for (const ref of ["#1", "#2", "#999", "#6", "other/repo#1"])
    ticket({ body: `- [ ] x\n\nBlocked by: ${ref}` });
  const found = await fleet().frontier();
  t.same(numbers(found.frontier), [4, 5, 6, 7]);
  matches(t, found.skipped, [{ number: 3, reason: "body-only-blockers", fix: /cannot be linked/ }]);
});

t.test("closed blockers do not block; foreign and unreadable ones do", async (t) => {
  const { github, ticket, fleet } = createWorld();
  const secret = github.addRepo("acme/secret", { private: true, collaborators: { fleet: "none" } });
  ticket({ state: "closed" });
  ticket({ blockedBy: [1] });
  ticket({ blockedBy: [github.addRepo("acme/api").addIssue()] });
  ticket({ blockedBy: [secret.addIssue({ state: "closed" })] });
  const found = await fleet().frontier();
  t.same(numbers(found.frontier), [2]);
  matches(t, found.skipped, [
    { detail: "waits for acme/api#1" },
    { reason: "blocked", detail: /cannot read/ },
  ]);
});

t.test("only trusted comments supply criteria, and notices never do", async (t) => {
  const { github, ticket, fleet } = createWorld();
  github.addUser("planner", { bot: true });
  for (const author of ["maintainer", "fleet", "stranger", "planner", null]) {
    ticket({ body: "", comments: [{ body: "- [ ] x", author }] });
  }
  ticket({
    body: "",
    comments: [{ body: "<!-- fleetgate:guard:no-criteria -->\n- [ ] x", author: "fleet" }],
  });
  const takeable = async (trust) => numbers((await fleet({ trust }).frontier()).frontier);
  t.same(await takeable([]), [1, 2]);
  t.same(await takeable(["planner"]), [1, 2], "the user of that name is not the App");
  t.same(await takeable(["Stranger", "app/planner"]), [1, 2, 3, 4]);
  t.same(await takeable(["*"]), [1, 2, 3, 4, 5]);
  matches(t, (await fleet().explain(3)).notes, [/stranger were ignored/]);
});

t.test("priority, then the longest chain, then the lowest number", async (t) => {
  const { ticket, fleet } = createWorld();
  times(4, () => ticket());
  ticket({ labels: [READY, "p1"] });
  ticket({ labels: [READY, "p1", "P0"] });
  ticket({ blockedBy: [3, 4] });
  ticket({ blockedBy: [ticket({ blockedBy: [4] }).number] });
  t.same(numbers((await fleet({ priority: ["p0", "p1"] }).frontier()).frontier), [6, 5, 4, 3, 1, 2]);
});

t.test("a renamed label is the one that counts", async (t) => {
  const { ticket, fleet } = createWorld();
  ticket();
  ticket({ labels: ["AFK"] });
  t.same(numbers((await fleet({ labels: { [READY]: "afk" } }).frontier()).frontier), [2]);
});

t.test("settling is judged on GitHub's time", async (t) => {
  const { ticket, fleet, clock } = createWorld();
  ticket({ createdAt: clock.now() });
  const ahead = fleet({ clock: { ...clock, now: () => clock.now() + 3_600_000 } });
  t.same(reasons(await ahead.frontier()), { 1: "settling" });
  await clock.advance(30_000);
  t.same(reasons(await ahead.frontier()), {});
});

t.test("an awkward body spoils nothing but its own Ticket", async (t) => {
  const { ticket, fleet } = createWorld();
  ticket({ body: `${"> ".repeat(5000)}x` });
  ticket({ body: `- [ ] x\n\nBlocked by: ${times(101, (i) => `#${i + 1000}`).join(" ")}` });
  const last = [...Object.values(awkwardBodies).slice(0, 3), "- [ ] x"]
    .map((body) => ticket({ body }))
    .at(-1);
  const found = await fleet().frontier();
  matches(t, reasons(found), { 1: "too-complex", 2: "too-complex" });
  t.ok(numbers(found.frontier).includes(last.number));
});

t.test("explain follows the chain, names a cycle and notes a dropped blocker", async (t) => {
  const { repo, ticket, fleet } = createWorld();
  ticket();
  ticket({ state: "closed", stateReason: "not_planned" });
  ticket({ blockedBy: [1, 2] });
  ticket({ blockedBy: [3] });
  matches(t, await fleet().explain(4), {
    takeable: false,
    reasons: [{ reason: "blocked" }],
    chain: [
      { ref: "#4" },
      { ref: "#3", blockedBy: ["#1", "#2"] },
      { ref: "#1", state: "takeable" },
      { ref: "#2", state: "not-planned" },
    ],
    movable: ["#1"],
    notes: [/#2 was closed as not planned/],
  });
  repo.block(1, 4);
  matches(t, await fleet().explain(4), {
    cycles: [["#4", "#3", "#1"]],
    reasons: [{ detail: /#4 → #3 → #1 → #4/ }],
  });
  matches(t, (await fleet().frontier()).skipped[0], { detail: /cycle: #1 → #4 → #3 → #1/ });
});
