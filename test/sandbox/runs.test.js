import t from "tap";
import { matches, throws } from "../support/match.js";
import { setup } from "./setup.js";

const PATH = ".github/workflows/relay.yml";
const expression = (source) => `\${{ ${source} }}`;
const workflow = (queue = "max") => `
name: Relay
run-name: relay ${expression("github.event.client_payload.id")}
on: { repository_dispatch: { types: [go] } }
concurrency: { group: relay, queue: ${queue} }
env: { A: workflow, B: 1 }
jobs:
  relay:
    timeout-minutes: 10
    env: { A: job }
    steps:
      - env:
          TOKEN: ${expression("secrets.FLEET || github.token")}
          KEY: ${expression("secrets.KEY")}
`;

function relay(runner, { yaml = workflow(), ...options } = {}) {
  const world = setup(options);
  world.repo.installWorkflow(PATH, yaml, runner, { secrets: { KEY: "k" } });
  const go = async (client_payload = {}, event_type = "go", init = {}) =>
    (await world.rest("POST /dispatches", { event_type, client_payload }, init)).code;
  const states = () => world.repo.runs.map(({ status, conclusion }) => conclusion ?? status);
  return { ...world, go, states };
}

t.test("a dispatch is checked, and starts only workflows that listen", async (t) => {
  const { github, repo, go } = relay(() => 0);
  t.equal(await go({}, "go", github.addUser("stranger")), 403);
  t.equal(await go({}, "x".repeat(101)), 422);
  t.equal(await go({ ...Array(11).fill(0) }), 422);
  t.equal(await go({ a: "x".repeat(65_527) }), 422);
  t.equal(await go({ a: "x".repeat(65_526) }, "other"), 204);
  t.has(github.requests.at(-1), { write: true, content: false });
  t.same(repo.runs, []);
  throws(t, () => repo.installWorkflow(PATH, workflow().replace("secrets.KEY", "toJSON(vars)")), /toJSON/);
});

t.test("a run gets its event and env, and reports through annotations", async (t) => {
  let job;
  const { clock, repo, rest, go } = relay((given) => {
    job = given;
    job.print("::error title=a%3A%2Cb::x%0Ay%250A::z");
    for (let i = 0; i < 11; i++) job.print(`::notice::${"n".repeat(5000)}`);
    job.print("plain");
    return 3;
  });
  await go({ id: "r1" });
  const [run] = repo.runs;
  const jobs = async () => (await rest(`GET /actions/runs/${run.id}/jobs`)).jobs;
  matches(t, await jobs(), [{ status: "queued", steps: { length: 0 } }]);
  await clock.advance(5000);
  t.has(job.event, { action: "go", sender: { login: "fleet", type: "User" } });
  t.has(job.env, { A: "job", B: "1", KEY: "k", GITHUB_REPOSITORY: "acme/shop", GITHUB_RUN_ID: `${run.id}` });
  t.has(await rest("POST /issues", { title: "x" }, { token: job.env.TOKEN }), { user: { type: "Bot" } });
  t.has(run, { displayTitle: "relay r1", conclusion: "failure", exitCode: 3, log: ["plain"] });
  const [{ check_run_url }] = await jobs();
  const notes = await rest(`GET ${check_run_url.split("acme/shop")[1]}/annotations`);
  t.same(notes[0], { annotation_level: "failure", title: "a:,b", message: "x\ny%0A::z" });
  t.same([notes.length, notes[1].message.length], [11, 4096]);
});

t.test("runs of a group take turns, time out and can be cancelled", async (t) => {
  const signals = [];
  const { clock, repo, rest, go, states } = relay(({ event, signal }) => {
    signals.push(signal);
    const { id } = event.client_payload;
    if (id === 2) throw new Error("broken");
    return id === 0 ? new Promise(() => {}) : 0;
  });
  for (const id of [0, 1, 2, 3]) await go({ id });
  repo.cancelRun(repo.runs[1].id);
  await clock.advance(604_999);
  t.same(states(), ["in_progress", "cancelled", "pending", "pending"]);
  await clock.advance(10_001);
  t.same(states(), ["cancelled", "cancelled", "failure", "success"]);
  t.same(
    signals.map(({ aborted }) => aborted),
    [true, false, false],
  );
  t.equal(repo.runs[2].error.message, "broken");
  t.same((await rest(`GET /actions/runs/${repo.runs[1].id}/jobs`)).jobs, []);
});

t.test("one run may wait, or 100 with queue: max", async (t) => {
  const single = relay(() => 0, { yaml: workflow("single") });
  for (let i = 0; i < 3; i++) await single.go();
  t.same(single.states(), ["queued", "cancelled", "pending"]);
  const max = relay(() => 0);
  for (let i = 0; i < 102; i++) await max.go();
  t.same(max.states(), ["queued", ...Array(100).fill("pending"), "cancelled"]);
});

t.test("run listings filter, page and lag", async (t) => {
  const { clock, rest, go } = relay(() => 0, { listingLagMs: 2000 });
  const titles = async (path) =>
    (await rest(`GET /actions/${path}`)).workflow_runs.map((run) => run.display_title);
  for (const id of [1, 2, 3]) await clock.advance(2000).then(() => go({ id }));
  t.same(await titles("workflows/relay.yml/runs?event=repository_dispatch"), ["relay 2", "relay 1"]);
  t.same(await titles("runs?created=>=2030-01-01T00:00:04Z"), ["relay 2"]);
  t.same(await titles("runs?per_page=1&page=2"), ["relay 1"]);
  t.same(await titles("runs?event=push"), []);
  t.has(await rest("GET /actions/workflows/relay.yml"), { state: "active", path: PATH });
  t.has(await rest("GET /actions/workflows/other.yml"), { code: 404 });
});

t.test("a known user's permission can be read", async (t) => {
  const { rest } = setup();
  t.has(await rest("GET /collaborators/maintainer/permission"), { permission: "write", role_name: "write" });
  t.has(await rest("GET /collaborators/nobody/permission"), { code: 404 });
});
