import t from "tap";
import { connect } from "../../../lib/adapters/connect.ts";
import { rejects } from "../../support/match.js";
import { createWorld, platformOf, READY, REPO, times } from "../../support/world.js";

const WORKING = "in-progress";
const CLAIM = { addLabel: WORKING, removeLabel: READY };

/** A world with one Ticket, and a Platform that has already read the repository. */
async function setup() {
  const world = createWorld({ latency: { requestMs: 50 } });
  world.ticket();
  const context = connect(world.options());
  const platform = platformOf(context);
  await world.run(platform.repository(REPO));
  const change = async (change) =>
    world.run(platform.changeIssue((await world.run(platform.issues(REPO, [1])))[0], change));
  const asked = (name) => world.github.requests.filter(({ operation }) => operation === name).length;
  return { ...world, context, platform, change, asked };
}

t.test("facts are remembered for five minutes, unless a label is missing", async (t) => {
  const { repo, clock, run, platform } = await setup();
  const branch = async (options) => (await run(platform.repository(REPO, options))).defaultBranch;
  repo.setDefaultBranch("next");
  t.equal(await branch({ labels: [READY.toUpperCase()] }), "main");
  await clock.advance(300_000);
  t.equal(await branch(), "next");
  repo.createLabel("new");
  t.ok((await run(platform.repository(REPO, { labels: ["New"] }))).labels.has("new"));
});

t.test("reads share a request, which one caller's abort does not spoil for the others", async (t) => {
  const { run, clock, context, platform, asked } = await setup();
  await run(Promise.all(times(5, () => platform.repository(REPO, { fresh: true }))));
  t.equal(asked("Repository"), 2);

  for (const aborted of [0, 1]) {
    const controller = new AbortController();
    const reads = times(2, (i) =>
      context.platform.repository(i === aborted ? { ...context, signal: controller.signal } : context, REPO, {
        fresh: true,
      }),
    );
    clock.sleep(10).then(() => controller.abort("enough"));
    const ends = await run(Promise.allSettled(reads));
    t.same([ends[aborted].reason, ends[1 - aborted].value.name], ["enough", REPO]);
  }
});

t.test("a Stroke's pull request goes to the default branch of the moment", async (t) => {
  const { repo, worker } = createWorld();
  const fleet = worker();
  const open = async (head) => {
    const { results } = await fleet.write({ actions: [{ op: "pr_create", title: "P", head }] });
    return repo.pullRequest(results[0].number).base;
  };
  t.equal(await open("one"), "main");
  repo.setDefaultBranch("next");
  t.equal(await open("two"), "next");
});

t.test("a label that was made again is added all the same", async (t) => {
  const { repo, shown, change, run, platform } = await setup();
  repo.deleteLabel(WORKING);
  repo.createLabel(WORKING);
  const { labelId } = await change(CLAIM);
  t.same(shown(1), [WORKING]);
  t.equal(labelId, (await run(platform.repository(REPO, { fresh: true }))).labels.get(WORKING));
});

t.test("an issue keeps its label when the one to replace it was deleted", async (t) => {
  const { repo, shown, change } = await setup();
  repo.deleteLabel(WORKING);
  await rejects(t, change(CLAIM), { message: /in-progress/ });
  t.same(shown(1), [READY]);
});

t.test("a label that the repository lacks need not be removed", async (t) => {
  const { repo, shown, change, writes } = await setup();
  repo.deleteLabel(READY);
  await change(CLAIM);
  t.same(shown(1), [WORKING]);
  const before = writes().length;
  await change({ removeLabel: READY });
  t.equal(writes().length, before);
});

t.test("a text, a close and a label change are one write", async (t) => {
  const { repo, change, writes } = await setup();
  await change({ text: { body: "- [x] it works" }, close: true, removeLabel: READY });
  t.hasStrict(repo.issue(1), { body: "- [x] it works", state: "closed" });
  t.same([repo.issue(1).labels, writes().length], [[], 1]);
});

t.test("mergeability tells a draft that a person made from one that was opened so", async (t) => {
  const { repo, clock, run, platform, asked } = await setup();
  const [opened, turned, ready] = times(3, (i) => repo.addPullRequest({ draft: i !== 1 }).number);
  await clock.advance(1000 - (clock.now() % 1000));
  const readyAt = clock.now();
  repo.makeDraft(turned);
  repo.markReady(ready);
  t.same(await run(platform.mergeability(REPO, [])), []);
  const found = await run(platform.mergeability(REPO, [ready, opened, turned]));
  t.strictSame(
    found.map(({ draft, madeDraft, readyAt }) => [draft, madeDraft, readyAt]),
    [
      [false, false, readyAt],
      [true, false, undefined],
      [true, true, undefined],
    ],
  );
  t.equal(asked("Mergeability"), 1);
});

t.test("an issue's state follows a rename, but not a transfer", async (t) => {
  const { github, repo, run, platform, worker } = await setup();
  const state = (number = 1) => run(platform.issueState(REPO, number));
  t.same(await state(), { open: true, labels: [READY], assignees: [] });
  t.same(await state(), { open: true, labels: [READY], assignees: [] });
  t.equal(github.requests.at(-1).status, 304);
  t.equal(await state(9), undefined);

  repo.assign(1, "maintainer");
  repo.close(1);
  github.renameRepo(REPO, "acme/store");
  t.same(await state(), { open: false, labels: [READY], assignees: ["maintainer"] });

  github.addRepo("acme/api");
  await worker({ repo: "acme/store" }).write({ actions: [{ op: "transfer", issue: 1, to: "acme/api" }] });
  t.equal(await state(), undefined);
  await rejects(t, run(platform.issueState("acme/unseen", 1)), { code: "no-repository" });
});

t.test("present names come in one request", async (t) => {
  const { github, run, platform, asked } = await setup();
  github.addRepo("acme/api");
  github.renameRepo(REPO, "acme/store");
  t.strictSame(await run(platform.presentNames([REPO, "acme/unseen", "ACME/api"])), [
    "acme/store",
    undefined,
    "acme/api",
  ]);
  t.equal(asked("Names"), 1);
});
