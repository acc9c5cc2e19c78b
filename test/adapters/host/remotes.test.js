import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import which from "which";
import { findApiUrl, outputOf } from "../../../lib/adapters/host/environment.ts";
import { findRepo, ghRepoFor, remoteFor } from "../../../lib/adapters/host/remotes.ts";
import { ghEnv } from "../../sandbox/gh-env.js";
import { git, script } from "../../support/checkout.js";
import { serveWorld, start } from "../../support/cli.js";
import { throws } from "../../support/match.js";
import { needs } from "../../support/programs.js";
import { scratch } from "../../support/world.js";

const CORP = "git.corp.test";
const SHOP = "acme/shop";
const ACTIONS = { GITHUB_API_URL: "https://api.github.com" };

function checkout(remotes, env) {
  const cwd = scratch();
  git(cwd, "init", "-q");
  for (const [name, url] of Object.entries(remotes)) git(cwd, "remote", "add", name, url);
  return { cwd, env: { PATH: process.env.PATH, ...env } };
}

function counts(t, origin, env) {
  const host = checkout({ origin }, env);
  t.same([findRepo(host), remoteFor(host, SHOP)], [SHOP, "origin"], origin);
}

function isForeign(t, origin, env) {
  const host = checkout({ origin }, env);
  throws(t, () => findRepo(host), { code: "no-repository" }, origin);
  t.equal(remoteFor(host, SHOP), undefined, origin);
}

t.test("a remote on the server counts, however it is written", async (t) => {
  counts(t, "git@github.com:acme/shop.git");
  counts(t, "github.com:/acme/shop");
  counts(t, "https://x:secret@GitHub.com/acme/shop/");
  counts(t, "https://www.github.com:443/acme/shop");
  counts(t, "ssh://git@ssh.github.com:443/acme/shop.git", ACTIONS);
  counts(t, "acme@acme.ghe.com:acme/shop.git", { GITHUB_API_URL: "https://api.acme.ghe.com" });
  counts(t, `ssh://git@${CORP}:2222/acme/shop.git`, { GH_HOST: `${CORP}:8443` });
  counts(t, `https://${CORP}/acme/shop.git`, { GITHUB_API_URL: `https://${CORP}/api/v3` });
  counts(t, "http://127.0.0.1:9/acme/shop.git", { GITHUB_API_URL: "http://127.0.0.1:9" });
  t.equal(findRepo(checkout({ origin: "git@github.com:acme/shop.js.git" })), "acme/shop.js");
});

t.test("a remote on any other host does not", async (t) => {
  isForeign(t, "git@github.company.test:acme/shop.git");
  isForeign(t, "https://notgithub.com/acme/shop.git");
  isForeign(t, `https://${CORP}/acme/shop.git`, ACTIONS);
  isForeign(t, "git@github.com:acme/shop.git", { ...ACTIONS, GH_HOST: CORP });
  isForeign(t, "http://127.0.0.1:10/acme/shop.git", { GITHUB_API_URL: "http://127.0.0.1:9" });
});

t.test("an SSH alias is whatever the real ssh says it is", needs("ssh"), async (t) => {
  const bin = scratch();
  const config = join(bin, "config");
  writeFileSync(
    config,
    `Host work Job github.com-work\n HostName github.com\nHost github.com-corp\n HostName ${CORP}\n`,
  );
  // ssh finds its config through the user's account, not through HOME.
  script(bin, "ssh", `exec "${which.sync("ssh")}" -F "${config}" "$@"`);
  const env = { PATH: `${bin}:${process.env.PATH}` };
  counts(t, "work:acme/shop.git", env);
  counts(t, "git@Job:acme/shop.git", env);
  counts(t, "git+ssh://git@work/acme/shop", env);
  counts(t, "git@github.com-work:acme/shop.git", env);
  counts(t, "git@github.com-corp:acme/shop.git", { ...env, GH_HOST: CORP });
  isForeign(t, "git@github.com-corp:acme/shop.git", env);
  isForeign(t, "https://work/acme/shop.git", env);
});

t.test("a GitHub remote is found behind a foreign origin, or one on disk", async (t) => {
  for (const origin of [`git@${CORP}:other/thing.git`, scratch()]) {
    const host = checkout({ origin, public: "git@github.com:acme/shop.git" });
    t.same([findRepo(host), remoteFor(host, SHOP)], [SHOP, "public"]);
  }
});

t.test("an origin on disk is a mirror of the repository, and names none", async (t) => {
  for (const origin of ["/srv/acme/shop.git", "../shop", "shop.git", "file:///srv/shop"]) {
    const host = checkout({ origin });
    t.equal(remoteFor(host, SHOP), "origin", origin);
    throws(t, () => findRepo(host), { code: "no-repository" });
  }
});

t.test("the default that the real gh shows beats origin", needs("gh"), async (t) => {
  const { url, github } = await serveWorld(t);
  const host = checkout(
    { origin: "http://github.localhost/ada/shop.git", upstream: "http://github.localhost/acme/shop.git" },
    ghEnv(url, github.token, scratch()),
  );
  t.equal(findRepo(host), "ada/shop");
  git(host.cwd, "config", "remote.upstream.gh-resolved", "base");
  t.equal(outputOf(host, "gh", "repo", "set-default", "--view").trim(), SHOP);
  t.same([findRepo(host), remoteFor(host, SHOP)], [SHOP, "upstream"]);

  await start("gh", ["repo", "set-default", "--unset"], host);
  t.equal(findRepo(host), "ada/shop");
  git(host.cwd, "config", "remote.origin.gh-resolved", "acme/parent");
  t.equal(findRepo(host), "acme/parent");
});

t.test("a default on another server is not this server's", async (t) => {
  const host = checkout({ origin: "git@github.com:acme/shop.git", corp: `git@${CORP}:other/thing.git` });
  git(host.cwd, "config", "remote.corp.gh-resolved", "base");
  t.equal(findRepo(host), SHOP);
});

t.test("GH_REPO may name the host, and a child keeps it", async (t) => {
  const host = checkout({ origin: `git@${CORP}:acme/shop.git` }, { GH_REPO: `${CORP}/${SHOP}` });
  t.same([findRepo(host), remoteFor(host, SHOP)], [SHOP, "origin"]);
  const child = { ...host, env: { GH_REPO: ghRepoFor(host, "acme/api") } };
  t.same([findApiUrl(child), findRepo(child)], [`https://${CORP}/api/v3`, "acme/api"]);
  t.equal(ghRepoFor({ ...host, env: { GITHUB_API_URL: "http://127.0.0.1:9" } }, SHOP), SHOP);
});

t.test("a repository that is given cannot be on another server", async (t) => {
  t.equal(findRepo(checkout({}), `GitHub.com/${SHOP}`), SHOP);
  throws(t, () => findRepo(checkout({}), `${CORP}/${SHOP}`), {
    code: "invalid-input",
    message: `The repository ${CORP}/${SHOP} is not on github.com`,
  });
});

t.test("GITHUB_REPOSITORY counts only on the workflow's own server", async (t) => {
  const inActions = (GH_HOST) =>
    checkout({ origin: `git@${CORP}:acme/shop.git` }, { ...ACTIONS, GITHUB_REPOSITORY: "acme/ci", GH_HOST });
  t.equal(findRepo(inActions("")), "acme/ci");
  t.equal(findRepo(inActions("github.com")), "acme/ci");
  t.equal(findRepo(inActions(CORP)), SHOP);
});
