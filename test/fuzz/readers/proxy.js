// What a client sends the Proxy, through its `fetch`.
import assert from "node:assert";
import { API, proxied, SHOP } from "../../support/proxy.js";
import { createWorld, gaps, isWrite } from "../../support/world.js";
import { damagedText, damagedValue } from "../damage.js";

const CAP = 2;
const GAP_MS = 3000;
const PIECES = [
  ...'{}()[]"#$:,!@./\\%? \n\t\0\ufeff☕',
  ...['"""', "...", "%2F", "%65", "%00", "/../", "mutation", "null", "__proto__", "{a".repeat(9000)],
];
const METHODS = ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const HEADERS = [
  ["content-type", "application/x-www-form-urlencoded"],
  ["content-type", "application/json; charset=utf-16"],
  ["content-encoding", "gzip"],
  ["content-length", "1"],
  ["authorization", "Basic ???"],
  ["accept", "application/vnd.github.diff"],
  ["if-none-match", "*"],
];

function mutation(name, input, wrap = (field) => `{ ${field} }`) {
  const type = `${name[0].toUpperCase()}${name.slice(1)}Input!`;
  const query = `mutation M($input: ${type}) ${wrap(`${name}(input: $input) { clientMutationId }`)}`;
  return ["POST", "/graphql", { query, variables: { input } }];
}

/** Whatever is sent, the Proxy answers, shows no token, lets no merge through, and keeps the pace and the cap. */
export async function proxyRequests(random, t) {
  const world = createWorld({ hourlyLimit: false });
  world.ticket();
  const { number } = world.repo.addPullRequest({ head: "first" });
  const closed = world.repo.addPullRequest({ head: "closed", state: "closed" }).number;
  const { proxy, run, rest, github, clock } = await proxied(t, {
    world,
    fleet: { gate: { cap: CAP } },
    refuseMerges: true,
  });
  const show = async (path) => (await run(rest(`GET ${SHOP}${path}`))).json;
  const [repositoryId, subjectId, pullRequestId, closedId] = await Promise.all(
    ["", "/issues/1", `/pulls/${number}`, `/pulls/${closed}`].map(async (path) => (await show(path)).node_id),
  );
  const requests = (head) => [
    ["GET", `${SHOP}/issues?state=all`],
    ["POST", "/graphql", { query: "{ viewer { login } }" }],
    ["POST", `${SHOP}/issues/1/comments`, { body: "Hello" }],
    ["POST", `${SHOP}/pulls`, { title: "Work", head, base: "main" }],
    ["PATCH", `${SHOP}/${random.pick(["pulls", "issues"])}/${closed}`, { state: "open" }],
    ["PUT", `${SHOP}/pulls/${number}/merge`, {}],
    mutation("addComment", { subjectId, body: "Hello" }),
    mutation("createPullRequest", { repositoryId, title: "Work", headRefName: head, baseRefName: "main" }),
    mutation("reopenPullRequest", { pullRequestId: closedId }),
    mutation("mergePullRequest", { pullRequestId }),
    mutation(
      "mergePullRequest",
      { pullRequestId },
      (field) => `{ ...F } fragment F on Mutation { a: ${field} }`,
    ),
  ];
  const sometimesDamaged = (text, chance = 0.2) =>
    damagedText(random, text, PIECES, Number(random.chance(chance)), 50);
  let branches = 0;

  return {
    make() {
      const [method, path, json] = random.pick(requests(`branch-${branches++}`));
      return {
        // The first slash stays, so the request stays one for the sandbox.
        url: `${API}/${sometimesDamaged(path.slice(1))}`,
        method: random.chance(0.1) ? random.pick(METHODS) : method,
        headers: random.chance(0.2) ? [random.pick(HEADERS)] : [],
        body:
          json && sometimesDamaged(JSON.stringify(damagedValue(random, json, 0.04, sometimesDamaged)), 0.1),
      };
    },
    async read({ url, ...init }) {
      const text = await run(proxy.fetch(url, init).then((response) => response.text()));
      assert(!text.includes("The Proxy failed") && !text.includes(github.token), text);
      assert(world.repo.items.get(number).state !== "merged", "it was merged");
      const open = [...world.repo.items.values()].filter(({ head, state }) => head && state === "open");
      assert(open.length <= CAP, "the cap was passed");
      await clock.advance(random.below(GAP_MS));
      return text.includes("fleetgate: ") ? "refused" : undefined;
    },
    async end() {
      const landed = github.requests.filter((request) => isWrite(request) && request.status < 300);
      assert(landed.length > 1 && gaps(landed).every((gap) => gap >= GAP_MS), "the pace was broken");
      assert.equal((await show("/pulls")).length, CAP, "the Gate was never full");
    },
  };
}
