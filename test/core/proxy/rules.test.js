import t from "tap";
import { FleetgateError } from "../../../lib/core/errors.ts";
import { writeOf } from "../../../lib/core/pace/requests.ts";
import { destinationOf, isStandIn, relinked } from "../../../lib/core/proxy/destinations.ts";
import { maskPiece } from "../../../lib/core/proxy/masking.ts";
import {
  alreadyMade,
  gateClosedTooLong,
  heldTooLong,
  mayHaveLanded,
  mergeRefused,
  refusalOf,
} from "../../../lib/core/proxy/refusals.ts";
import {
  creationsOf,
  describeWrite,
  isMerge,
  mergesOf,
  openingOf,
  pullIn,
  reopeningsOf,
} from "../../../lib/core/proxy/writes.ts";
import { throws } from "../../support/match.js";
import { table } from "../examples.js";

const upstream = (name, rest, git, graphql = `${rest}/graphql`) => ({
  name,
  rest,
  git,
  graphql,
  standsIn: name === "stand-in",
});
const CLOUD = upstream("github.com", "https://api.github.com", "https://github.com");
const SERVER = upstream(
  "ghe.test",
  "https://ghe.test/api/v3",
  "https://ghe.test",
  "https://ghe.test/api/graphql",
);
const STAND_IN = upstream("stand-in", "http://stand-in", "http://stand-in");
const to = (server) => (url) => destinationOf(new URL(url), server, url.startsWith("http://proxy"));
const shown = (server) => (url) => `${to(server)(url).kind} ${to(server)(url).url}`;

function write(text) {
  const [method, path] = text.startsWith("mutation") ? ["POST", "/graphql"] : text.split(" ");
  return writeOf({ method, path, parameters: { query: text } }, () => false);
}

t.test("only the fleet's own GitHub is told from other hosts", async (t) => {
  table(t, shown(CLOUD), [
    ["http://proxy/user?a=1", "api https://api.github.com/user?a=1"],
    ["http://proxy/api/v3/user", "api https://api.github.com/user"],
    ["http://proxy/api/graphql", "api https://api.github.com/graphql"],
    ["http://proxy/a/b.git/info/refs?service=x", "git https://github.com/a/b.git/info/refs?service=x"],
    ["http://proxy/repos/a/b.git/issues", "api https://api.github.com/repos/a/b.git/issues"],
    ["http://api.github.com/user", "api https://api.github.com/user"],
    ["https://uploads.github.com/x", "upload https://uploads.github.com/x"],
    ["http://proxy/api/uploads/x", "upload https://uploads.github.com/x"],
    ["https://github.com/a/b.git/x", "git https://github.com/a/b.git/x"],
    ["https://github.com/acme/shop.git/x", "git https://github.com/acme/shop.git/x"],
    ["http://proxy/repos/api/v3/x", "api https://api.github.com/repos/api/v3/x"],
    ["https://github.com/login", "other https://github.com/login"],
    ["https://example.com/a/b.git/x?y", "other https://example.com/a/b.git/x?y"],
  ]);
  table(t, shown(SERVER), [
    ["http://proxy/user", "api https://ghe.test/api/v3/user"],
    ["https://ghe.test/api/v3/user", "api https://ghe.test/api/v3/user"],
    ["https://ghe.test/api/graphql", "api https://ghe.test/api/graphql"],
    ["https://ghe.test/api/uploads/x", "upload https://ghe.test/api/uploads/x"],
    ["http://proxy/api/uploads/x", "upload https://ghe.test/api/uploads/x"],
    ["https://ghe.test/storage/x", "other https://ghe.test/storage/x"],
    ["https://api.github.com/user", "other https://api.github.com/user"],
    ["https://uploads.github.com/x", "other https://uploads.github.com/x"],
    ["https://uploads.ghe.test/x", "other https://uploads.ghe.test/x"],
  ]);
  table(t, shown(STAND_IN), [
    ["https://api.github.com/user", "api http://stand-in/user"],
    ["https://uploads.github.com/x", "upload http://stand-in/x"],
    ["https://github.com/a/b.git/x", "git http://stand-in/a/b.git/x"],
    ["https://example.com/x", "other https://example.com/x"],
  ]);
});

t.test("a server stands in for github.com unless it is GitHub's, or an Enterprise Server", async (t) => {
  table(t, (args) => isStandIn(...args), [
    [["github.com", "https://api.github.com"], false],
    [["ghe.test", "https://ghe.test/api/v3"], false],
    [["ghe.test", "http://ghe.test/api/v3"], true],
    [["ghe.test", "https://ghe.test/api/v3/mock"], true],
  ]);
});

t.test("links lead back through the Proxy", async (t) => {
  const link = "<https://ghe.test/api/v3/a>, <https://ghe.test/api/v3/b>, <https://ghe.test/c>";
  table(t, (url) => relinked(link, to(SERVER)(url)), [
    ["http://proxy/x", "<http://proxy/a>, <http://proxy/b>, <https://ghe.test/c>"],
    ["https://ghe.test/api/v3/x", link],
    ["https://example.com/x", link],
  ]);
});

t.test("an end that may begin a secret is held back", async (t) => {
  table(t, (piece) => maskPiece(piece, ["secret", "ab"]), [
    ["a secret, ab secret.", { ready: "a [token], [token] [token].", held: "" }],
    ["some secre", { ready: "some ", held: "secre" }],
    ["xa", { ready: "x", held: "a" }],
    ["s", { ready: "", held: "s" }],
  ]);
  t.strictSame(maskPiece("some", []), { ready: "some", held: "" });
});

t.test("every way of merging is one", async (t) => {
  table(t, (text) => isMerge(write(text)), [
    ["PUT /repos/a/b/pulls/12/merge", true],
    ["PUT /repositories/1/pulls/12/merge-async", true],
    ["POST /repos/a/b/merges", true],
    ["PUT /repos/a/b/pulls/12/update-branch", false],
    ["PUT /repos/a/b/contents/pulls/12/merge", false],
    ["mutation { closeIssue mergePullRequest }", true],
    ["mutation { enablePullRequestAutoMerge }", true],
    ["mutation { enqueuePullRequest }", true],
    ["mutation { mergeBranch }", true],
    ["mutation mergePullRequest { disablePullRequestAutoMerge }", false],
  ]);
});

t.test("a merge says where it would happen", async (t) => {
  table(t, (text) => mergesOf(write(text)), [
    ["PUT /repos/a/b/pulls/12/merge", [{ repo: "a/b" }]],
    ["POST /repositories/1/merges", [{ id: "1" }]],
    ["POST /repos/a/b/merges/1", []],
    ['mutation { mergePullRequest(input: { pullRequestId: "P" }) }', [{ node: "P" }]],
    [
      'mutation { mergeBranch(input: { repositoryId: "R" }) enqueuePullRequest }',
      [{ node: "R" }, { node: "" }],
    ],
  ]);
});

t.test("every way of reopening a pull request is one, as it must pass the Gate", async (t) => {
  const twelve = [{ repo: "a/b", number: 12 }];
  table(t, ([text, state]) => reopeningsOf(write(text), { state }), [
    [["PATCH /repos/a/b/pulls/12", "open"], twelve],
    [["POST /repos/a/b/issues/12", "OPEN"], twelve],
    [["PATCH /repos/a/b/pulls/12", "closed"], []],
    [["PATCH /repos/a/b/pulls/12"], []],
    [["PATCH /repos/a/b/milestones/12", "open"], []],
    [["POST /repos/a/b/issues/12/comments", "open"], []],
    [['mutation { reopenPullRequest(input: { pullRequestId: "P" }) }'], [{ node: "P" }]],
    [["mutation { updatePullRequest(input: { state: OPEN }) }"], [{ node: "" }]],
    [["mutation { updatePullRequest(input: { state: CLOSED }) updateIssue(input: { state: OPEN }) }"], []],
  ]);
  throws(t, () => openingOf([{ kind: "pull-request" }], twelve), /^This request opens several pull requests/);
});

t.test("what a write creates, and where", async (t) => {
  const texts = { title: "T", head: "h", base: "b" };
  const found = (text) => JSON.parse(JSON.stringify(creationsOf(write(text), { ...texts, body: 5 })));
  table(t, found, [
    ["POST /repos/a/b/issues", [{ kind: "issue", at: { repo: "a/b" }, ...texts }]],
    ["POST /repositories/1/pulls", [{ kind: "pull-request", at: { id: "1" }, ...texts }]],
    ["POST /repos/a/b/issues/12/comments", [{ kind: "comment", at: { repo: "a/b", number: 12 }, ...texts }]],
    ["POST /repos/a/b/releases", []],
    ["POST /repos/a/b/issues/12/comments/1", []],
    [
      'mutation { k: createPullRequest(input: { repositoryId: "R", title: "T", headRefName: "h", baseRefName: "b" }) closeIssue }',
      [{ kind: "pull-request", key: "k", at: { node: "R" }, ...texts }],
    ],
    [
      'mutation { a: addComment(input: { subjectId: "I", body: "B" }) b: createIssue(input: { repositoryId: "R" }) c: revertPullRequest(input: { pullRequestId: "P" }) d: createIssue }',
      [
        { kind: "comment", key: "a", at: { node: "I" }, body: "B" },
        { kind: "issue", key: "b", at: { node: "R" } },
        { kind: "pull-request", key: "c", at: { node: "P" } },
        { kind: "issue", key: "d", at: { node: "" } },
      ],
    ],
  ]);
});

t.test("a request opens one pull request at most, and its reply may say which", async (t) => {
  const pull = { kind: "pull-request" };
  t.same([openingOf([{ kind: "issue" }]), openingOf([{ kind: "issue" }, pull])], [undefined, pull]);
  throws(t, () => openingOf([pull, pull]), { code: "invalid-input", fix: "Open one in each request." });
  const url = "https://github.com/a/b/pull/12";
  t.same(pullIn({ html_url: url }, pull), { number: 12, url });
  t.same(pullIn({ data: { k: { pullRequest: { url } } } }, { key: "k" }), { number: 12, url });
  t.same([pullIn({ data: { k: null } }, { key: "k" }), pullIn(undefined, pull)], [undefined, undefined]);
});

t.test("a write is described with none of its text", async (t) => {
  table(t, (text) => describeWrite(write(text)), [
    ["POST /repos/a/b/issues", "POST /issues in a/b"],
    ["POST /user/repos", "POST /user/repos"],
    ['mutation { addComment(input: { body: "x" }) }', "mutation addComment"],
  ]);
});

t.test("a refusal has the form that gh prints", async (t) => {
  const message = "fleetgate: Why. Fix.";
  const asErrors = { status: 200, body: { errors: [{ type: "UNPROCESSABLE", message }] } };
  for (const [code, status] of Object.entries({
    "claim-lost": 403,
    throttled: 403,
    "invalid-input": 400,
    "too-complex": 413,
    bug: 500,
    "github-failed": 502,
    unconfirmed: 502,
  })) {
    const error = new FleetgateError(code, "Why", "Fix.");
    const plain = { status, body: { message } };
    t.same([refusalOf(error, false), refusalOf(error, true)], [plain, status < 500 ? asErrors : plain], code);
  }
});

t.test("a refusal says what to do, and when", async (t) => {
  table(t, (error) => refusalOf(error, false).body.message.replace("fleetgate: ", ""), [
    [
      new FleetgateError("throttled", "Why", "Fix.", { rule: "gap", retryAt: "noon" }),
      "Nothing was sent: waiting for the gap between writes would take over 2 min. Do other work, and send it again at noon or later.",
    ],
    [
      heldTooLong(0),
      "Nothing was sent: its turn did not come within 2 min. Do other work, and send it again at 1970-01-01T00:01:00Z or later.",
    ],
    [
      mergeRefused(),
      "This Job may not merge, by any means, as its work is checked first. Leave the pull request open, and finish.",
    ],
    [alreadyMade("URL"), "It exists already, at URL. Use that one, and do not send it again."],
    [
      mayHaveLanded(0),
      "The same request was sent before and its reply was lost, so it may have landed. Look for it on GitHub. If it is not there, send it again at 1970-01-01T00:10:00Z or later.",
    ],
    [
      gateClosedTooLong("Closed"),
      'Closed. It stayed so for 2 min, and nothing was sent. Push your branch, and send it again, or run "fleetgate pr open --wait".',
    ],
  ]);
});

t.test("each refusal has the code that fleetgate's own commands would give", async (t) => {
  const refusals = [mergeRefused(), heldTooLong(0), alreadyMade(""), mayHaveLanded(0), gateClosedTooLong("")];
  t.strictSame(
    refusals.map(({ code }) => code),
    ["no-permission", "throttled", "github-refused", "github-refused", "gate-closed"],
  );
});
