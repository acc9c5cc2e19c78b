import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import t from "tap";
import { BIN, serveWorld } from "../support/cli.js";
import { READY } from "../support/world.js";

const config = { pace: { gap: "5ms" } };

for (const [source, flags, tried] of [
  ["a token command", [], /Tried \[token\]/],
  ["a token command", ["--no-proxy"], /Tried \[token\]/],
  ["an App", [], /Tried no key/],
  ["an App", ["--no-proxy"], /Tried -----BEGIN RSA PRIVATE KEY-----[\s>]*\[secret\]/],
]) {
  t.test(
    `with ${[source, ...flags].join(" and ")}, a Run's agent can call fleetgate from another folder`,
    async (t) => {
      const { github, host } = await serveWorld(t);
      const app = github.addApp("robot");
      const repo = github.addRepo("acme/app", { collaborators: { [app.login]: "write" } });
      repo.addIssue({ body: "- [ ] it works", labels: [READY] });
      const env =
        source === "an App"
          ? { FLEETGATE_APP_ID: app.id, FLEETGATE_APP_KEY: app.privateKey }
          : { FLEETGATE_TOKEN_COMMAND: "cat ./token" };
      const cli = host({ config, env: { ...env, GH_TOKEN: undefined, GH_REPO: "acme/app" } });
      writeFileSync(join(cli.cwd, "token"), github.token);
      const agent = `cd "$HOME" && "${process.execPath}" "${BIN}" hand-off --reason "Tried ${source === "an App" ? "$(printenv FLEETGATE_APP_KEY || echo no key)" : github.token}"`;
      await cli(["run", ...flags, "--", "sh", "-c", agent]);
      const comments = repo.issue(1).comments.map(({ body }) => body);
      t.ok(tried.test(comments), `${comments}`);
      t.equal((await cli("pace status")).status, 0);
    },
  );
}

t.test("the CLI prints no secret that it was handed by mistake", async (t) => {
  const { github, host } = await serveWorld(t);
  for (const line of [`frontier --token=${github.token}`, `explain ${github.token} --json`, github.token]) {
    const { status, stdout, stderr } = await host()(line);
    t.equal(status, 2);
    t.notOk((stdout + stderr).includes(github.token), stdout + stderr);
  }
});
