import t from "tap";
import { RATE_LIMITS } from "../../../lib/sandbox/mod.ts";
import { matches, rejects } from "../../support/match.js";
import { API, proxied, SHOP } from "../../support/proxy.js";
import { createWorld, gaps, isWrite, READY, times } from "../../support/world.js";

const CREATE_PULL =
  "mutation Any($input: CreatePullRequestInput!) { createPullRequest(input: $input) { pullRequest { id url } } }";
const COMMENT =
  'mutation($id: ID!) { addComment(input: { subjectId: $id, body: "Hello" }) { clientMutationId } }';
const PACED = { headers: { "x-fleetgate-paced": "1" } };
const sent = ({ github }) => github.requests.filter(isWrite);
const statuses = (replies) => replies.map(({ status }) => status).sort();
const openPull = ({ rest }, head) => rest(`POST ${SHOP}/pulls`, { title: "Work", head, base: "main" });
const nodeOf = async ({ run, rest }, path) => (await run(rest(`GET ${SHOP}${path}`))).json.node_id;

async function claimed(t, { cap = 1, lane, ...options } = {}) {
  const world = createWorld();
  const fleet = { gate: { cap } };
  world.ticket(lane && { labels: [READY, lane] });
  const worker = world.worker(fleet);
  const { claim } = await worker.next({ lane });
  const { id } = claim;
  await world.clock.advance(10_000);
  world.github.requests.length = 0;
  return { ...(await proxied(t, { world, fleet, claim: id, ...options })), claim: id };
}

t.test(
  "writes keep the pace and reads do not wait; one that would wait over two minutes is refused at once",
  async (t) => {
    const world = await proxied(t);
    const { run, rest, clock, lines, repo } = world;
    const start = clock.now();
    const answered = [];
    const create = (i) =>
      rest(`POST ${SHOP}/issues`, { title: `Issue ${i}` }).finally(() => answered.push(clock.now() - start));
    const read = rest(`GET ${SHOP}`).then(({ status }) => [status, clock.now() - start]);
    const replies = await run(Promise.all(times(12, create)));
    t.same(await read, [200, 0]);
    t.same(gaps(sent(world)).slice(0, 3), [3000, 3000, 3000]);
    t.ok(Math.max(...answered) <= 123_000, `${answered}`);
    const refused = replies.filter(({ status }) => status !== 201);
    t.equal(repo.items.size, 12 - refused.length);
    matches(t, refused.at(-1), {
      status: 403,
      json: {
        message:
          /^fleetgate: Nothing was sent: waiting for .* would take over 2 min\. Do other work, and send it again at 2030-\S+ or later\.$/,
      },
    });
    t.equal(answered[1], 0);
    t.same(
      [lines.length, new Set(lines)],
      [12, new Set(["POST /issues in acme/shop: HTTP 201", "POST /issues in acme/shop: refused, throttled"])],
    );
  },
);

t.test(
  "a rate limit stops the fleet, is waited out if short, and is refused with its end if long",
  async (t) => {
    const world = await proxied(t);
    const { run, rest, graphql, github, clock, worker } = world;
    const limit = (seconds) => RATE_LIMITS.restSecondaryRetryAfter.reply(clock.now(), seconds);
    github.inject({ when: isWrite, fault: limit(90) });
    t.equal((await run(rest(`POST ${SHOP}/issues`, { title: "x" }))).status, 201);
    t.same(gaps(sent(world)), [90_000]);

    const start = clock.now();
    github.inject({ fault: limit(30) });
    t.same([(await run(rest(`GET ${SHOP}`))).status, clock.now() - start], [200, 30_000]);

    const errors = [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }];
    github.inject({ fault: () => Response.json({ errors }, { headers: { "retry-after": "600" } }) });
    matches(t, await run(graphql("{ viewer { login } }")), {
      status: 200,
      json: { errors: [{ message: /again at 2030-01-01T00:12:0/ }] },
    });
    await worker({ pace: { maxWait: "1h" } }).write({
      actions: [{ op: "issue_create", title: "Another host" }],
    });
    t.ok(sent(world).at(-1).at >= start + 630_000);
  },
);

t.test("a rejected token is replaced, and one that cannot be is no 401", async (t) => {
  const world = createWorld();
  let token = world.github.addToken("fleet");
  const { run, rest, github } = await proxied(t, { world, fleet: { token: async () => token } });
  await run(rest(`POST ${SHOP}/issues`, { title: "One" }));
  github.revokeToken(token);
  token = github.addToken("fleet");
  t.equal((await run(rest(`GET ${SHOP}`))).status, 200);
  github.revokeToken(token);
  matches(t, await run(rest(`GET ${SHOP}`)), { status: 403, json: { message: /GitHub rejected the token/ } });
});

t.test("a token that was replaced before the Proxy's first request is masked too", async (t) => {
  const world = createWorld();
  const token = async () => world.github.addToken("fleet");
  const { run, rest, context, repo } = await proxied(t, { world, fleet: { token } });
  const old = await context.tokens.current();
  await run(context.tokens.refresh(old));
  await run(rest(`POST ${SHOP}/issues`, { title: "Oops", body: old }));
  t.equal(repo.issue(1).body, "[token]");
});

t.test("with no Claim, pull requests sent at once by REST and GraphQL keep the cap", async (t) => {
  const world = await proxied(t, { fleet: { gate: { cap: 2 } } });
  const { run, graphql, repo } = world;
  const input = { repositoryId: await nodeOf(world, ""), title: "Work", baseRefName: "main" };
  const byGraphql = (headRefName) => graphql(CREATE_PULL, { input: { ...input, headRefName } });
  await run(Promise.all([openPull(world, "a"), byGraphql("b"), openPull(world, "c"), byGraphql("d")]));
  t.equal(repo.items.size, 2);
  matches(t, await run(byGraphql("e")), {
    status: 200,
    json: { errors: [{ message: /^fleetgate: The Gate is closed: 2 open/ }] },
  });
  matches(t, await run(world.rest(`POST ${SHOP}/%70ulls/`, { title: "x", head: "f", base: "main" })), {
    status: 403,
  });
  t.equal(
    (await run(world.rest(`POST ${SHOP}/pulls`, { title: "x", head: "g", base: "main" }, PACED))).status,
    201,
  );
});

t.test("a pull request is reopened only if the Gate has room, by whichever route", async (t) => {
  const world = await proxied(t, { fleet: { gate: { cap: 1 } } });
  const { run, rest, graphql, repo } = world;
  const [a, b] = ["a", "b"].map((head) => repo.addPullRequest({ head }).number);
  const issue = world.ticket().number;
  const setState = (path, state) => rest(`PATCH ${SHOP}${path}`, { state });
  for (const number of [a, b, issue]) repo.close(number);
  const both = await run(Promise.all([a, b].map((number) => setState(`/pulls/${number}`, "open"))));
  t.same(statuses(both), [200, 403]);

  const [open, closed] = both[0].status === 200 ? [a, b] : [b, a];
  const message = /The Gate is closed: 1 open/;
  matches(t, await run(setState(`/issues/${closed}`, "open")), { status: 403, json: { message } });
  const id = await nodeOf(world, `/pulls/${closed}`);
  const reopen = `reopenPullRequest(input: { pullRequestId: "${id}" }) { clientMutationId }`;
  const update = `updatePullRequest(input: { pullRequestId: "${id}", state: OPEN }) { clientMutationId }`;
  for (const field of [reopen, update])
    matches(t, await run(graphql(`mutation { ${field} }`)), { json: { errors: [{ message }] } });
  matches(t, await run(graphql(`mutation { ${reopen} ${update} }`)), {
    json: { errors: [{ message: /Open one in each request/ }] },
  });
  const actions = [{ op: "issue_patch", issue: closed, state: "open" }];
  const worker = world.worker({ gate: { cap: 1 } });
  await rejects(t, worker.write({ actions }), { code: "gate-closed" });

  // None of these takes a place.
  t.equal((await run(setState(`/issues/${issue}`, "open"))).status, 200);
  t.equal((await run(setState(`/pulls/${open}`, "open"))).status, 200);
  t.equal((await run(setState("/issues/99", "open"))).status, 404);
  repo.close(open);
  await world.clock.advance(60_000);
  await worker.write({ actions });
  t.equal(repo.items.get(closed).state, "open");
});

t.test("a Claim's slot reopens the pull request of its own branch, and no other", async (t) => {
  const world = await claimed(t);
  const { run, rest, repo } = world;
  async function reopen(head) {
    const { number } = repo.addPullRequest({ head });
    repo.close(number);
    await world.clock.advance(60_000);
    return (await run(rest(`PATCH ${SHOP}/pulls/${number}`, { state: "open" }))).status;
  }
  t.same([await reopen("other"), await reopen(world.board().entries[0].lease.branch)], [403, 200]);
});

t.test("during a pause no merge passes, of an agent or of a Stroke, and other writes do", async (t) => {
  const world = await proxied(t);
  const { run, rest, graphql, repo, worker } = world;
  const { number } = repo.addPullRequest({ head: "work" });
  const id = await nodeOf(world, `/pulls/${number}`);
  const merge = () => run(rest(`PUT ${SHOP}/pulls/${number}/merge`, {}));
  await worker().pause({ reason: "release day" });
  const message = /Nothing is merged while the fleet is paused by fleet: release day/;
  matches(t, await merge(), { status: 403, json: { message } });
  for (const name of ["mergePullRequest", "enablePullRequestAutoMerge", "enqueuePullRequest"]) {
    const query = `mutation { ${name}(input: { pullRequestId: "${id}" }) { clientMutationId } }`;
    matches(t, await run(graphql(query)), { json: { errors: [{ message }] } });
  }
  await rejects(t, worker().write({ actions: [{ op: "automerge_enable", pr: number }] }), {
    code: "paused",
    message,
  });
  t.same(sent(world), []);
  t.equal((await run(rest(`POST ${SHOP}/issues`, { title: "x" }))).status, 201);
  await worker().resume();
  t.equal((await merge()).status, 200);
});

t.test("a Claim's slot is good for one pull request, which is recorded as its own", async (t) => {
  const world = await claimed(t);
  const replies = await world.run(Promise.all([openPull(world, "one"), openPull(world, "two")]));
  t.same(statuses(replies), [201, 403]);
  const { number, head } = replies.find(({ status }) => status === 201).json;
  t.equal(world.board().entries[0].pull, number);
  matches(
    t,
    await world.run(world.rest(`POST ${SHOP}/pulls`, { title: "Again", head: head.ref, base: "main" })),
    {
      json: { message: /exists already, at \S+\/pull\/2\./ },
    },
  );
});

t.test("a second pull request passes if there is room, and does not replace the first", async (t) => {
  const world = await claimed(t, { cap: 2 });
  const replies = await world.run(Promise.all(["one", "two", "three"].map((head) => openPull(world, head))));
  t.same([statuses(replies), world.board().entries[0].pull], [[201, 201, 403], 2]);
});

t.test("nor does it land in the place of a first that a person has closed", async (t) => {
  const { fleet, repo, run, ticket } = createWorld();
  ticket();
  async function work({ branch, proxy }) {
    const { fetch } = await proxy();
    const open = (head) =>
      fetch(`${API}${SHOP}/pulls`, {
        method: "POST",
        body: JSON.stringify({ title: "Work", head, base: "main" }),
      });
    repo.close((await (await open(branch)).json()).number);
    await open("side-task");
  }
  await run(fleet().run({ work, land: true }));
  t.strictSame([repo.issue(1).state, repo.pullRequest(3).state], ["open", "open"]);
});

t.test("a Claim with no slot waits for room, for as long as any write is held", async (t) => {
  const world = await claimed(t, { lane: "cleanup" });
  const { run, clock, repo, rest } = world;
  const { number } = repo.addPullRequest({ head: "old" });
  const start = clock.now();
  matches(t, await run(openPull(world, "one")), {
    status: 403,
    json: { message: /The Gate is closed: .* It stayed so for 2 min, and nothing was sent/ },
  });
  t.equal(clock.now() - start, 123_000);
  const held = openPull(world, "one");
  await clock.advance(20_000);
  t.equal((await run(rest(`PATCH ${SHOP}/issues/${number}`, { state: "closed" }))).status, 200);
  matches(t, await run(held), { status: 201 });
});

t.test("a lost Claim's writes are refused, also one that was held; it may still read", async (t) => {
  const world = await claimed(t);
  const { run, rest, clock, claim } = world;
  const comment = () => rest(`POST ${SHOP}/issues/1/comments`, { body: "Hello" });
  // The next after these waits for the burst rule.
  for (let i = 0; i < 4; i++) t.equal((await run(comment())).status, 201);
  const held = comment();
  await clock.advance(1000);
  const releasing = world.fleet({ pace: { maxWait: "1h" } }).release(claim);
  const lost = { status: 403, json: { message: /^fleetgate: The Claim \S+ is lost/ } };
  matches(t, (await run(Promise.all([releasing, held])))[1], lost);
  matches(t, await run(comment()), lost);
  matches(t, await run(rest(`POST ${SHOP}/issues/1/comments`, { body: "Paced" }, PACED)), lost);
  t.equal((await run(rest(`GET ${SHOP}`))).status, 200);
});

t.test("no way of merging passes under refuseMerges, though its sender has paced it", async (t) => {
  const world = await proxied(t, { refuseMerges: true });
  const { run, rest, graphql } = world;
  const message = /may not merge/;
  for (const init of [undefined, PACED]) {
    matches(t, await run(rest(`PUT ${SHOP}/pulls/1/merge`, {}, init)), { status: 403, json: { message } });
    for (const name of ["mergePullRequest", "enablePullRequestAutoMerge", "enqueuePullRequest"]) {
      const query = `mutation Harmless { x: ${name}(input: { pullRequestId: "1" }) { clientMutationId } }`;
      matches(t, await run(graphql(query, {}, init)), { status: 200, json: { errors: [{ message }] } });
    }
  }
  t.same(world.github.requests, []);
});

t.test("a Claim's agent cannot leave a merge to GitHub, where a pause would not reach it", async (t) => {
  const world = await claimed(t);
  const { run, rest, graphql, repo } = world;
  const { number } = repo.addPullRequest({ head: "fleetgate/1", checks: "pending" });
  const id = await nodeOf(world, `/pulls/${number}`);
  for (const name of ["enablePullRequestAutoMerge", "enqueuePullRequest"]) {
    const query = `mutation { ${name}(input: { pullRequestId: "${id}" }) { clientMutationId } }`;
    matches(t, await run(graphql(query)), { json: { errors: [{ message: /to merge later/ }] } });
  }
  const stroke = `mutation { enablePullRequestAutoMerge(input: { pullRequestId: "${id}" }) { clientMutationId } }`;
  matches(t, await run(graphql(stroke, {}, PACED)), { json: { errors: [{ message: /to merge later/ }] } });
  repo.setChecks(number, "success");
  t.equal(repo.pullRequest(number).state, "open");
  t.equal((await run(rest(`PUT ${SHOP}/pulls/${number}/merge`, {}))).status, 200, "it may merge now");
});

t.test("what fleetgate has paced takes no turn", async (t) => {
  const world = await proxied(t);
  await world.run(Promise.all(times(3, (i) => world.rest(`POST ${SHOP}/issues`, { title: `${i}` }, PACED))));
  t.same([gaps(sent(world)), world.lines.length], [[0, 0], 3]);
  t.same((await world.context.pacer.read(world.context)).state.sent, []);
});

t.test("a write whose client has left is dropped, and costs nothing", async (t) => {
  const world = await proxied(t);
  const { run, rest, clock, lines } = world;
  await run(rest(`POST ${SHOP}/issues`, { title: "First" }));
  const leave = new AbortController();
  const dropped = rejects(t, rest(`POST ${SHOP}/issues`, { title: "Dropped" }, { signal: leave.signal }), {
    name: "AbortError",
  });
  await clock.advance(1000);
  leave.abort();
  await dropped;
  await run(rest(`POST ${SHOP}/issues`, { title: "Next" }));
  t.same([gaps(sent(world)), lines[1]], [[3000], "POST /issues in acme/shop: dropped, as its client left"]);
});

t.test(
  "a create that is repeated after its client left lands once; one that was answered is meant twice",
  async (t) => {
    const { run, rest, github, repo, lines } = await proxied(t);
    const leave = new AbortController();
    const create = (init) => rest(`POST ${SHOP}/issues`, { title: "Once" }, init);
    github.inject({ when: isWrite, fault: (_, proceed) => leave.abort() ?? proceed() });
    await rejects(t, run(create({ signal: leave.signal })), { name: "AbortError" });
    matches(t, await run(create()), { status: 201, json: { number: 1 } });
    t.same([repo.items.size, lines[1]], [1, "POST /issues in acme/shop: a repeat, not sent again"]);
    matches(t, await run(create()), { status: 201, json: { number: 2 } });
  },
);

for (const fault of ["drop-reply", "drop-request"]) {
  t.test(`a create that is repeated after ${fault} lands once`, async (t) => {
    const world = await proxied(t);
    const { run, rest, graphql, github, repo } = world;
    async function twice(send) {
      github.inject({ when: isWrite, fault });
      t.equal((await run(send())).status, 502);
      return run(send());
    }
    matches(t, await twice(() => rest(`POST ${SHOP}/issues`, { title: "Once" })), {
      status: 201,
      json: { number: 1 },
    });
    matches(t, await twice(() => rest(`POST ${SHOP}/issues/1/comments`, { body: "Hi" })), {
      status: 201,
      json: { body: "Hi" },
    });
    const id = await nodeOf(world, "/issues/1");
    const expected =
      fault === "drop-reply"
        ? { errors: [{ message: /exists already, at \S+#issuecomment/ }] }
        : { data: {} };
    matches(t, await twice(() => graphql(COMMENT, { id })), { json: expected });
    t.same([repo.items.size, repo.issue(1).comments.length], [1, 2]);
  });
}

t.test(
  "a pull request whose reply was lost is still recorded, and its repeat is answered with it",
  async (t) => {
    const world = await claimed(t);
    world.github.inject({ when: isWrite, fault: "drop-reply" });
    t.equal((await world.run(openPull(world, "one"))).status, 502);
    t.equal(world.board().entries[0].pull, 2);
    matches(t, await world.run(openPull(world, "one")), { status: 201, json: { number: 2 } });
  },
);

t.test("a renamed repository is followed, and its Gate still holds", async (t) => {
  const world = await proxied(t, { fleet: { repo: "acme/store", gate: { cap: 1 } } });
  world.github.renameRepo("acme/shop", "acme/store");
  t.equal((await world.run(world.rest(`POST ${SHOP}/issues`, { title: "x" }))).status, 201);
  const { id } = (await world.run(world.rest(`GET ${SHOP}`))).json;
  const open = (head) =>
    world.run(world.rest(`POST /repositories/${id}/pulls`, { title: "x", head, base: "main" }));
  t.same(statuses([await open("a"), await open("b")]), [201, 403]);
});

t.test("bad and oversized requests are refused in words, and nothing is sent", async (t) => {
  const { run, rest, graphql, proxy, github } = await proxied(t);
  const notJson = await run(proxy.fetch(`${API}/graphql`, { method: "POST", body: "{" }));
  matches(t, await notJson.json(), { errors: [{ message: /holds no GraphQL document/ }] });
  matches(t, await rest(`POST ${SHOP}/issues`, { body: "x".repeat(26 << 20) }), {
    status: 413,
    json: { message: /larger than 25 MB/ },
  });
  const two = "mutation { a: createPullRequest(input: {}) { x } b: createPullRequest(input: {}) { x } }";
  matches(t, await run(graphql(two)), { json: { errors: [{ message: /Open one in each request/ }] } });
  t.same(github.requests, []);
});

t.test("closing drops what is held", async (t) => {
  const { run, rest, proxy, clock, repo } = await proxied(t);
  await run(rest(`POST ${SHOP}/issues`, { title: "First" }));
  const held = rest(`POST ${SHOP}/issues`, { title: "Held" });
  await clock.advance(1);
  await proxy.close();
  matches(t, await held, { status: 403, json: { message: /Proxy has closed/ } });
  t.equal(repo.items.size, 1);
});
