import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import t from "tap";
import { matches, rejects } from "../support/match.js";
import { inRepo, setup } from "./setup.js";

t.test("latency passes on the Clock, and the log records it all", async (t) => {
  const { clock, github, repo, post } = setup({ latency: { requestMs: 1000, connectionMs: 500 } });
  repo.addIssue();
  const at = clock.now();
  const query = inRepo("issues(first: 9) { nodes { labels { totalCount } } }");
  const [response] = await clock.run(Promise.all([post(query), post("mutation Nothing { __typename }")]));
  t.equal(Date.parse(response.headers.get("date")), at + 2000);
  t.equal(github.maxInFlight, 2);
  t.has(github.requests, [
    {
      at,
      method: "POST",
      path: "/graphql",
      login: "fleet",
      operation: "Read",
      write: false,
      status: 200,
      connections: 2,
    },
    { operation: "Nothing", write: true },
  ]);
});

t.test("an abort ends the wait, even for a fault that hangs", async (t) => {
  const { github, send } = setup({ latency: () => 1000 });
  github.inject({ fault: () => new Promise(() => {}) });
  const controller = new AbortController();
  const waits = [1, 2].map(() =>
    rejects(t, send("/user", { signal: controller.signal }), { name: "AbortError" }),
  );
  controller.abort();
  await Promise.all(waits);
});

t.test("a fault strikes the requests it names, so many times", async (t) => {
  const { github, send } = setup();
  github.inject({ when: ({ path }) => path === "/user", times: 2, fault: { status: 429 } });
  const remove = github.inject({ fault: { status: 500 } });
  remove();
  for (const path of ["/repos/acme/shop", "/user", "/user", "/user"]) await send(path);
  t.same(
    github.requests.map(({ status }) => status),
    [200, 429, 429, 200],
  );
});

t.test("a dropped reply took effect, and a dropped request did not", async (t) => {
  const { github, send } = setup();
  for (const fault of ["drop-request", "drop-reply"]) {
    github.inject({ fault });
    await rejects(t, send("/user"), TypeError);
  }
  t.has(github.requests, [
    { status: 0, points: 0 },
    { status: 0, points: 1 },
  ]);
});

t.test("a partial reply loses one field and says so", async (t) => {
  const { github, repo, graphql } = setup();
  repo.addIssue();
  github.inject({ fault: "partial" });
  const { data, errors } = await graphql(
    inRepo("issue(number: 1) { number author { login } parent { id } }"),
  );
  t.same(data.repository.issue, { number: 1, author: null, parent: null });
  t.has(errors, [{ path: ["repository", "issue", "author"] }]);
});

t.test("a function fault decides when the request takes effect", async (t) => {
  const { github, repo, send } = setup();
  github.inject({
    fault: (_request, proceed) => {
      repo.addIssue();
      return proceed();
    },
  });
  t.equal((await send("/repos/acme/shop/issues/1")).status, 200);
});

t.test("over HTTP it serves direct requests and tunnels, and drops sockets", async (t) => {
  const { github } = setup();
  const { url, close } = await github.listen();
  t.teardown(close);
  const headers = { authorization: `token ${github.token}`, connection: "close" };
  t.has(await (await fetch(`${url}/user`, { headers })).json(), { login: "fleet" });
  github.inject({ fault: "drop-reply" });
  await t.rejects(fetch(`${url}/user`, { headers }));

  const [, socket] = await once(
    request(url, { method: "CONNECT", path: "api.github.localhost:80" }).end(),
    "connect",
  );
  socket.write(
    `GET /user HTTP/1.1\r\nhost: api.github.localhost\r\nauthorization: token ${github.token}\r\nconnection: close\r\n\r\n`,
  );
  matches(t, await text(socket), /"login":"fleet"/);
});
