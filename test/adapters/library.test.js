import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import t from "tap";
import { createSecrets } from "../../lib/shell/secrets.ts";
import { createMemoryStore } from "../../mod.ts";
import { matches, rejects } from "../support/match.js";
import { writePlan } from "../support/plans.js";
import { createWorld } from "../support/world.js";

t.test("a memory store needs no clock", async (t) => {
  const before = Date.now();
  const store = createMemoryStore();
  await store.swap("key", undefined, "kept");
  const { value, now } = await store.read("key");
  t.strictSame([value, now >= before && now <= Date.now()], ["kept", true]);
});

t.test("relative paths start at cwd, and are reported as given", async (t) => {
  const { repo, worker } = createWorld();
  const dir = writePlan([[], [1]]);
  const fleet = worker({ cwd: dirname(dir) });
  const files = ["refunds/spec.md", "refunds/issues/01-step.md", "refunds/issues/02-step.md"];
  matches(t, await fleet.check(["refunds/issues", files[1]]), {
    files: [...files, files[1]].map((path) => ({ path, findings: [] })),
  });
  t.equal((await fleet.graph("refunds")).nodes.length, 2);
  await fleet.publish("refunds");
  await worker({ cwd: dir }).publish(".");
  t.equal(repo.items.size, 3, "it is the same plan from either folder");
});

t.test('"-" is a file like any other, and text is checked as it is given', async (t) => {
  const cwd = t.testdir();
  const fleet = createWorld().worker({ cwd });
  await rejects(t, fleet.check(["-"]), { message: /^- cannot be read/, cause: { code: "ENOENT" } });
  writeFileSync(join(cwd, "-"), "- [ ] filed\n");
  matches(t, (await fleet.check(["-", { path: "draft", text: "- [ ] typed\n" }])).files, [
    { path: "-", criteria: [{ text: "filed" }] },
    { path: "draft", criteria: [{ text: "typed" }] },
  ]);
});

t.test("a bad wait or write is refused, and leaves the ledger whole", async (t) => {
  const { worker, clock } = createWorld();
  const { pace } = worker();
  for (const waitMs of [Number.NaN, Number.POSITIVE_INFINITY, -1, "60", null, clock.now()]) {
    await rejects(t, pace.stop(waitMs), { code: "invalid-input", fix: /milliseconds/ });
  }
  await rejects(
    t,
    pace.exec(async () => {}, { content: "yes" }),
    { code: "invalid-input" },
  );
  await rejects(t, pace.exec("gh"), { code: "invalid-input" });
  await rejects(t, pace.announce(Number.NaN), { code: "invalid-input" });
  matches(t, await pace.status(), { stoppedUntil: null, lastHour: 0 });
  await pace.stop(90_000);
  matches(t, await pace.status(), { nextWrite: { rule: "stop" } });
});

t.test("an error keeps its cause, without the token", async (t) => {
  const { github, worker } = createWorld();
  const thrown = new TypeError(`no route for ${github.token}`);
  const fetch = () => Promise.reject(thrown);
  const error = await rejects(t, worker({ fetch }).frontier(), { code: "github-failed" });
  const causes = ({ cause }) => (cause ? [cause, ...causes(cause)] : []);
  t.equal(causes(error).at(-1), thrown);
  t.notOk(inspect(error, { depth: null }).includes(github.token));
});

t.test("the causes in an AggregateError are scrubbed too", async (t) => {
  const secrets = createSecrets();
  secrets.add("correct-horse-battery");
  const cause = new AggregateError([new Error("sent correct-horse-battery")]);
  t.equal(secrets.scrub(new Error("Failed", { cause })).cause.errors[0].message, "sent [secret]");
});
