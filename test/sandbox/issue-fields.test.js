import t from "tap";
import { setup } from "./setup.js";

t.test("a bot is one of assignedActors, and none of assignees", async (t) => {
  const { repo, read } = setup();
  repo.addIssue({ assignees: ["maintainer", "copilot-swe-agent[bot]"] });
  const { issue } = await read(`issue(number: 1) {
    assignees(first: 9) { nodes { login } }
    assignedActors(first: 9) { nodes { __typename ... on Actor { login } } }
  }`);
  t.strictSame(issue.assignees.nodes, [{ login: "maintainer" }]);
  t.strictSame(issue.assignedActors.nodes, [
    { __typename: "User", login: "maintainer" },
    { __typename: "Bot", login: "copilot-swe-agent" },
  ]);
});

t.test("a new title is an event of the timeline, and no edit", async (t) => {
  const { repo, rest, read } = setup();
  repo.addIssue({ title: "Old" });
  for (const title of ["New", "New"]) await rest("PATCH /issues/1", { title });
  const { issue } = await read(`issue(number: 1) {
    lastEditedAt userContentEdits(first: 9) { totalCount }
    timelineItems(itemTypes: [RENAMED_TITLE_EVENT], last: 9) {
      nodes { ... on RenamedTitleEvent { previousTitle currentTitle actor { login } } }
    }
  }`);
  t.strictSame(issue, {
    lastEditedAt: null,
    userContentEdits: { totalCount: 0 },
    timelineItems: { nodes: [{ previousTitle: "Old", currentTitle: "New", actor: { login: "fleet" } }] },
  });
});
