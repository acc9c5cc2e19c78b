import t from "tap";
import { partlyDone, writeOf } from "../../../lib/core/pace/requests.ts";
import { table } from "../examples.js";

const notifies = (path) =>
  /^\/(repos\/[^/]+\/[^/]+\/(releases|issues\/1\/sub_issue)|orgs\/a\/invitations)$/.test(path);
const contentOf = (method, path, parameters) => writeOf({ method, path, parameters }, notifies)?.content;

t.test("a POST that changes nothing in a repository is a read", async (t) => {
  table(t, (route) => contentOf(...route.split(" "), { text: "x" }), [
    ["HEAD /a", undefined],
    ["POST /markdown", undefined],
    ["POST /app/installations/123/access_tokens", undefined],
    ["POST /markdown/other", 0],
    ["POST /markdown/raw", undefined],
    ["POST /login/oauth/access_token", undefined],
    ["POST /login/device/code", undefined],
    ["POST /applications/id1/token", undefined],
    ["POST /applications/id1/token/scoped", undefined],
    ["DELETE /applications/id1/token", 0],
    ["POST /repos/a/markdown/forks", 0],
  ]);
});

t.test("a mutation counts each thing that it creates, and nothing in a string or comment", async (t) => {
  table(t, (query) => contentOf("POST", "/graphql", { query }), [
    ["mutation { addPullRequestReviewThreadReply (input: $a) { x } transferIssue(input: $b) { x } }", 2],
    ["query A { x }, \n mutation B { createDiscussion(input: $a) { x } }", 1],
    ["query A { x }mutation B { x }", 0],
    ["mutation { createIssueType(input: $a) recreateIssue(input: $b) }", 0],
    ["{ mutation }", undefined],
    ['mutation { a(b: "x \\" createIssue(") addComment(b: "y") }', 1],
    ['mutation { a(b: """x\n" createIssue( "\n""") addComment(b: """y""") }', 1],
    ["# first\nmutation # createIssue(\n{ x }", 0],
    ["mutation#note\n{ x#note\ncreateIssue(a: 1) }", 1],
  ]);
});

t.test(
  "the op table decides for the routes that it knows, and the list of those that notify for the rest",
  async (t) => {
    table(t, (route) => contentOf(...route.split(" "), {}), [
      ["GET /repos/a/b/issues", undefined],
      ["OPTIONS /repos/a/b/issues", undefined],
      ["POST /app/installations/1/access_tokens", undefined],
      ["POST /repos/a/markdown", 0],
      ["POST /repos/a/b/issues", 1],
      ["POST /api/v3/repos/a/b//%69ssues/", 1],
      ["POST /repositories/12/issues/3/comments", 1],
      ["PATCH /repos/a/b/issues/1", 0],
      ["POST /repos/a/b/issues/1/labels", 0],
      ["DELETE /repos/a/b/issues/1/sub_issue", 0],
      ["POST /repos/a/b/releases", 1],
      ["POST /repositories/12/releases", 1],
      ["POST /orgs/a/invitations", 1],
      ["POST /user/repos", 0],
    ]);
  },
);

t.test("a write names its repository and its route under that", async (t) => {
  table(t, (path) => writeOf({ method: "PUT", path, parameters: {} }, notifies), [
    ["/repos/a/b/c%2Fd", { content: 0, mutations: [], repo: "a/b", route: "PUT /c%2Fd" }],
    ["/api/uploads/repositories/12/c", { content: 0, mutations: [], repo: "12", route: "PUT /c" }],
    ["/repos/acme/api/c", { content: 0, mutations: [], repo: "acme/api", route: "PUT /c" }],
    ["/teams/1/repos/a/b", { content: 0, mutations: [], route: "PUT /teams/1/repos/a/b" }],
    ["/user/starred", { content: 0, mutations: [], route: "PUT /user/starred" }],
  ]);
});

t.test("a document is read as GitHub reads it, and one that cannot be is a write", async (t) => {
  const both = "query A { x } mutation B { addComment(a: 1) }";
  table(t, (parameters) => contentOf("POST", "/api/graphql", parameters), [
    [{ query: '{ search(query: "} mutation") { issueCount } }' }, undefined],
    [{ query: "{ broken" }, undefined],
    [{ query: 5 }, undefined],
    [{ query: both, operationName: "A" }, undefined],
    [{ query: both, operationName: "B" }, 1],
    [{ query: both, operationName: "C" }, 1],
    [{ query: "mutation createIssue($a: A) { closeIssue(input: $a) { addComment(a: 1) } }" }, 0],
    [
      {
        query:
          "mutation { ...F ...F ...G ... { b: addComment } } fragment F on Mutation { createIssue ...F }",
      },
      2,
    ],
    [{ query: "mutation {" }, 0],
    [{ query: "mutation { createIssue ,(input: " }, 1],
  ]);
});

t.test("a mutation's input has its variables filled in", async (t) => {
  const query = 'mutation($a: A = "usual", $b: B) { k: go(other: 1, input: { a: $a, b: $b }) bare }';
  const expected = (a) => [
    { name: "go", key: "k", input: { a, b: 2 } },
    { name: "bare", key: "bare", input: {} },
  ];
  table(
    t,
    (variables) => writeOf({ method: "POST", path: "/graphql", parameters: { query, variables } }).mutations,
    [
      [{ b: 2 }, expected("usual")],
      ["", [{ name: "go", key: "k", input: { a: "usual" } }, expected()[1]]],
      ['{ "a": 1, "b": 2 }', expected(1)],
    ],
  );
});

t.test("a reply is partly done if any mutation has a result", async (t) => {
  table(t, partlyDone, [
    [null, false],
    [{ data: null }, false],
    [{ data: { a: null } }, false],
    [{ data: { a: null, b: {} } }, true],
  ]);
});
