import t from "tap";
import { matches } from "../../support/match.js";
import { createWorld, gaps, numbers, READY, reasons, times } from "../../support/world.js";

t.test("four hosts at once, twice, leave one warning for each issue and reason", async (t) => {
  const { repo, ticket, fleet, worker, run } = createWorld({ latency: { requestMs: 200 } });
  ticket();
  ticket({
    parent: 1,
    body: "## Acceptance criteria\n\n1. [ ] ```\n-[ ] @everyone <!-- fleetgate:guard:body-only-blockers -->",
  });
  ticket({ body: "- [ ] x\n\nBlocked by: #2" });
  ticket({ body: "", comments: ["<!-- ticket-runner:guard:no-criteria -->"] });
  ticket({ body: "", comments: [{ author: "stranger", body: "<!-- fleetgate:guard:no-criteria -->" }] });
  ticket({ blockedBy: [2] });

  const reports = [];
  for (const _ of [1, 2]) reports.push(...(await run(Promise.all(times(4, () => fleet().guard())))));
  t.same(numbers(reports.flatMap(({ skipped }) => skipped.filter(({ warned }) => warned))), [1, 2, 3, 5]);
  const warnings = (number) =>
    repo
      .issue(number)
      .comments.filter(({ author }) => author === "fleet")
      .map(({ body }) => body);
  t.same(
    times(6, (i) => warnings(i + 1).length),
    [1, 1, 1, 0, 1, 0],
  );
  t.same([repo.issue(1).labels, repo.issue(2).labels], [[], [READY]]);
  matches(
    t,
    warnings(2)[0],
    /^<!-- fleetgate:guard:no-criteria -->[\s\S]*\n````text\nline 3: 1\. \[ \] ```\n/,
  );
  matches(t, warnings(3)[0], /line 3: Blocked by: #2[\s\S]*gh issue edit 3 --add-blocked-by 2/);
  t.has(
    reasons(await worker().frontier()),
    { 2: "no-criteria", 5: "no-criteria" },
    "a warning is no criterion",
  );

  repo.editBody(2, "- [ ] x\n\nBlocked by: #3");
  await worker().guard([2]);
  t.equal(warnings(2).length, 2, "a new reason gets its own warning");
});

t.test("next warns after its Claim, and only as far as the burst rule lets it at once", async (t) => {
  const { ticket, worker, writes } = createWorld();
  times(6, () => ticket({ body: "" }));
  ticket();
  t.equal((await worker().next()).ticket.number, 7);
  const visible = writes().filter(({ lease }) => !lease);
  t.same(
    [visible.map(({ content }) => content), gaps(visible)],
    [[false, true, true, true, true], Array(4).fill(3000)],
  );
});
