import t from "tap";
import { matches } from "../support/match.js";
import { setup } from "./setup.js";

const ZERO = "0".repeat(40);
const FILES = { tree: [{ path: "lease", mode: "100644", type: "blob", content: "x" }] };
const SWAP = "mutation($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }";

async function setupGit(options) {
  const kit = setup(options);
  const { id } = await kit.read("id");
  const { sha: tree } = await kit.rest("POST /git/trees", FILES);
  const commit = async (message, parents) =>
    (await kit.rest("POST /git/commits", { message, tree, parents })).sha;
  const swap = (updates, { force = true, ...init } = {}) => {
    const refUpdates = updates.map(([key, beforeOid, afterOid]) => ({
      name: `refs/fleetgate/${key}`,
      beforeOid,
      afterOid,
      force,
    }));
    return kit.graphql(SWAP, { variables: { input: { repositoryId: id, refUpdates } }, ...init });
  };
  return { ...kit, tree, commit, swap, a: await commit("a"), b: await commit("b") };
}

t.test("commits are addressed by content and second", async (t) => {
  const { clock, github, rest, tree, commit, a } = await setupGit();
  t.equal(await commit("a"), a);
  t.has(github.requests.at(-1), { write: true, content: false, lease: true });
  await clock.advance(1000);
  t.not(await commit("a"), a);
  t.has(await rest(`GET /git/commits/${a}`), { message: "a", tree: { sha: tree } });
  t.has(await rest("POST /git/commits", { message: "m", tree: a }), { code: 422 });
  const empty = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
  t.has(await rest("POST /git/commits", { message: "m", tree: empty }), { code: 500 });
});

t.test("updateRefs is an atomic swap, and REST is not", async (t) => {
  const { github, repo, rest, swap, commit, a, b } = await setupGit();
  t.notOk((await swap([["x", ZERO, a]])).errors);
  t.has(github.requests.at(-1), { write: true, content: false, lease: true });
  const lost = await swap([
    ["y", ZERO, b],
    ["x", ZERO, b],
  ]);
  t.strictSame(lost, { data: null, errors: [{ message: lost.errors[0].message }] });
  matches(t, lost.errors[0].message, /^Something went wrong/);
  t.same([...repo.refs], [["refs/fleetgate/x", a]]);
  t.ok((await swap([["x", a, b]], { force: false })).errors);
  t.notOk((await swap([["x", a, await commit("c", [a])]], { force: false })).errors);
  t.has(await rest("PATCH /git/refs/fleetgate/x", { sha: b, force: false }), { code: 200 });
  t.has(await rest("GET /git/ref/fleetgate%2Fx"), { object: { sha: b } });
  await swap([
    ["x", b, ZERO],
    ["y", ZERO, a],
  ]);
  t.has(await rest("GET /git/ref/fleetgate/x"), { code: 404 });
  t.has(await rest("DELETE /git/refs/fleetgate/y"), { code: 204 });
  t.equal(repo.refs.size, 0);
});

t.test("reads lag, swaps do not, and an unchanged ref is free", async (t) => {
  const { clock, github, send, rest, swap, a, b } = await setupGit({ refLagMs: 800 });
  await swap([["x", ZERO, a]]);
  t.has(await rest("GET /git/ref/fleetgate/x"), { code: 404 });
  t.ok((await swap([["x", ZERO, b]])).errors);
  await clock.advance(800);
  await swap([["x", a, ZERO]]);
  t.has((await rest("GET /git/matching-refs/fleetgate/"))[0], {
    ref: "refs/fleetgate/x",
    object: { sha: a },
  });
  const path = "/repos/acme/shop/git/ref/fleetgate/x";
  const etag = (await send(path)).headers.get("etag");
  await send(path, { headers: { authorization: `token ${github.token}`, "if-none-match": etag } });
  t.has(github.requests.at(-1), { status: 304, points: 0, lease: true });
});

t.test("git data needs access and a repository with commits", async (t) => {
  const { github, repo, rest, swap, a } = await setupGit();
  const { token } = github.addUser("stranger");
  t.has(await rest("POST /git/trees", FILES, { token }), { code: 403 });
  t.has(await swap([["x", ZERO, a]], { token }), { errors: [{ type: "FORBIDDEN" }] });
  Object.assign(repo, { private: true, empty: true });
  t.has(await rest("POST /git/trees", FILES, { token }), { code: 404 });
  t.has(await rest("POST /git/trees", FILES), { code: 409 });
  t.has(await rest("GET /git/ref/fleetgate/x"), { code: 409 });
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
