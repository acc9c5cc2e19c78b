// The manual's recipes, as written, with the real agents. index.js starts this in a network namespace.
import { readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import t from "tap";
import which from "which";
import { git } from "../support/checkout.js";
import { start } from "../support/cli.js";
import { matches } from "../support/match.js";
import { logsOf, serveForGh } from "../support/real-gh.js";
import { AGENTS } from "./agents.js";
import { serveModel } from "./scripted-model.js";

if (Object.keys(networkInterfaces()).join() !== "lo")
  throw new Error(
    "Real agents may start only where loopback is the only network. Use `npm run test:agents`.",
  );

const page = readFileSync(new URL("../../docs/runs.md", import.meta.url), "utf8");
const COMMANDS = [
  "echo Eggs > basket.txt && git add basket.txt && git commit -m 'Add a basket' -m 'Closes #1'",
  "git push origin HEAD",
  "gh pr create --fill",
  "gh issue comment 1 --body Delivered",
  "env; gh auth token",
];

t.setTimeout(600_000);
for (const [name, agent] of Object.entries(AGENTS)) {
  t.test(`${agent.release} takes a Ticket to a merge`, { timeout: 300_000 }, async (t) => {
    const [recipe] = new RegExp(`^fleetgate run .* -- ${name} .*$`, "m").exec(page);
    t.ok(page.includes(agent.release.split("@").at(-1)), "the manual names the release that is run");
    const { github, repo, remote, clone, ticket } = await serveForGh(t);
    ticket({ title: "Add a basket", body: "It must hold eggs.\n\n- [ ] it works\n" });
    const model = await serveModel(t, agent, COMMANDS);
    const { cwd, env } = clone({ pace: { gap: "10ms", batchGap: "10ms" }, claims: { settle: "0s" } });
    Object.assign(env, agent.configure(model.url, env.HOME));
    // A login shell resets PATH. It must still find gh, as it would one that the system had installed.
    writeFileSync(join(env.HOME, ".profile"), `PATH="$PATH:${dirname(which.sync("gh"))}"\n`);

    const { status, stdout, stderr } = await start("sh", ["-c", recipe], { cwd, env });
    const log = logsOf({ env });
    if (!t.equal(status, 0, recipe)) return t.comment(stdout, stderr, log, model.heard.at(-1)?.slice(-3000));
    matches(t, stdout, /#1 +merged +PR #2/);
    t.equal(git(remote, "show", "main:basket.txt"), "Eggs");
    t.equal(repo.issue(1).state, "closed");
    t.ok(model.heard[0].includes("It must hold eggs."), "the brief reached the model");
    t.ok(model.heard.at(-1).includes("FLEETGATE_TICKET=1"), "so did the agent's environment");
    t.notOk(
      [stdout, stderr, log, ...model.heard].join().includes(github.token),
      "the token is in none of it",
    );
    matches(t, log, /createPullRequest/, "the pull request was opened through the Proxy");
  });
}
