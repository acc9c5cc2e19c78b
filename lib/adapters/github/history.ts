import type { Platform } from "../../shell/ports/platform.ts";
import { ACTOR, type ActorNode, loginOf } from "./nodes.ts";
import { type Connection, inBatches, nodesOf, PAGE } from "./paging.ts";
import type { Transport } from "./transport.ts";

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
      (ids) => ({ query: HISTORY, variables: { ids } }),
      (data: { nodes: (HistoryNode | null)[] }) =>
        nodesOf(data).map(({ id, userContentEdits, timelineItems }) => ({
          id,
          edits: nodesOf(userContentEdits ?? { nodes: [] }).map(({ editedAt, editor }) => ({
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
