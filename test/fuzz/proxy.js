// Sends a Proxy damaged requests, through its `fetch`: node --import tsx test/fuzz/proxy.js SEED RUNS
// Whatever is sent, the Proxy answers, shows no token, lets no merge through, and keeps the pace and the cap.
import assert from "node:assert";
import { scoped } from "../bench/measure.js";
import { API, proxied, SHOP } from "../support/proxy.js";
import { seeded } from "../support/random.js";
import { createWorld, gaps, isWrite } from "../support/world.js";

const [seed, runs] = process.argv.slice(2).map(Number);
const random = seeded(seed);
const CAP = 2;
const GAP_MS = 3000;
const PIECES = [
  ...'{}()[]"#$:,!@./\\%? \n\t\0\ufeff☕',
  '"""',
  "...",
  "%2F",
  "%65",
  "mutation",
  "null",
  "__proto__",
  "{a".repeat(9000),
];
const VALUES = [null, true, -1, "", "a:b", "constructor", [], [null], {}, "x".repeat(70_000)];

function damagedText(text) {
  if (random.chance(0.6)) return text;
  const at = 1 + random.below(text.length);
  return text.slice(0, at) + random.pick(PIECES) + text.slice(at + random.below(2));
}

function damagedValue(value) {
  if (random.chance(0.05)) return random.pick(VALUES);
  if (typeof value === "string") return damagedText(value);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, damagedValue(item)]));
}

await scoped(async (t) => {
  const world = createWorld({ hourlyLimit: false });
  world.ticket();
  const { number } = world.repo.addPullRequest({ head: "first" });
  const { proxy, run, rest, github, clock } = await proxied(t, {
    world,
    fleet: { gate: { cap: CAP } },
    refuseMerges: true,
  });
  const show = async (path) => (await run(rest(`GET ${SHOP}${path}`))).json;
  const [repositoryId, subjectId, pullRequestId] = await Promise.all(
    ["", "/issues/1", `/pulls/${number}`].map(async (path) => (await show(path)).node_id),
  );
  const mutation = (name, input) => [
    "POST",
    "/graphql",
    {
      query: `mutation M($input: ${name[0].toUpperCase()}${name.slice(1)}Input!) { ${name}(input: $input) { clientMutationId } }`,
      variables: { input },
    },
  ];
  const requests = (head) => [
    ["GET", `${SHOP}/issues?state=all`],
    ["POST", "/graphql", { query: "{ viewer { login } }" }],
    ["POST", `${SHOP}/issues/1/comments`, { body: "Hello" }],
    ["POST", `${SHOP}/pulls`, { title: "Work", head, base: "main" }],
    ["PUT", `${SHOP}/pulls/${number}/merge`, {}],
    mutation("addComment", { subjectId, body: "Hello" }),
    mutation("createPullRequest", { repositoryId, title: "Work", headRefName: head, baseRefName: "main" }),
    mutation("mergePullRequest", { pullRequestId }),
  ];

  const tally = { read: 0, refused: 0 };
  for (let i = 0; i < runs; i++) {
    const [method, path, json] = random.pick(requests(`branch-${i}`));
    const url = `${API}${random.chance(0.5) ? path : damagedText(path)}`;
    const whole = json && JSON.stringify(damagedValue(json));
    const body = whole && random.chance(0.2) ? damagedText(whole) : whole;
    const text = await run(proxy.fetch(url, { method, body }).then((response) => response.text()));
    const shown = `Run ${i}: ${method} ${url.slice(0, 200)} ${body?.slice(0, 500)} gave ${text.slice(0, 500)}`;
    assert(!text.includes("The Proxy failed") && !text.includes(github.token), shown);
    tally[text.includes("fleetgate: ") ? "refused" : "read"]++;
    await clock.advance(random.below(GAP_MS));
  }

  const landed = github.requests.filter((request) => isWrite(request) && request.status < 300);
  assert(landed.length > 1 && Math.min(...gaps(landed)) >= GAP_MS, "the pace was kept");
  assert.equal((await show("/pulls")).length, CAP);
  assert.equal((await show(`/pulls/${number}`)).merged, false);
  assert.deepEqual(Object.keys(Object.prototype), []);
  console.log(JSON.stringify(tally));
});
