import type { IssueChange } from "../../core/claims/agreement.ts";
import { isFleetgateError } from "../../core/errors.ts";
import type { Issue } from "../../core/tickets/issue.ts";
import { missingLabels } from "../../core/tickets/labels.ts";
import type { ChangedIssue, Platform, Repository } from "../../shell/ports/platform.ts";
import { mutation } from "./mutation.ts";
import { ASSIGNEE, type AssigneeNode, assigneeIdsOf } from "./nodes.ts";
import { nodesOf, PAGE, type Page } from "./paging.ts";
import type { Transport } from "./transport.ts";

type Assigned = {
  addAssigneesToAssignable?: { assignable: { assignedActors: Pick<Page<AssigneeNode>, "nodes"> } };
};

const READ_BACK = {
  addAssigneesToAssignable: `assignable { assignedActors(first: ${PAGE}) { nodes { ${ASSIGNEE} } } }`,
};

const idOf = ({ labels }: Repository, name: string | undefined) =>
  name === undefined ? undefined : labels.get(name.toLowerCase());

/** The Platform's write that changes an issue for a Claim. */
export function issueChange(
  transport: Transport,
  repository: Platform["repository"],
): Platform["changeIssue"] {
  async function send(issue: Issue, change: IssueChange, facts: Repository): Promise<ChangedIssue> {
    const { text, addLabel, assign, unassign, close, removeLabel } = change;
    const labelId = idOf(facts, addLabel);
    if (addLabel && !labelId) throw missingLabels(issue.repo, [addLabel]);
    const label = (id: string | undefined) => Boolean(id) && { labelableId: issue.id, labelIds: [id] };
    const assignee = (id: string | undefined | false) =>
      Boolean(id) && { assignableId: issue.id, assigneeIds: [id] };
    const update = { ...(text && !text.comment && { body: text.body }), ...(close && { state: "CLOSED" }) };
    const inputs = {
      updateIssueComment: Boolean(text?.comment) && { id: text?.comment, body: text?.body },
      updateIssue: Object.keys(update).length > 0 && { id: issue.id, ...update },
      addLabelsToLabelable: label(labelId),
      addAssigneesToAssignable: assignee(assign && facts.viewerId),
      removeAssigneesFromAssignable: assignee(unassign && issue.assigneeIds[unassign]),
      removeLabelsFromLabelable: label(idOf(facts, removeLabel)),
    };
    const reply = Object.values(inputs).some(Boolean)
      ? await transport.mutate<Assigned>(mutation("ChangeIssue", inputs, READ_BACK))
      : {};
    const assigned = reply.addAssigneesToAssignable?.assignable.assignedActors;
    const assignees = assigned ? Object.keys(assigneeIdsOf(nodesOf(assigned))) : issue.assignees;
    return { assignees: assignees.filter((login) => login !== unassign), labelId };
  }

  return async (call, issue, change) => {
    const { addLabel, removeLabel } = change;
    const labels = [addLabel, removeLabel].filter((name) => name !== undefined);
    const facts = await repository(call, issue.repo, { labels });
    try {
      return await send(issue, change, facts);
    } catch (error) {
      if (labels.length === 0 || !isFleetgateError(error, "github-refused", "github-failed")) throw error;
      // GitHub goes on past a label that it cannot find, so the issue may have lost one label and not gained the
      // other. That is mended even if the call is aborted.
      const now = await repository({ ...call, signal: undefined }, issue.repo, { fresh: true }).catch(
        () => facts,
      );
      if (labels.every((name) => idOf(now, name) === idOf(facts, name))) throw error;
      if (addLabel && !idOf(now, addLabel) && idOf(now, removeLabel))
        await send(issue, { addLabel: removeLabel }, now);
      return send(issue, { ...change, text: undefined }, now);
    }
  };
}
