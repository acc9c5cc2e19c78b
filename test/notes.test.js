import t from "tap";
import { notesDraft } from "../lib/core/standing-issues.ts";
import { rejects } from "./support/match.js";
import { createWorld, mortal, REPO, storeValue, times } from "./support/world.js";

const issues = ({ repo }) => [...repo.items.values()].filter(({ title }) => title === "Notes");
const texts = ({ comments }) => comments.map(({ body }) => body.replace(/\n\n<!--.*-->$/, ""));
const opensIssue = ({ url, write }) => write && url.endsWith(`/repos/${REPO}/issues`);

t.test("hosts that race make one Notes issue, which has every note", async (t) => {
  const world = createWorld({ listingLagMs: 20_000 });
  const notes = times(6, (i) => `note ${i}`);
  const reports = await world.run(Promise.all(notes.map((text) => world.fleet().note(text))));
  t.same(
    issues(world).map(({ labels }) => labels),
    [["needs-triage"]],
  );
  t.same(texts(world.repo.issue(1)).sort(), notes);
  t.same(
    reports.map(({ number }) => number),
    times(6, () => 1),
  );
});

t.test("a note names its Ticket, stays as it was written, and is safe to repeat", async (t) => {
  const world = createWorld();
  const first = await world.worker().note("{{name}} is not filled in", { claim: "12-abc" });
  t.same(await world.worker().note("{{name}} is not filled in", { claim: "12-abc" }), first);
  t.ok(/\/issues\/1#issuecomment-\d+$/.test(first.url), first.url);
  t.same(texts(world.repo.issue(1)), ["Found while working on #12:\n\n{{name}} is not filled in"]);
});

t.test("a lost reply makes no second issue", async (t) => {
  const world = createWorld({ listingLagMs: 20_000 });
  async function fetch(url, init) {
    const reply = await world.github.fetch(url, init);
    if (opensIssue({ url, write: init.method === "POST" })) throw new TypeError("fetch failed");
    return reply;
  }
  await world.run(Promise.all(["a", "b"].map((text) => world.fleet({ fetch }).note(text))));
  t.same(
    issues(world).map((issue) => texts(issue).sort()),
    [["a", "b"]],
  );
});

t.test("nor does a host that dies as it makes the issue", async (t) => {
  const world = createWorld({ listingLagMs: 600_000 });
  const { died, ...doomed } = mortal(world, "after", opensIssue);
  world.fleet(doomed).note("lost");
  await world.run(died);
  await world.worker().note("kept");
  t.same(issues(world).map(texts), [["kept"]]);
});

t.test("once a person closes it, the next notes open one more", async (t) => {
  const world = createWorld({ listingLagMs: 20_000 });
  await world.worker().note("old");
  await world.run(world.clock.sleep(60_000));
  world.repo.close(1);
  await world.run(Promise.all(["old", "new"].map((text) => world.fleet().note(text))));
  t.same(
    issues(world).map((issue) => texts(issue).sort()),
    [["old"], ["new", "old"]],
  );
});

t.test("a store that has forgotten it finds the fleet's own, and no stranger's copy", async (t) => {
  const world = createWorld();
  world.repo.addIssue({ title: "Copy", body: notesDraft({}).body, author: "stranger" });
  await world.worker().note("a");
  await world.run(world.clock.sleep(30 * 24 * 3_600_000));
  t.equal((await world.worker({ store: "memory" }).note("b")).number, 2);
});

t.test("a dry run and a bad note write nothing", async (t) => {
  const world = createWorld();
  t.same(await world.worker().note("a", { dryRun: true }), { number: null, url: null });
  for (const text of [" \n", undefined, "x".repeat(65_536)])
    await rejects(t, world.worker().note(text), { code: "invalid-input" });
  t.same(world.writes(), []);
});

t.test("version 1 of the record still opens", async (t) => {
  const { repo, worker } = createWorld();
  repo.addIssue({ title: "Renamed, and with no marker" });
  const state = [
    { repo: REPO, role: "notes", number: 1 },
    { repo: REPO, role: "dashboard", number: 2, edit: { at: 1 }, basis: "b", tick: { id: "t", at: 1 } },
  ];
  const record = { format: "fleetgate-standing-issues", version: 1, writers: [], state };
  storeValue(repo, "standing-issues_api_github_com", JSON.stringify(record));
  t.equal((await worker().note("a")).number, 1);
});
