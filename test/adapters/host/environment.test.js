import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { connect } from "../../../lib/adapters/connect.ts";
import { findApiUrl, findToken, outputOf } from "../../../lib/adapters/host/environment.ts";
import { throws } from "../../support/match.js";
import { needs } from "../../support/programs.js";
import { createWorld, platformOf, scratch } from "../../support/world.js";

const CORP = "git.corp.test";
const CORP_API = `https://${CORP}/api/v3`;
const CLOUD_API = "https://api.github.com";
const STAND_IN = "http://127.0.0.1:9";
const VARIABLES = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
/** Tokens that each say which variable they came from. */
const tokens = (names = VARIABLES) => Object.fromEntries(names.map((name) => [name, name]));
const withoutGh = (env) => ({ cwd: "/", env: { PATH: scratch(), ...env } });
const withGh = (env, folder = scratch()) => ({
  cwd: folder,
  env: {
    PATH: process.env.PATH,
    HOME: folder,
    GH_CONFIG_DIR: folder,
    GH_TELEMETRY: "0",
    GH_NO_UPDATE_NOTIFIER: "1",
    ...env,
  },
});

t.test("the server is settled first, and the token is the one meant for it", async (t) => {
  for (const [env, ...expected] of [
    [{}, CLOUD_API, "GH_TOKEN"],
    [{ GH_HOST: "", GITHUB_API_URL: "", GH_REPO: "" }, CLOUD_API, "GH_TOKEN"],
    [{ GH_HOST: "API.GitHub.com" }, CLOUD_API, "GH_TOKEN"],
    [{ GH_HOST: "acme.ghe.com" }, "https://api.acme.ghe.com", "GH_TOKEN"],
    [{ GH_HOST: "github.localhost" }, "http://api.github.localhost", "GH_TOKEN"],
    [{ GH_HOST: CORP }, CORP_API, "GH_ENTERPRISE_TOKEN"],
    [{ GH_HOST: `${CORP}:8443` }, `https://${CORP}:8443/api/v3`, "GH_ENTERPRISE_TOKEN"],
    [{ GH_HOST: CORP, GITHUB_API_URL: CLOUD_API }, CORP_API, "GH_ENTERPRISE_TOKEN"],
    [{ GH_HOST: "github.com", GITHUB_API_URL: CORP_API }, CLOUD_API, "GH_TOKEN"],
    [
      { GH_HOST: CORP, GITHUB_API_URL: `http://${CORP}/api/v3` },
      `http://${CORP}/api/v3`,
      "GH_ENTERPRISE_TOKEN",
    ],
    [{ GH_REPO: `${CORP}/acme/shop`, GH_HOST: "github.com" }, CORP_API, "GH_ENTERPRISE_TOKEN"],
    [{ GH_REPO: "github.com/acme/shop", GITHUB_API_URL: CORP_API }, CLOUD_API, "GH_TOKEN"],
    [{ GITHUB_API_URL: CLOUD_API }, CLOUD_API, "GH_TOKEN"],
    [{ GITHUB_API_URL: CORP_API }, CORP_API, "GH_ENTERPRISE_TOKEN"],
    [{ GITHUB_API_URL: `${STAND_IN}/` }, STAND_IN, "GH_TOKEN"],
  ]) {
    const host = withoutGh({ ...tokens(), ...env });
    t.same([findApiUrl(host), findToken(host)], expected, JSON.stringify(env));
  }
});

t.test("a request carries that token to that server", async (t) => {
  const { options, run } = createWorld();
  const sent = [];
  const fetch = async (url, { headers }) => {
    sent.push([url, headers.authorization]);
    return Response.json({ data: { viewer: { login: "ada" } } });
  };
  const { env } = withoutGh({
    ...tokens(),
    GH_HOST: CORP,
    GITHUB_API_URL: CLOUD_API,
    FLEETGATE_STATE_DIR: scratch(),
  });
  await run(platformOf(connect({ ...options(), token: undefined, env, fetch })).viewer());
  t.same(sent, [[`https://${CORP}/api/graphql`, "token GH_ENTERPRISE_TOKEN"]]);
});

t.test("a server named only by GITHUB_API_URL takes GH_TOKEN or GITHUB_TOKEN", async (t) => {
  for (const name of ["GH_TOKEN", "GITHUB_TOKEN"]) {
    t.equal(findToken(withoutGh({ ...tokens([name]), GITHUB_API_URL: CORP_API })), name);
  }
});

t.test("a token for other servers is passed over, and the error says so", async (t) => {
  throws(t, () => findToken(withoutGh({ GH_HOST: CORP, GH_TOKEN: "x" })), {
    code: "no-token",
    message: `No GitHub token was found for ${CORP}: GH_TOKEN is for other servers`,
    fix: /^Set GH_ENTERPRISE_TOKEN, or run "gh auth login --hostname git\.corp\.test"/,
  });
  throws(t, () => findToken(withGh({ GITHUB_API_URL: STAND_IN, GH_ENTERPRISE_TOKEN: "x" })), {
    code: "no-token",
  });
});

t.test("the variable chosen is the one that the real gh chooses", needs("gh"), async (t) => {
  const names = ["github.com", "acme.ghe.com", "github.localhost", CORP, "github.company.test", "notghe.com"];
  for (const GH_HOST of names) {
    for (const set of [VARIABLES, ["GITHUB_TOKEN", "GITHUB_ENTERPRISE_TOKEN"]]) {
      const env = { ...tokens(set), GH_HOST };
      t.equal(findToken(withoutGh(env)), outputOf(withGh(env), "gh", "auth", "token").trim(), GH_HOST);
    }
  }
});

t.test("gh's stored login for the server beats a variable for another", needs("gh"), async (t) => {
  const folder = scratch();
  writeFileSync(join(folder, "config.yml"), 'version: "1"\n');
  writeFileSync(join(folder, "hosts.yml"), `${CORP}:\n  user: ada\n  oauth_token: stored\n`);
  t.equal(findToken(withGh({ GH_HOST: CORP, GH_TOKEN: "x" }, folder)), "stored");
});

t.test("a variable that names no server is named", async (t) => {
  for (const [name, value] of [
    ["GH_HOST", `https://${CORP}`],
    ["GH_HOST", `ada@${CORP}`],
    ["GH_HOST", `${CORP}:port`],
    ["GH_REPO", `ada@${CORP}/acme/shop`],
    ["GITHUB_API_URL", CORP],
  ]) {
    throws(t, () => findApiUrl(withoutGh({ [name]: value })), {
      code: "invalid-config",
      message: `${name} does not name a server`,
    });
  }
});
