import t from "tap";
import { git } from "../../support/checkout.js";
import { bestFor, playNight, TROUBLES } from "../../support/troubled-night.js";
import { HOUR, times } from "../../support/world.js";

const updates = ({ github }) => github.requests.filter(({ path }) => path.endsWith("/update-branch"));

t.test("one Run meets every kind of trouble, and wastes no agent start", async (t) => {
  // The impossible Tickets go first, where they could starve the rest.
  const troubles = Object.keys(TROUBLES)
    .filter((trouble) => TROUBLES[trouble].end !== "open")
    .reverse();
  const { tickets, endedEarly } = await playNight(troubles);
  t.strictSame(tickets, bestFor(troubles));
  t.equal(endedEarly, false);
});

t.test("where branches must be up to date, good Tickets are updated once at most", async (t) => {
  const troubles = times(6, () => "none");
  const { tickets, world } = await playNight(troubles);
  t.strictSame(tickets, bestFor(troubles));
  const paths = updates(world).map(({ path }) => path);
  t.ok(paths.length > 0, "some fell behind");
  t.strictSame(paths, [...new Set(paths)]);
});

t.test("on real git, conflicts are resolved, branches updated, and a person's push left alone", async (t) => {
  const troubles = ["conflict", "none", "none", "a person pushes"];
  const { tickets, world, remote } = await playNight(troubles, { realGit: true, limitMs: 2 * HOUR });
  t.strictSame(tickets, bestFor(troubles));
  t.ok(updates(world).length > 0, "some fell behind");
  t.equal(git(remote, "ls-tree", "--name-only", "main"), "ticket-1.txt\nticket-2.txt\nticket-3.txt");
  t.equal(git(remote, "show", "main:ticket-1.txt"), "Version 2");
  const { head } = world.repo.issue(4).closedBy[0];
  t.equal(git(remote, "log", "-1", "--format=%an", head), "maintainer");
});
