import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { connect } from "../../../lib/adapters/connect.ts";
import { createFileStore } from "../../../lib/adapters/stores/file.ts";
import { createMemoryStore } from "../../../lib/adapters/stores/memory.ts";
import { createRedisStore } from "../../../lib/adapters/stores/redis.ts";
import { systemClock as clock } from "../../../lib/adapters/system-clock.ts";
import { serveGit } from "../../support/git-backend.js";
import { rejects } from "../../support/match.js";
import { needs, startRedis } from "../../support/programs.js";
import { createWorld, REPO, scratch } from "../../support/world.js";
import { storeContract } from "./contract.js";

t.test("memory", async (t) => {
  const store = createMemoryStore(clock);
  storeContract(t, { open: () => store, clock });
});

t.test("file", async (t) => {
  const root = scratch();
  storeContract(t, { open: () => createFileStore(root, clock), clock });
  t.test("old keys are pruned", async (t) => {
    const store = createFileStore(root, clock);
    for (const key of ["j/old", "j/young"]) await store.swap(key, undefined, "1", 60_000);
    for (const name of ["j/old", "j/.pruned"]) utimesSync(join(root, name), 0, 0);
    await store.swap("j/new", undefined, "1", 60_000);
    t.same(
      ["old", "young", "new"].map((name) => existsSync(join(root, "j", name))),
      [false, true, true],
    );
  });
});

t.test("github", async (t) => {
  const { options, clock, run } = createWorld({ latency: { requestMs: 300 } });
  storeContract(t, { open: () => connect(options()).boardOf(REPO).store, clock, run });
});

t.test("github, on real git", async (t) => {
  const { options } = createWorld({ clock });
  const { url, close } = await serveGit();
  t.teardown(close);
  const env = { FLEETGATE_STATE_DIR: scratch(), GITHUB_API_URL: url };
  storeContract(t, { open: () => connect(options({ fetch, env })).boardOf(REPO).store, clock });
});

t.test("redis", needs("redis-server"), async (t) => {
  const { url, up, down } = await startRedis(t);
  storeContract(t, { open: () => createRedisStore(url), clock });
  await t.test("it rides out a restart, and names the alternatives when there is no server", async (t) => {
    const store = createRedisStore(url);
    await store.swap("kept", undefined, "1");
    await down();
    const reading = store.read("kept");
    await rejects(t, createRedisStore(url.replace("//", "//:hunter2@")).read("kept"), {
      exitCode: 3,
      message: `Redis at ${url} cannot be used: connect ECONNREFUSED ${new URL(url).host}`,
      fix: /"github".*"file"/,
    });
    await up();
    t.equal((await reading).value, "1");
  });
});
