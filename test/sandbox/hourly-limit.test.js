import t from "tap";
import { createWorld, HOUR, REPO } from "../support/world.js";

function setup(hourlyLimit) {
  const { github, clock } = createWorld({ hourlyLimit });
  const ask = (path, init, token = github.token) =>
    github.fetch(`https://api.github.com${path}`, {
      ...init,
      headers: { authorization: `token ${token}`, ...init?.headers },
    });
  const query = async () =>
    (await ask("/graphql", { method: "POST", body: '{"query":"{ viewer { login } }"}' })).json();
  return { github, clock, query, get: (headers, token) => ask(`/repos/${REPO}`, { headers }, token) };
}

t.test(
  "REST requests run out for all of a user's tokens until the hour ends, and a 304 spends none",
  async (t) => {
    const { github, clock, get, query } = setup(2);
    const etag = (await get()).headers.get("etag");
    t.equal((await get({ "if-none-match": etag })).status, 304);
    t.equal((await get()).status, 200);
    const { status, headers } = await get({}, github.addToken("fleet"));
    t.same(
      [status, headers.get("x-ratelimit-remaining"), headers.get("x-ratelimit-reset") * 1000],
      [403, "0", clock.now() + HOUR],
    );
    t.equal((await query()).data.viewer.login, "fleet", "points are counted apart");
    await clock.advance(HOUR);
    t.equal((await get()).status, 200);
  },
);

t.test("GraphQL points run out", async (t) => {
  const { query } = setup(1);
  t.equal((await query()).errors, undefined);
  t.equal((await query()).errors[0].type, "RATE_LIMIT");
});

t.test("the limit is GitHub's, unless it is turned off", async (t) => {
  t.equal((await setup().get()).headers.get("x-ratelimit-remaining"), "4999");
  t.equal((await setup(false).get()).headers.get("x-ratelimit-remaining"), "5000");
});
