import { fileURLToPath } from "node:url";
import t from "tap";
import { script, withRemote } from "../support/checkout.js";
import { serveWorld, start } from "../support/cli.js";
import { matches } from "../support/match.js";
import { writePlan } from "../support/plans.js";
import { DENO, needs, startRedis } from "../support/programs.js";

const SOURCE = fileURLToPath(new URL("../../cli.ts", import.meta.url));

t.test(
  "from source on Deno, with Redis, a proxy and git: a plan is published and drained",
  needs("redis-server"),
  async (t) => {
    const world = await serveWorld(t);
    const { clone, bin } = withRemote(world);
    const { cwd, env } = clone({
      pace: { gap: "1ms", batchGap: "1ms" },
      claims: { settle: "0s" },
      store: (await startRedis(t)).url,
    });
    const proxied = { ...env, GITHUB_API_URL: "", GH_HOST: "github.localhost", HTTP_PROXY: world.url };
    const deno = (...args) =>
      start(DENO, ["run", "-A", "--no-check", SOURCE, ...args], { cwd, env: proxied });
    const agent = script(
      bin,
      "agent",
      "git commit --allow-empty -qm Work; git push -q origin HEAD; fleetgate pr open --title Work",
    );

    matches(t, await deno("publish", writePlan([[], [1]])), { status: 0 });
    matches(t, await deno("run", "1", "--land", "--", agent), { status: 0, stdout: /2 merged/ });
  },
);
