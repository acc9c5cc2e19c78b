import { Buffer } from "node:buffer";
import t from "tap";
import { FLUSH, lineOf, NO_OBJECT, packet, readPackets, writePack } from "../../lib/adapters/git/wire.ts";
import { commitValue } from "../../lib/adapters/stores/value-commit.ts";
import { start } from "../support/cli.js";
import { GIT_ENV } from "../support/git-backend.js";
import { scratch, storedValue } from "../support/world.js";
import { setup } from "./setup.js";

const REF = "refs/fleetgate/x";
const [a, b] = ["a", "b"].map((value) => commitValue(value, value, 0));

function setupGit(options) {
  const kit = setup(options);
  const post = (service, parts, token = kit.github.token) =>
    kit.send(`/acme/shop.git/${service}`, {
      method: "POST",
      body: Buffer.concat(parts),
      headers: { authorization: `Basic ${btoa(`x:${token}`)}`, "git-protocol": "version=2" },
    });
  const answer = async (response) =>
    response.ok
      ? readPackets(new Uint8Array(await response.arrayBuffer())).packets.map(lineOf)
      : [response.status];
  const push = async (from, { id, objects }, token) => {
    const parts = [packet(`${from} ${id} ${REF}\0 report-status`), FLUSH, writePack(objects)];
    return (await answer(await post("git-receive-pack", parts, token))).at(-1);
  };
  const list = async (token) =>
    answer(
      await post("git-upload-pack", [packet("command=ls-refs"), packet("ref-prefix refs/"), FLUSH], token),
    );
  return { ...kit, push, list };
}

t.test("a push is a swap that costs nothing, and REST is no swap", async (t) => {
  const { github, repo, rest, push } = setupGit();
  t.equal(await push(NO_OBJECT, a), `ok ${REF}`);
  t.hasStrict(github.requests.at(-1), { git: "push", lease: true, write: false, points: 0, lost: undefined });
  t.equal(await push(b.id, b), `ng ${REF} cannot lock ref '${REF}': is at ${a.id} but expected ${b.id}`);
  t.equal(github.requests.at(-1).lost, true);
  t.equal(await push(a.id, { ...b, objects: b.objects.slice(0, 2) }), `ng ${REF} missing necessary objects`);
  t.equal(await push(a.id, b), `ok ${REF}`);
  t.equal((await rest("PATCH /git/refs/fleetgate/x", { sha: a.id, force: false })).code, 200);
  t.equal((await rest("GET /git/ref/fleetgate%2Fx")).object.sha, a.id);
  t.equal((await rest("DELETE /git/refs/fleetgate/x")).code, 204);
  t.equal(repo.refs.size, 0);
});

t.test("reads lag, pushes do not, and an unchanged ref is free over REST", async (t) => {
  const { clock, github, send, rest, push, list } = setupGit({ refLagMs: 800 });
  await push(NO_OBJECT, a);
  t.same(await list(), []);
  t.hasStrict(github.requests.at(-1), { git: "read", lease: false, write: false, points: 0 });
  t.equal((await rest("GET /git/ref/fleetgate/x")).code, 404);
  t.equal(await push(NO_OBJECT, b), `ng ${REF} cannot lock ref '${REF}': reference already exists`);
  await clock.advance(800);
  await push(a.id, b);
  t.same(await list(), [`${a.id} ${REF}`]);
  t.equal((await rest("GET /git/matching-refs/fleetgate/"))[0].object.sha, a.id);
  const path = "/repos/acme/shop/git/ref/fleetgate/x";
  const etag = (await send(path)).headers.get("etag");
  await send(path, { headers: { authorization: `token ${github.token}`, "if-none-match": etag } });
  t.hasStrict(github.requests.at(-1), { status: 304, points: 0 });
});

t.test("git needs access and a repository with commits", async (t) => {
  const { github, repo, rest, push, list } = setupGit();
  const { token } = github.addUser("stranger");
  t.same([await push(NO_OBJECT, a, token), await list(token), await list("wrong")], [403, [], [401]]);
  Object.assign(repo, { private: true, empty: true });
  t.same([await push(NO_OBJECT, a, token), await list(token)], [404, [404]]);
  t.equal(await push(NO_OBJECT, a), `ng ${REF} pre-receive hook declined`);
  t.equal((await rest("GET /git/ref/fleetgate/x")).code, 409);
});

t.test("the git program lists, fetches, pushes and deletes a hidden ref", async (t) => {
  const { github, repo, push } = setupGit();
  const { url, close } = await github.listen();
  t.teardown(close);
  const remote = `${url.replace("//", `//x:${github.token}@`)}/acme/shop.git`;
  const cwd = scratch();
  async function git(...args) {
    const { status, stdout, stderr } = await start("git", args, { cwd, env: GIT_ENV });
    if (status !== 0) throw new Error(stderr);
    return stdout.trim();
  }
  await push(NO_OBJECT, a);
  await git("init", "-q");
  t.equal(await git("ls-remote", remote, REF), `${a.id}\t${REF}`);
  await git("fetch", remote, `${REF}:${REF}`);
  t.equal(await git("show", `${REF}:record.json`), "a");
  await push(a.id, b);
  await git("fetch", remote, `+${REF}:${REF}`);
  const child = await git("commit-tree", "-m", "By hand", "-p", b.id, `${a.id}^{tree}`);
  await git("push", remote, `${child}:${REF}`);
  t.equal(storedValue(repo, "x"), "a");
  await git("push", remote, `:${REF}`);
  t.equal(repo.refs.size, 0);
});

t.test("hooks tie pull requests to real branches", async (t) => {
  const { repo, rest } = setup();
  const heads = { work: "1" };
  repo.headOf = (branch) => heads[branch];
  t.has(await rest("POST /pulls", { title: "T", head: "nope", base: "main" }), { code: 422 });
  t.has(await rest("POST /pulls", { title: "T", head: "work", base: "main" }), { head: { sha: "1" } });
  heads.work = "2";
  repo.onMerge = () => {
    throw new Error("conflict");
  };
  t.has(await rest("PUT /pulls/1/merge"), { code: 405 });
  t.throws(() => repo.merge(1));
  repo.onMerge = () => delete heads.work;
  t.has(await rest("PUT /pulls/1/merge"), { code: 200 });
  heads.work = "3";
  t.has(await rest("GET /pulls/1"), { merged: true, head: { sha: "2" } });
});
