import { execFileSync } from "node:child_process";
import t from "tap";
import { findApiUrl } from "../../../lib/adapters/host/environment.ts";
import { findRepo } from "../../../lib/adapters/host/remotes.ts";
import { scratch } from "../../support/world.js";

t.test("the API follows GITHUB_API_URL, then GH_HOST", async (t) => {
  const url = (env) => findApiUrl({ cwd: "/", env });
  t.equal(url({}), "https://api.github.com");
  t.equal(url({ GH_HOST: "git.example.com" }), "https://git.example.com/api/v3");
  t.equal(url({ GH_HOST: "acme.ghe.com" }), "https://api.acme.ghe.com");
  t.equal(url({ GH_HOST: "x", GITHUB_API_URL: "http://127.0.0.1:9/" }), "http://127.0.0.1:9");
  t.throws(() => url({ GH_HOST: "https://git.example.com" }), { code: "invalid-config" });
});

t.test("the repository is the remote's, if that is on the same server", async (t) => {
  const from = (remote) => {
    const cwd = scratch();
    execFileSync("git", ["init", "-q"], { cwd });
    execFileSync("git", ["remote", "add", "origin", remote], { cwd });
    return findRepo({ cwd, env: { PATH: process.env.PATH } });
  };
  t.equal(from("git@github.com:acme/shop.js.git"), "acme/shop.js");
  t.equal(from("https://x:secret@github.com/acme/shop"), "acme/shop");
  t.throws(() => from("git@git.example.com:acme/shop.git"), { code: "no-repository" });
});
