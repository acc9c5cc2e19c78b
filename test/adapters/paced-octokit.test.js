import { Octokit } from "@octokit/core";
import { throttling } from "@octokit/plugin-throttling";
import t from "tap";
import { systemClock } from "../../lib/adapters/system-clock.ts";
import { RATE_LIMITS } from "../../lib/sandbox/mod.ts";
import { pacedOctokit } from "../../mod.ts";
import { rejects } from "../support/match.js";
import { creates, createWorld, gaps, isWrite } from "../support/world.js";

function script() {
  const world = createWorld();
  const host = world.sharedHost();
  const octokit = new (Octokit.plugin(pacedOctokit))({
    auth: world.github.addToken("fleet"),
    request: { fetch: world.github.fetch },
    fleetgate: world.options(host),
  });
  const create = () => octokit.request("POST /repos/acme/shop/issues", { title: "x" });
  return { ...world, host, octokit, create, writes: () => world.github.requests.filter(isWrite) };
}

t.test("a script's writes share the fleet's ledger, and its reads do not wait", async (t) => {
  const { fleet, host, octokit, create, run, writes, clock } = script();
  await run(fleet(host).write({ actions: creates(2) }));
  const [{ data }] = await run(Promise.all([create(), create()]));
  const comment =
    'mutation($id: ID!) { addComment(input: { subjectId: $id, body: "x" }) { clientMutationId } }';
  await run(octokit.graphql(comment, { id: data.node_id }));
  t.same(gaps(writes()), [3000, 3000, 3000, 111_000]);

  const before = clock.now();
  await run(
    Promise.all([octokit.request("GET /repos/acme/shop/issues"), octokit.graphql("{ viewer { login } }")]),
  );
  t.equal(clock.now(), before);
});

t.test("a script keeps the pace with other hosts", async (t) => {
  const { fleet, create, run, writes } = script();
  await run(fleet().write({ actions: creates(4) }));
  await run(create());
  t.same(gaps(writes()), [3000, 3000, 3000, 113_000]);
});

t.test("a rate limit is waited out; other failures come back as they are, unrepeated", async (t) => {
  const { github, create, run, writes, clock, repo } = script();
  github.inject({ when: isWrite, fault: RATE_LIMITS.restSecondaryRetryAfter.reply(clock.now(), 90) });
  await run(create());
  t.same([gaps(writes()), repo.items.size], [[90_000], 1]);
  github.inject({ when: isWrite, fault: { status: 502 } });
  await rejects(t, run(create()), { status: 502 });
  t.equal(writes().length, 3);
});

t.test("a release is content, as GitHub notifies of it", async (t) => {
  const { github, octokit, run, writes } = script();
  github.inject({ when: isWrite, times: 5, fault: { status: 201 } });
  for (let i = 0; i < 5; i++)
    await run(octokit.request("POST /repos/acme/shop/releases", { tag_name: `v${i}` }));
  t.same(gaps(writes()), [3000, 3000, 3000, 111_000]);
});

// The other plugin waits on the machine's clock, so its own queues are turned down to nothing.
for (const plugins of [
  [pacedOctokit, throttling],
  [throttling, pacedOctokit],
]) {
  t.test(
    `with ${plugins.map(({ name }) => name).join(" before ")}, a write that meets a limit lands once`,
    async (t) => {
      const { github, repo, options, clock, events } = createWorld({ clock: systemClock });
      const atOnce = { key: () => ({ schedule: async () => {} }) };
      const octokit = new (Octokit.plugin(...plugins))({
        auth: github.token,
        request: { fetch: github.fetch },
        fleetgate: options({ pace: { gap: "50ms" } }),
        throttle: {
          write: atOnce,
          notifications: atOnce,
          onRateLimit: () => true,
          onSecondaryRateLimit: () => true,
        },
      });
      const create = () => octokit.request("POST /repos/acme/shop/issues", { title: "x" });
      github.inject({ when: isWrite, fault: RATE_LIMITS.restSecondaryRetryAfter.reply(clock.now(), 1) });
      await create();
      await create();
      const [afterLimit, afterWrite] = gaps(github.requests.filter(isWrite));
      t.same([repo.items.size, afterLimit >= 1000, afterWrite >= 50], [2, true, true]);
      t.ok(events.some(({ type }) => type === "wait"));
    },
  );
}
