import t from "tap";
import { throws } from "../support/match.js";
import { setup } from "./setup.js";

t.test("each change of draft is an event of the timeline, by hand or through the API", async (t) => {
  const { repo, read, graphql } = setup();
  const pull = repo.addPullRequest({ draft: true });
  const { id } = (await read("pullRequest(number: 1) { id }")).pullRequest;
  const mutate = (name) =>
    graphql(`mutation { ${name}(input: { pullRequestId: "${id}" }) { clientMutationId } }`);
  await mutate("markPullRequestReadyForReview");
  pull.autoMerge = { method: "squash", by: "fleet", at: 0 };
  repo.makeDraft(1);
  repo.makeDraft(1);
  t.strictSame([pull.draft, pull.autoMerge], [true, null]);
  repo.comment(1, "Not yet");
  repo.markReady(1, "ada");
  await mutate("convertPullRequestToDraft");
  const { pullRequest } = await read(`pullRequest(number: 1) {
    timelineItems(itemTypes: [CONVERT_TO_DRAFT_EVENT, READY_FOR_REVIEW_EVENT], last: 9) { nodes {
      __typename
      ... on ConvertToDraftEvent { createdAt actor { login } }
      ... on ReadyForReviewEvent { createdAt actor { login } }
    } }
  }`);
  t.strictSame(
    pullRequest.timelineItems.nodes.map((event) => `${event.__typename} ${event.actor.login}`),
    [
      "ReadyForReviewEvent fleet",
      "ConvertToDraftEvent maintainer",
      "ReadyForReviewEvent ada",
      "ConvertToDraftEvent fleet",
    ],
  );
  repo.close(1);
  throws(t, () => repo.markReady(1), { message: "Pull request is closed" });
});

t.test("a renamed repository answers under its old name, until that is taken", async (t) => {
  const { github, repo, read, rest, send } = setup();
  repo.addIssue();
  github.renameRepo("acme/shop", "acme/store");
  t.strictSame(await read("nameWithOwner issue(number: 1) { url }"), {
    nameWithOwner: "acme/store",
    issue: { url: "https://github.com/acme/store/issues/1" },
  });
  const moved = await send("/api/v3/repos/acme/shop/issues?state=all", { redirect: "manual" });
  t.strictSame(
    [moved.status, moved.headers.get("location")],
    [301, `https://api.github.com/api/v3/repositories/${repo.id}/issues?state=all`],
  );
  t.equal((await rest("POST /issues/1/comments", { body: "Lost" }, { redirect: "manual" })).code, 307);
  t.equal((await rest("POST /issues/1/comments", { body: "Followed" })).code, 201);
  t.strictSame(
    repo.issue(1).comments.map(({ body }) => body),
    ["Followed"],
  );
  t.equal((await rest("GET ")).full_name, "acme/store");
  t.equal((await send("/repos/acme/store/issues/1", { redirect: "manual" })).status, 200);

  github.addRepo("acme/shop");
  t.strictSame(await read("nameWithOwner"), { nameWithOwner: "acme/shop" });
  t.equal((await rest("GET /issues/1")).code, 404);
  throws(t, () => github.renameRepo("acme/store", "ACME/shop"), /ACME\/shop exists/);
  throws(t, () => github.renameRepo("acme/none", "acme/other"), /there is no acme\/none/);
});

t.test("a deleted label vanishes, and its id fails one mutation of a document", async (t) => {
  const { repo, read, graphql } = setup();
  const issue = repo.addIssue({ labels: ["in-progress", "ready-for-agent"] });
  const fields = `label(name: "in-progress") { id } ready: label(name: "ready-for-agent") { id } issue(number: 1) { id }`;
  const old = await read(fields);
  repo.deleteLabel("In-Progress");
  t.strictSame([issue.labels, (await read(fields)).label], [["ready-for-agent"], null]);
  throws(t, () => repo.deleteLabel("in-progress"), /has no "in-progress"/);
  repo.createLabel("in-progress");
  throws(t, () => repo.createLabel("in-progress"), /has "in-progress"/);
  t.not((await read(fields)).label.id, old.label.id);

  const input = (label) =>
    `(input: { labelableId: "${old.issue.id}", labelIds: ["${label.id}"] }) { clientMutationId }`;
  const { data, errors } = await graphql(
    `mutation { add: addLabelsToLabelable${input(old.label)} remove: removeLabelsFromLabelable${input(old.ready)} }`,
  );
  t.strictSame(data, { add: null, remove: { clientMutationId: null } });
  t.strictSame(
    errors.map(({ type, path }) => [type, path]),
    [["NOT_FOUND", ["add"]]],
  );
  t.strictSame(issue.labels, []);
});

t.test("after the default branch changes, a merge into the old one closes nothing", async (t) => {
  const { repo, read } = setup();
  const issue = repo.addIssue();
  repo.addPullRequest({ body: "Closes #1" });
  repo.setDefaultBranch("trunk");
  t.strictSame(await read("defaultBranchRef { name }"), { defaultBranchRef: { name: "trunk" } });
  repo.merge(2);
  t.equal(issue.state, "open");
});

t.test("an issue answers 304 to its ETag, until it changes", async (t) => {
  const { github, repo, send } = setup();
  repo.addIssue();
  const path = "/repos/acme/shop/issues/1";
  const etag = (await send(path)).headers.get("etag");
  const headers = { authorization: `token ${github.token}`, "if-none-match": etag };
  t.equal((await send(path, { headers })).status, 304);
  repo.label(1, "wontfix");
  t.equal((await send(path, { headers })).status, 200);
});
