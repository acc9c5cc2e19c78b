import type { Platform } from "../../shell/ports/platform.ts";
import { ACTOR, type ActorNode, loginOf } from "./nodes.ts";
import { type Connection, inBatches, isAbsent, nodesOf, PAGE } from "./paging.ts";
import type { Transport } from "./transport.ts";

// GitHub keeps no more edits than a page holds, so their undocumented order does not matter.
const HISTORY = `query History($ids: [ID!]!) { nodes(ids: $ids) { ... on Issue {
  id
  userContentEdits(first: ${PAGE}) { nodes { editedAt editor ${ACTOR} } }
  timelineItems(itemTypes: [LABELED_EVENT], last: ${PAGE}) { nodes { ... on LabeledEvent { createdAt label { name } } } }
} } }`;

interface HistoryNode {
  id: string;
  userContentEdits: Connection<{ editedAt: string; editor: ActorNode }> | null;
  timelineItems: Connection<{ createdAt: string; label: { name: string } }>;
}

/** The Platform's read of who edited and labelled issues, and when. */
export function historyRead(transport: Transport): Platform["histories"] {
  return (ids) =>
    inBatches(
      transport,
      ids,
      PAGE / 2,
      (ids) => ({ query: HISTORY, variables: { ids }, expected: isAbsent }),
      (data: { nodes: (HistoryNode | null)[] }) =>
        nodesOf(data).map(({ id, userContentEdits, timelineItems }) => ({
          id,
          edits: nodesOf(userContentEdits).map(({ editedAt, editor }) => ({
            at: Date.parse(editedAt),
            by: loginOf(editor),
          })),
          labellings: nodesOf(timelineItems).map(({ createdAt, label }) => ({
            at: Date.parse(createdAt),
            label: label.name,
          })),
        })),
    );
}

const REVISIONS = `query Revisions($id: ID!) { node(id: $id) { ... on Comment { userContentEdits(first: 5) { nodes { diff } } } } }`;

/** The Platform's read of a text's past. An edit's `diff` holds the whole text as it then stood. */
export function revisionsRead(transport: Transport): Platform["revisions"] {
  return async (id) => {
    const { node } = await transport.query<{
      node: { userContentEdits: Connection<{ diff: string | null }> | null } | null;
    }>({ query: REVISIONS, variables: { id } });
    return nodesOf(node?.userContentEdits).map(({ diff }) => diff ?? "");
  };
}
