import { type DocumentNode, Kind, type OperationDefinitionNode, type SelectionSetNode } from "graphql";

const CREATING = new Set(["createIssue", "addComment", "createPullRequest", "transferIssue"]);

/** How many of a valid operation's mutations create content. */
export function countCreations(document: DocumentNode, operation: OperationDefinitionNode): number {
  const fragment = (name: string) =>
    document.definitions
      .filter((node) => node.kind === Kind.FRAGMENT_DEFINITION)
      .find((node) => node.name.value === name);
  const names = (set: SelectionSetNode | undefined): string[] =>
    (set?.selections ?? []).flatMap((node) => {
      if (node.kind === Kind.FIELD) return node.name.value;
      return names((node.kind === Kind.INLINE_FRAGMENT ? node : fragment(node.name.value))?.selectionSet);
    });
  return names(operation.selectionSet).filter((name) => CREATING.has(name)).length;
}
