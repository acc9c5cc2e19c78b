import { missingLabels } from "../../core/tickets/labels.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { mutation } from "./mutation.ts";
import { ASSIGNEE, type AssigneeNode, assigneeIdsOf } from "./nodes.ts";
import { type Connection, nodesOf, PAGE } from "./paging.ts";
import type { Transport } from "./transport.ts";

type Assigned = {
  addAssigneesToAssignable?: { assignable: { assignedActors: Pick<Connection<AssigneeNode>, "nodes"> } };
};

const READ_BACK = {
  addAssigneesToAssignable: `assignable { assignedActors(first: ${PAGE}) { nodes { ${ASSIGNEE} } } }`,
};

/** The Platform's writes for the steps of a Claim. */
export function issueChanges(
  transport: Transport,
  repository: Platform["repository"],
): Pick<Platform, "changeIssue" | "editText"> {
  return {
    async changeIssue(issue, { addLabel, assign, unassign, close, removeLabel }) {
      const { labels, viewerId } = await repository(issue.repo);
      const labelled = (name: string | undefined) => {
        const id = name && labels.get(name.toLowerCase());
        if (name && !id) throw missingLabels(issue.repo, [name]);
        return Boolean(id) && { labelableId: issue.id, labelIds: [id] };
      };
      const assignee = (id: string | undefined | false) =>
        Boolean(id) && { assignableId: issue.id, assigneeIds: [id] };
      const reply = await transport.mutate<Assigned>(
        mutation(
          "ChangeIssue",
          {
            addLabelsToLabelable: labelled(addLabel),
            addAssigneesToAssignable: assignee(assign && viewerId),
            removeAssigneesFromAssignable: assignee(unassign && issue.assigneeIds[unassign]),
            updateIssue: close && { id: issue.id, state: "CLOSED" },
            removeLabelsFromLabelable: labelled(removeLabel),
          },
          READ_BACK,
        ),
      );
      const assignees = reply.addAssigneesToAssignable?.assignable.assignedActors;
      return assignees ? Object.keys(assigneeIdsOf(nodesOf(assignees))) : issue.assignees;
    },

    async editText(issue, { comment, body }) {
      await transport.mutate(
        mutation(
          "EditText",
          comment ? { updateIssueComment: { id: comment, body } } : { updateIssue: { id: issue.id, body } },
        ),
      );
    },
  };
}
