import t from "tap";
import { rejects } from "../support/match.js";
import { inRepo, numbers, setup } from "./setup.js";

t.test("what is absent or hidden is NOT_FOUND", async (t) => {
  const { github, graphql } = setup();
  github.addRepo("acme/vault", { private: true, collaborators: { fleet: "none" } });
  const { data, errors } = await graphql(`{
    vault: repository(owner: "acme", name: "vault") { id }
    repository(owner: "acme", name: "shop") { issue(number: 9) { id } }
    nodes(ids: ["x"]) { id }
  }`);
  t.same(data, { vault: null, repository: { issue: null }, nodes: [null] });
  t.has(errors, [
    { type: "NOT_FOUND", message: "Could not resolve to a Repository with the name 'acme/vault'." },
    { type: "NOT_FOUND", message: "Could not resolve to an Issue with the number of 9." },
    {
      type: "NOT_FOUND",
      message: "Could not resolve to a node with the global id of 'x'",
      path: ["nodes", 0],
    },
  ]);
});

t.test("bad pages, bad syntax and unmodelled fields are errors", async (t) => {
  const { read } = setup();
  await rejects(t, read("issues { nodes { id } }"), /must provide a `first` or `last`/);
  await rejects(t, read("issues(first: 101) { nodes { id } }"), /exceeds the `first` limit/);
  await rejects(t, read("issues(last: 0) { nodes { id } }"), /less than 1/);
  await rejects(t, read('issues(first: 1, after: "?") { nodes { id } }'), /valid cursor/);
  await rejects(t, read("{"), /Syntax Error/);
  await rejects(t, read("homepageUrl"), /does not model Repository.homepageUrl/);
});

t.test("points assume full pages, and follow ids and directives", async (t) => {
  const { github, graphql } = setup();
  const query = `query($ids: [ID!]!, $more: Boolean!) { rateLimit { cost remaining } nodes(ids: $ids) { ...R } }
    fragment R on Repository { issues(first: 100) { nodes {
      labels(first: 5) { totalCount } comments(first: 5) @include(if: $more) { totalCount } } } }`;
  const limit = async (more) =>
    (await graphql(query, { variables: { ids: ["a", "b", "c"], more } })).data.rateLimit;
  t.same(await limit(true), { cost: 6, remaining: 4994 });
  t.same(await limit(false), { cost: 3, remaining: 4991 });
  t.has(github.requests[0], { points: 6, connections: 0 });
});

t.test("labels are an OR in any case, and cursors survive removals", async (t) => {
  const { repo, read } = setup();
  for (const label of ["a", "b", "c", "a", "b"]) repo.addIssue({ labels: [label] });
  const page = async (after) =>
    (
      await read(
        `issues(first: 2, after: ${after}, states: OPEN, labels: ["A", "b"]) { nodes { number } pageInfo { endCursor hasNextPage } }`,
      )
    ).issues;
  const first = await page(null);
  repo.close(1);
  repo.close(2);
  const second = await page(`"${first.pageInfo.endCursor}"`);
  t.same([first, second].map(numbers), [
    [1, 2],
    [4, 5],
  ]);
  t.same([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage], [true, false]);
});

t.test("blockers include closed ones, and an unreadable one is null", async (t) => {
  const { github, repo, read } = setup();
  const secret = github.addRepo("acme/vault", { private: true, collaborators: { fleet: "none" } }).addIssue();
  repo.addIssue({ state: "closed" });
  repo.addIssue({ blockedBy: [secret, 1] });
  const { issue } = await read(
    "issue(number: 2) { blockedBy(first: 9) { totalCount nodes { state stateReason } } }",
  );
  t.same(issue.blockedBy, { totalCount: 2, nodes: [null, { state: "CLOSED", stateReason: "COMPLETED" }] });
});

t.test("an old server has no dependencies", async (t) => {
  const { repo, read, send } = setup({ dependencies: false });
  repo.addIssue();
  await rejects(
    t,
    read("issue(number: 1) { blockedBy { totalCount } }"),
    /Field 'blockedBy' doesn't exist on type 'Issue'/,
  );
  t.equal((await send("/repos/acme/shop/issues/1/dependencies/blocked_by")).status, 404);
});

t.test("listings lag, and direct reads do not", async (t) => {
  const { clock, repo, read } = setup({ listingLagMs: 5000 });
  repo.addIssue({ labels: ["a"] });
  repo.addIssue();
  repo.close(1);
  repo.label(2, "a");
  const fields =
    'issues(first: 9, states: OPEN, labels: ["a"]) { nodes { number } } issue(number: 1) { state }';
  t.same(await read(fields), { issues: { nodes: [{ number: 1 }] }, issue: { state: "CLOSED" } });
  await clock.advance(5000);
  t.same(numbers((await read(fields)).issues), [2]);
});

t.test("closing keywords link pull requests aimed at the default branch", async (t) => {
  const { repo, read } = setup();
  repo.addIssue();
  repo.addPullRequest({ body: "Fixes #1" });
  repo.addPullRequest({ body: "Closes acme/shop#1", state: "closed" });
  repo.addPullRequest({ body: "Closes #1", base: "next" });
  const { issue } = await read(`issue(number: 1) {
    open: closedByPullRequestsReferences(first: 9) { nodes { number } }
    all: closedByPullRequestsReferences(first: 9, includeClosedPrs: true) { nodes { number } } }`);
  t.same([issue.open, issue.all].map(numbers), [[2], [2, 3]]);
});

t.test("edits, labels and comments record who made them", async (t) => {
  const { github, repo, read } = setup();
  const { token } = github.addUser("robo", { bot: true });
  repo.addIssue({
    author: "eve",
    comments: ["a", { body: "b", author: null }, { body: "c", author: "robo" }],
  });
  repo.label(1, "WONTFIX", "ada");
  repo.editBody(1, "new", "bob");
  const fields = `viewerPermission issue(number: 1) { authorAssociation editor { login }
    userContentEdits(first: 9) { nodes { editor { login } } }
    timelineItems(last: 9, itemTypes: [LABELED_EVENT]) { nodes { ... on LabeledEvent { label { name } actor { login } } } }
    comments(first: 9) { nodes { author { __typename login } authorAssociation viewerDidAuthor } } }`;
  t.has(await read(fields, { token }), {
    viewerPermission: null,
    issue: {
      authorAssociation: "NONE",
      editor: { login: "bob" },
      userContentEdits: { nodes: [{ editor: { login: "bob" } }, { editor: { login: "eve" } }] },
      timelineItems: { nodes: [{ label: { name: "wontfix" }, actor: { login: "ada" } }] },
      comments: {
        nodes: [
          { authorAssociation: "COLLABORATOR", viewerDidAuthor: false },
          { author: null },
          { author: { __typename: "Bot", login: "robo" }, viewerDidAuthor: true },
        ],
      },
    },
  });
});

t.test("a query with too many connections times out", async (t) => {
  const { repo, post } = setup({ timeoutConnections: 2 });
  const query = inRepo("issues(first: 9) { nodes { labels { totalCount } } }");
  repo.addIssue();
  t.equal((await post(query)).status, 200);
  repo.addIssue();
  t.equal((await post(query)).status, 502);
});
