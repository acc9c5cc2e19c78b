import t from "tap";
import { setup } from "./setup.js";

t.test("pull requests, label counts and parents", async (t) => {
  const { github, repo, read } = setup();
  repo.addIssue({ labels: ["wontfix"], state: "closed" });
  repo.addIssue({ labels: ["wontfix"], parent: 1 });
  repo.addPullRequest({ head: "work", body: "Closes #2", checks: "pending", labels: ["wontfix"] });
  const fields = `body title createdAt isDraft headRefOid isCrossRepository mergeable statusCheckRollup { state }
    autoMergeRequest { enabledAt } closingIssuesReferences(first: 5) { nodes { number repository { nameWithOwner } } }`;
  const data = await read(`pullRequest(number: 3) { ${fields} }
    pullRequests(first: 5, states: OPEN, headRefName: "work", orderBy: { field: CREATED_AT, direction: DESC }) { nodes { ${fields} } }
    label(name: "wontfix") { issues(states: OPEN) { totalCount } }
    issues(states: OPEN, labels: ["wontfix"]) { totalCount }
    issue(number: 2) { parent { number title body url author { login } authorAssociation } }`);
  t.same(data.pullRequests.nodes, [data.pullRequest]);
  t.has(data, {
    pullRequest: { closingIssuesReferences: { nodes: [{ number: 2 }] } },
    label: { issues: { totalCount: 1 } },
    issues: { totalCount: 1 },
    issue: { parent: { number: 1, authorAssociation: "COLLABORATOR" } },
  });
  t.has(github.requests.at(-1), { lease: false });
});

t.test("assigning a bot is dropped silently", async (t) => {
  const { github, repo, read, graphql } = setup();
  repo.addIssue();
  const { data } = await graphql("{ viewer { id } }", github.addUser("robot", { bot: true }));
  const { issue } = await read("issue(number: 1) { id }");
  const input = `{ assignableId: "${issue.id}", assigneeIds: ["${data.viewer.id}"] }`;
  t.notOk(
    (await graphql(`mutation { addAssigneesToAssignable(input: ${input}) { clientMutationId } }`)).errors,
  );
  t.same(repo.issue(1).assignees, []);
});
