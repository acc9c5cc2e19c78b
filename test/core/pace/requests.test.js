import t from "tap";
import { writeOf } from "../../../lib/core/pace/requests.ts";
import { table } from "../examples.js";

const notifies = (path) =>
  /^\/(repos\/[^/]+\/[^/]+\/(releases|issues\/1\/sub_issue)|orgs\/a\/invitations)$/.test(path);
const contentOf = (method, path, parameters) => writeOf({ method, path, parameters }, notifies)?.content;

t.test("a POST that changes nothing in a repository is a read", async (t) => {
  table(t, (route) => contentOf(...route.split(" "), { text: "x" }), [
    ["HEAD /a", undefined],
    ["POST /markdown", undefined],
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
    ["{ mutation }", undefined],
    ['mutation { a(b: "x \\" createIssue(") addComment(b: "y") }', 1],
    ['mutation { a(b: """x\n" createIssue( "\n""") addComment(b: """y""") }', 1],
    ["# first\nmutation # createIssue(\n{ x }", 0],
    ["mutation#note\n{ x#note\ncreateIssue(a: 1) }", 1],
  ]);
});
