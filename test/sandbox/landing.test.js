import t from "tap";
import { withRemote } from "../support/checkout.js";
import { inRepo, setup } from "./setup.js";

const CHECKS = `statusCheckRollup { state contexts(first: 100) { pageInfo { hasNextPage } nodes {
  ... on CheckRun { name status conclusion startedAt databaseId detailsUrl
    annotations(first: 5) { nodes { path message annotationLevel location { start { line } } } }
    checkSuite { app { slug } workflowRun { workflow { name } } } }
  ... on StatusContext { context state createdAt targetUrl description } } } }`;

function withPull(rules, { real = false } = {}) {
  const world = setup();
  const { repo, read, graphql, rest } = world;
  if (real) withRemote(world);
  Object.assign(repo.rules, rules);
  const pull = repo.addPullRequest({ head: "work", files: { "a.txt": "ours\n" } });
  const show = async (fields) => (await read(`pullRequest(number: 1) { ${fields} }`)).pullRequest;
  return {
    ...world,
    pull,
    show,
    state: async () => (await show("mergeStateStatus")).mergeStateStatus,
    merge: async () => (await rest("PUT /pulls/1/merge", {})).message,
    mutate: async (name, input) =>
      (await graphql(`mutation { ${name}(input: { ${input} }) { clientMutationId } }`)).errors?.[0].message,
  };
}

const MERGED = "Pull Request successfully merged";

t.test("checks belong to a commit, and a cancelled duplicate spoils only the rollup", async (t) => {
  const { repo, show, state } = withPull();
  repo.setCheck(1, "test", "cancelled");
  t.equal(await state(), "UNSTABLE");
  repo.setCheck(1, "test", "success", { duplicate: true });
  repo.setCheck("main", "deploy", "failure", { status: true });
  t.hasStrict(await show(`mergeStateStatus ${CHECKS} baseRef { target { ... on Commit { ${CHECKS} } } }`), {
    mergeStateStatus: "CLEAN",
    statusCheckRollup: {
      state: "FAILURE",
      contexts: { nodes: [{ conclusion: "CANCELLED" }, { conclusion: "SUCCESS" }] },
    },
    baseRef: {
      target: { statusCheckRollup: { contexts: { nodes: [{ context: "deploy", state: "FAILURE" }] } } },
    },
  });
  repo.push(1);
  t.same(await show(CHECKS), { statusCheckRollup: null });
});

t.test("a log is on another host, which wants no token and soon forgets the link", async (t) => {
  const { clock, github, repo, pull, rest, send } = withPull();
  const { id } = repo.setCheck(1, "test", "failure", { log: "one\ntwo\n" });
  const [run] = (await rest(`GET /actions/runs?head_sha=${pull.headSha}`)).workflow_runs;
  t.hasStrict((await rest(`GET /actions/runs/${run.id}/jobs`)).jobs, [{ id, conclusion: "failure" }]);
  const path = `/repos/acme/shop/actions/jobs/${id}/logs`;
  const text = await (await send(path)).text();
  t.equal(text.replace(/^[\d-]+T[\d:.]+Z /gm, "@"), "@one\n@two\n");
  const location = (await send(path, { redirect: "manual" })).headers.get("location");
  t.equal((await send(location, { origin: "" })).status, 401);
  await clock.advance(60_000);
  t.equal((await github.fetch(location)).status, 403);
  t.same(
    repo.logReads.map(({ withToken }) => withToken),
    [false, true, false],
  );
});

t.test("a token may see that checks fail, but not which or why", async (t) => {
  const { repo, graphql, rest } = withPull();
  const { id } = repo.setCheck(1, "test", "failure");
  repo.unreadable = ["contexts", "logs"];
  const { data, errors } = await graphql(inRepo(`pullRequest(number: 1) { ${CHECKS} }`));
  const { state, contexts } = data.repository.pullRequest.statusCheckRollup;
  t.same([state, contexts.nodes, errors.map(({ type }) => type)], ["FAILURE", [null], ["FORBIDDEN"]]);
  t.equal((await rest(`GET /actions/jobs/${id}/logs`)).code, 403);
  t.equal((await rest(`GET /check-runs/${id}/annotations`)).code, 403);
});

t.test("each rule refuses a merge in its own words", async (t) => {
  const { repo, show, state, merge } = withPull({ checks: ["test"], approvals: 1, resolvedThreads: true });
  const thread = repo.openThread(1, "Why?");
  t.equal(await merge(), 'Required status check "test" is expected.');
  repo.setCheck(1, "test", "failure");
  t.equal(await merge(), 'Required status check "test" is failing.');
  repo.setCheck(1, "test", "skipped");
  repo.review(1, "approved", { by: "stranger" });
  t.equal(await merge(), "At least 1 approving review is required by reviewers with write access.");
  repo.review(1, "changes_requested");
  repo.review(1, "commented");
  t.same(await show("reviewDecision"), { reviewDecision: "CHANGES_REQUESTED" });
  t.equal(await merge(), "1 review requesting changes by reviewers with write access.");
  repo.review(1, "approved");
  t.same([await state(), await merge()], ["BLOCKED", "All comments must be resolved."]);
  repo.resolve(thread);
  t.same([await state(), await merge()], ["CLEAN", MERGED]);
});

t.test("without a rule, only the reviews tell of a request for changes", async (t) => {
  const { repo, show } = withPull();
  const review = repo.review(1, "changes_requested");
  const fields = `reviewDecision mergeStateStatus
    latestOpinionatedReviews(first: 9) { nodes { state authorCanPushToRepository authorAssociation } }`;
  t.same(await show(fields), {
    reviewDecision: null,
    mergeStateStatus: "CLEAN",
    latestOpinionatedReviews: {
      nodes: [
        { state: "CHANGES_REQUESTED", authorCanPushToRepository: true, authorAssociation: "COLLABORATOR" },
      ],
    },
  });
  repo.dismiss(review);
  t.same((await show(fields)).latestOpinionatedReviews.nodes, []);
  t.throws(() => repo.review(1, "approved", { by: "fleet" }), /your own pull request/);
});

t.test("a thread is answered, goes out of date and is resolved", async (t) => {
  const { repo, pull, show, mutate } = withPull();
  repo.openThread(1, "Why?", { path: "a.txt", line: 3 });
  const thread = async () =>
    (
      await show(
        "reviewThreads(last: 5) { nodes { id isResolved isOutdated line comments(first: 5) { nodes { body } } } }",
      )
    ).reviewThreads.nodes[0];
  const { id, line } = await thread();
  await mutate("addPullRequestReviewThreadReply", `pullRequestReviewThreadId: "${id}", body: "Because."`);
  await mutate("resolveReviewThread", `threadId: "${id}"`);
  repo.push(1, { files: { "a.txt": "better\n" } });
  const comments = { nodes: [{ body: "Why?" }, { body: "Because." }] };
  t.same([line, await thread()], [3, { id, isResolved: true, isOutdated: true, line: null, comments }]);
  t.same(
    pull.reviews.map(({ author }) => author),
    ["maintainer", "fleet"],
  );
});

t.test("a merge queue merges later, unless the pull request has left it", async (t) => {
  const { clock, repo, pull, show, merge, mutate } = withPull({ mergeQueue: true });
  const { id } = await show("id");
  const enqueue = () => mutate("enqueuePullRequest", `pullRequestId: "${id}"`);
  t.equal(await merge(), "Changes must be made through the merge queue");
  for (const leave of [
    () => repo.push(1),
    () => repo.dequeue(1),
    () => mutate("dequeuePullRequest", `id: "${id}"`),
  ]) {
    t.same([await enqueue(), await enqueue()], [undefined, "Pull request is already in the queue"]);
    await leave();
    await clock.advance(repo.delays.queueMs);
    t.same(await show("state isInMergeQueue"), { state: "OPEN", isInMergeQueue: false });
  }
  await enqueue();
  t.equal(pull.state, "open");
  await clock.advance(repo.delays.queueMs);
  t.same([pull.state, repo.queue], ["merged", []]);
});

for (const real of [false, true]) {
  const on = real ? "on real git" : "in memory";

  t.test(`${on}, a branch that is behind is updated a little later`, async (t) => {
    const { clock, repo, pull, rest, show, state, merge } = withPull({ upToDate: true }, { real });
    const pushes = [];
    const before = pull.headSha;
    repo.onPush = ({ branch, by }) => pushes.push(`${by}: ${branch}`);
    repo.delays.mergeableMs = 1000;
    t.equal((await rest("PUT /pulls/1/update-branch")).code, 422);
    await clock.advance(1000);
    const tip = repo.push("main", { files: { "b.txt": "theirs\n" } });
    t.equal(await state(), "UNKNOWN");
    await clock.advance(1000);
    t.same(
      [await state(), await merge()],
      ["BEHIND", "Head branch is out of date. Review and try the merge again."],
    );
    t.equal((await rest("PUT /pulls/1/update-branch", { expected_head_sha: tip })).code, 422);
    t.equal((await rest("PUT /pulls/1/update-branch", { expected_head_sha: before })).code, 202);
    t.equal(pull.headSha, before);
    await clock.advance(repo.delays.updateBranchMs + 1000);
    const { commits } = await show(
      "commits(last: 1) { nodes { commit { committedDate parents(first: 2) { nodes { oid } } } } }",
    );
    t.same(commits.nodes[0].commit.parents.nodes, [{ oid: before }, { oid: tip }]);
    t.same([...(await rest("GET /pulls/1/files"))], [{ filename: "a.txt", status: "added" }]);
    t.equal(await merge(), MERGED);
    t.same(pushes, ["maintainer: main", "fleet: work", "fleet: main"]);
  });

  t.test(`${on}, two changes to one file conflict until the base is merged in`, async (t) => {
    const { repo, pull, rest, state, merge } = withPull({}, { real });
    repo.push("main", { files: { "a.txt": "theirs\n" } });
    t.same([await state(), await merge()], ["DIRTY", "Pull Request is not mergeable"]);
    t.equal((await rest("PUT /pulls/1/update-branch")).message, "merge conflict between base and head");
    t.hasStrict(await rest(`GET /compare/${pull.headSha}...main`), {
      status: "diverged",
      ahead_by: 1,
      behind_by: 1,
      files: [{ filename: "a.txt" }],
    });
    t.equal((await rest("GET /compare/main...nowhere")).code, 404);
    repo.push(1, { merge: true });
    t.same([await state(), await merge()], ["CLEAN", MERGED]);
  });
}
