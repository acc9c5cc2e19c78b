import { once } from "node:events";
import { createServer } from "node:http";
import t from "tap";
import { connect } from "../../../lib/adapters/connect.ts";
import { rejects } from "../../support/match.js";
import { createWorld, isPush, isWrite, platformOf, REPO } from "../../support/world.js";

// Refusals that no permission of the token would cure.

const SAML = "Resource protected by organization SAML enforcement. You must grant your token access.";
const SIGN_ON = "https://github.com/orgs/acme/sso?authorization_request=A1";
const forbidden = (message) => ({ status: 200, body: { errors: [{ type: "FORBIDDEN", message }] } });
const refused = (message, headers) => ({ status: 403, headers, body: { message } });

async function namesCause(t, promise, refusedBy, cause) {
  const error = await promise.catch((error) => error);
  t.equal(error.details?.refusedBy, refusedBy);
  t.ok(cause.test(error.message), error.message);
  t.notOk(/grant|write access|Checks: read/i.test(error.fix), error.fix);
  return error;
}

for (const [refusedBy, cause, fault] of [
  ["saml", /requires SAML single sign-on/, forbidden(SAML)],
  ["saml", /requires SAML single sign-on/, refused(SAML)],
  [
    "ip-allow-list",
    /this machine's IP address/,
    forbidden("The `acme` organization has an IP allow list enabled"),
  ],
  [
    "token-policy",
    /this kind of token/,
    refused("`acme` forbids access via a personal access token (classic)."),
  ],
  ["proxy", /GraphQL API is blocked/, refused("GraphQL proxying is not enabled.")],
  ["proxy", /GraphQL API is blocked/, refused("This GraphQL query is not enabled for this session")],
]) {
  t.test(`${refusedBy} is named in a ${fault.status}, on a read and on a write to the board`, async (t) => {
    // Only GraphQL refuses in a 200.
    for (const when of [({ git }) => !git, ...(fault.status === 200 ? [] : [isPush])]) {
      const { github, ticket, worker } = createWorld();
      ticket();
      github.inject({ when, fault, times: 99 });
      t.equal((await namesCause(t, worker().next(), refusedBy, cause)).code, "no-permission");
    }
  });
}

t.test("the fix for SAML is the link that GitHub gives", async (t) => {
  const { github, ticket, worker, writes } = createWorld();
  ticket();
  github.inject({
    when: isWrite,
    fault: refused("Forbidden", { "x-github-sso": `required; url=${SIGN_ON}` }),
  });
  const writing = worker().write({ actions: [{ op: "labels_add", issue: 1, labels: ["bug"] }] });
  t.equal((await namesCause(t, writing, "saml", /SAML/)).fix, `Authorize it at ${SIGN_ON}`);
  t.equal(writes().filter(isWrite).length, 1);
});

t.test("SAML is named when it hides a Relay's results", async (t) => {
  const { github, options, run } = createWorld();
  github.inject({ when: ({ path }) => path.endsWith("/annotations"), fault: refused(SAML) });
  await rejects(t, run(platformOf(connect(options())).annotationsOf(REPO, 1)), {
    code: "unconfirmed",
    fix: /^Authorize it/,
  });
});

t.test(
  "a proxy's own page in place of GraphQL is named, and GitHub's 403 is not taken for one",
  async (t) => {
    let answer;
    const proxy = createServer((_, response) => {
      const [status, type, body] = answer;
      response.writeHead(status, { "content-type": type, connection: "close" }).end(body);
    }).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    t.teardown(() => proxy.close());
    const env = { GITHUB_API_URL: `http://127.0.0.1:${proxy.address().port}` };
    const ask = () =>
      platformOf(connect({ token: "placeholder", repo: REPO, store: "memory", env })).viewer();
    for (answer of [
      [403, "text/html", "<h1>Access denied</h1>"],
      [404, "application/json", '{"message":"Not Found"}'],
      [405, "text/plain", ""],
    ]) {
      await namesCause(t, ask(), "proxy", /GraphQL API is blocked/);
    }
    answer = [403, "application/json", '{"message":"Resource not accessible by integration"}'];
    await rejects(t, ask(), { code: "no-permission", fix: /^Grant it/ });
  },
);
