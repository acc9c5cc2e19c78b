import t from "tap";
import { matches } from "../support/match.js";
import { numbers, setup } from "./setup.js";

t.test("tokens name their users", async (t) => {
  const { github, send, graphql } = setup();
  const { token } = github.addUser("robo", { bot: true });
  t.has(await (await send("/api/v3/user", { token: github.addToken("fleet") })).json(), { login: "fleet" });
  t.has(await (await send("/user", { token: "wrong" })).json(), {
    status: "401",
    message: "Bad credentials",
  });
  t.equal((await send("/user", { token })).status, 403);
  t.same(await graphql("{ viewer { login } }", { token }), { data: { viewer: { login: "robo[bot]" } } });
});

t.test("the issue listing filters, pages and includes pull requests", async (t) => {
  const { repo, send } = setup();
  repo.addIssue({ labels: ["a", "b"] });
  repo.addIssue({ labels: ["a"], state: "closed" });
  repo.addPullRequest();
  const list = async (query) => numbers(await (await send(`/repos/acme/shop/issues?${query}`)).json());
  t.same(await list(""), [3, 1]);
  t.same(await list("state=all&labels=A,b"), [1]);
  t.same(await list("creator=fleet"), [3]);
  t.same(await list("state=all&direction=asc&per_page=2&page=2"), [3]);
  repo.comment(1, "hello");
  t.same(await list("since=2030-01-01T00:00:00Z"), [1]);
  t.same(await list("sort=updated"), [1, 3]);
  matches(
    t,
    (await send("/repos/acme/shop/issues?per_page=1")).headers.get("link"),
    /per_page=1&page=2>; rel="next"/,
  );
});

t.test("an issue has comments, blockers and labels", async (t) => {
  const { repo, send } = setup();
  repo.addIssue();
  repo.addIssue({ author: null, labels: ["good one"], comments: ["hello"], blockedBy: [1] });
  const get = async (path) => (await send(`/repos/acme/shop${path}`)).json();
  t.has(await get(""), { default_branch: "main", permissions: { push: true } });
  t.has(await get("/issues/2"), { user: { login: "ghost" }, labels: [{ name: "good one" }] });
  t.has(await get("/issues/2/comments"), [{ body: "hello", user: { login: "maintainer" } }]);
  t.same(numbers(await get("/issues/2/dependencies/blocked_by")), [1]);
  t.has(await get("/labels/Good%20One"), { name: "good one" });
  t.has(await get("/issues/3"), { status: "404" });
});
