import type { History } from "../../core/tickets/issue.ts";
import type { Platform } from "../../shell/ports/platform.ts";
import { ACTOR, type ActorNode, loginOf } from "./nodes.ts";
import { inBatches, isAbsent, nodesOf, PAGE, type Page, perPoint } from "./paging.ts";
import type { Transport } from "./transport.ts";

// GitHub keeps no more edits than a page holds, so their undocumented order does not matter.
// A new title is no edit to GitHub, and shows only in the timeline.
const HISTORY = `query History($ids: [ID!]!, $bodies: Boolean!) { nodes(ids: $ids) { ... on Issue {
  id
  userContentEdits(first: ${PAGE}) @include(if: $bodies) { nodes { editedAt editor ${ACTOR} } }
  timelineItems(itemTypes: [LABELED_EVENT, RENAMED_TITLE_EVENT], last: ${PAGE}) { nodes {
    ... on LabeledEvent { createdAt label { name } }
    ... on RenamedTitleEvent { createdAt actor ${ACTOR} }
  } }
} } }`;

interface HistoryNode {
  id: string;
  userContentEdits?: Page<{ editedAt: string; editor: ActorNode }> | null;
  timelineItems: Page<{ createdAt: string } & ({ label: { name: string } } | { actor: ActorNode })>;
}

function historyOf({ id, userContentEdits, timelineItems }: HistoryNode): History {
  const edits = nodesOf(userContentEdits).map(({ editedAt, editor }) => ({
    at: Date.parse(editedAt),
    by: loginOf(editor),
  }));
  const labellings = [];
  for (const event of nodesOf(timelineItems)) {
    const at = Date.parse(event.createdAt);
    if ("label" in event) labellings.push({ at, label: event.label.name });
    else edits.push({ at, by: loginOf(event.actor) });
  }
  return { id, edits, labellings };
}

/** The Platform's read of who edited and labelled issues, and when. */
export function historyRead(transport: Transport): Platform["histories"] {
  return (call, ids, { bodies = true } = {}) =>
    inBatches(
      transport,
      call,
      ids,
      perPoint(bodies ? 2 : 1),
      (ids) => ({ query: HISTORY, variables: { ids, bodies }, expected: isAbsent }),
      (data: { nodes: (HistoryNode | null)[] }) => nodesOf(data).map(historyOf),
    );
}

const REVISIONS = `query Revisions($id: ID!, $most: Int!) { node(id: $id) { ... on Comment {
  userContentEdits(first: $most) { nodes { id diff editedAt editor ${ACTOR} } }
} } }`;

type EditNode = { id: string; diff: string | null; editedAt: string; editor: ActorNode };

/** The Platform's read of a text's past. An edit's `diff` holds the whole text as it then stood. */
export function revisionsRead(transport: Transport): Platform["revisions"] {
  return async (call, id, most = 5) => {
    const { node } = await transport.query<{
      node: { userContentEdits: Page<EditNode> | null } | null;
    }>(call, { query: REVISIONS, variables: { id, most } });
    return nodesOf(node?.userContentEdits).map(({ id, diff, editedAt, editor }) => ({
      id,
      text: diff ?? "",
      at: Date.parse(editedAt),
      by: loginOf(editor),
    }));
  };
}
