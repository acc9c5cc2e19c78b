import t from "tap";
import { EMPTY_BOARD } from "../../../lib/core/claims/board.ts";
import { newsIn } from "../../../lib/core/watching/activity.ts";
import { bearsOn, outlastsListing, withUpdates } from "../../../lib/core/watching/candidates.ts";
import { isStillFull } from "../../../lib/core/watching/full-gate.ts";
import { hasLapsed, suspicionOf } from "../../../lib/core/watching/suspects.ts";

const repo = "acme/shop";
const READY = "ready-for-agent";
const LABELS = {
  [READY]: READY,
  "in-progress": "in-progress",
  "ready-for-human": "ready-for-human",
  "needs-info": "needs-info",
  "needs-triage": "needs-triage",
  wontfix: "wontfix",
};
const update = (number, more) => ({
  kind: "issue",
  id: `I${number}`,
  repo,
  number,
  open: true,
  labels: [READY],
  assignees: [],
  version: "a",
  ...more,
});
const closedPull = (number) => update(number, { kind: "pull-request", open: false });
const seen = (...updates) => new Map(updates.map((one) => [one.number, one]));
const link = (number, open = true, home = repo) => ({ repo: home, number, open });
const entry = (number, lease, pull) => ({
  repo,
  number,
  pull,
  lease: {
    id: `c${number}`,
    phase: "held",
    login: "me",
    assigned: true,
    since: 0,
    expiresAt: 100,
    slot: true,
    ...lease,
  },
});

t.test("news is what differs from the last look, unless all that is listed may", async (t) => {
  const updates = [update(3), update(2, { version: "b" }), update(1)];
  t.same(newsIn({ updates, truncated: true }, seen(update(1), update(2))), updates.slice(0, 2));
  t.same(newsIn({ updates, truncated: true }, seen(...updates)), []);
  t.equal(newsIn({ updates, truncated: true }, seen(update(3))), undefined);
  t.same(newsIn({ updates, truncated: false }, seen()), updates);
});

t.test("updates add, change and remove Candidates, and close their blockers", async (t) => {
  const outline = (number, blockers = [], labels = [READY]) => ({
    id: `I${number}`,
    repo,
    number,
    labels,
    blockers,
  });
  const before = [
    outline(1),
    outline(2),
    outline(3, [link(1), link(1, true, "acme/other"), link(9)]),
    outline(4, [link(9)]),
  ];
  const updates = [
    update(1, { open: false }),
    update(2, { labels: [] }),
    update(4, { labels: [READY, "p1"] }),
    update(5),
    update(6, { kind: "pull-request" }),
  ];
  t.same(withUpdates(before, updates, READY), [
    outline(3, [link(1, false), link(1, true, "acme/other"), link(9)]),
    outline(4, [link(9)], [READY, "p1"]),
    outline(5),
  ]);
});

t.test("an update bears on its issue, and on those that wait on it", async (t) => {
  const subject = {
    issue: { number: 1, blockers: [link(2), link(5, true, "acme/other")], pullRequests: [link(3), link(7)] },
    reading: { unlinked: [{ number: 4 }, { number: 8 }] },
  };
  const bearing = (open) => [1, 2, 3, 4, 5, 6].filter((number) => bearsOn(update(number, { open }), subject));
  t.same(bearing(false), [1, 2, 3, 4]);
  t.same(bearing(true), [1, 3, 4]);
});

t.test(
  "a Candidate outlasts a listing only if its blockers are all that could differ, and do not",
  async (t) => {
    const subject = { issue: { blockers: [link(2), link(3, false)] } };
    t.ok(outlastsListing(subject, { openBlockers: 1 }, undefined));
    t.ok(outlastsListing(subject, { openBlockers: 1 }, { reason: "blocked" }));
    t.notOk(outlastsListing(subject, { openBlockers: 1 }, { reason: "spec" }));
    t.notOk(outlastsListing(subject, { openBlockers: 0 }, { reason: "blocked" }));
    t.notOk(outlastsListing(subject, undefined, undefined));
  },
);

t.test("a lease lapses at its time, unless it is delivered", async (t) => {
  t.same(
    [99, 100].map((now) => hasLapsed(entry(1).lease, now)),
    [false, true],
  );
  t.notOk(hasLapsed(entry(1, { phase: "delivered" }).lease, 100));
});

t.test("a Claim at rest is suspect once its issue is taken away or its pull request closes", async (t) => {
  const held = update(1, { labels: ["in-progress"], assignees: ["me"] });
  const of = (phase, ...updates) => suspicionOf(entry(1, { phase }, 2), seen(...updates), LABELS);
  t.equal(of("held"), undefined);
  t.equal(of("held", held, update(2, { kind: "pull-request" })), undefined);
  t.equal(of("merging", closedPull(2)), undefined);
  const suspicions = [
    of("held", closedPull(2)),
    of("delivered", closedPull(2)),
    of("held", { ...held, open: false }),
    of("held", { ...held, open: false }, closedPull(2)),
    of("held", { ...held, open: false, version: "b" }),
  ];
  t.equal(new Set(suspicions.filter(Boolean)).size, suspicions.length);
});

t.test("a Gate is still full by what must still keep a place, each counted once", async (t) => {
  const gate = { repos: [repo], pullRequests: [{ number: 10 }], slots: ["c1"] };
  const isFull = (more, entries, updates = []) =>
    isStillFull({ gate: { ...gate, ...more }, at: 5 }, { ...EMPTY_BOARD, entries }, seen(...updates), 50);
  const places = (...args) => [1, 2, 3, 4].filter((cap) => isFull({ cap }, ...args)).length;
  t.equal(places([entry(1)]), 2);
  t.equal(places([{ repo, number: 1, pull: 11 }]), 1, "a slot is given back");
  t.equal(places([entry(1, { expiresAt: 50 })]), 1, "a slot lapses");
  t.equal(places([entry(1)], [closedPull(10)]), 1, "a pull request closes");
  t.equal(places([entry(1, {}, 10)]), 1, "a slot's pull request is listed");
  t.equal(places([entry(1, {}, 11)]), 2, "a slot has a new pull request");
  t.equal(places([entry(2, { phase: "delivered", slot: false }, 11)]), 2, "a delivery");
  t.equal(places([entry(2, { since: 5 })]), 1, "an older slot may be the listed pull request's");
  t.equal(places([entry(2, { since: 6 })]), 2, "a new slot");
  t.equal(places([entry(2, { since: 6, slot: false }, 11)]), 1, "a Claim with no slot");
  t.notOk(isFull({ cap: 1, repos: [repo, "acme/other"] }, []), "a shared cap");
});
