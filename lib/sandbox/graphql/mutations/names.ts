import { type DocumentNode, Kind, type OperationDefinitionNode, type SelectionSetNode } from "graphql";

/** The names of a valid operation's root fields, through any fragments. */
export function rootFieldNames(document: DocumentNode, operation: OperationDefinitionNode): string[] {
  const fragment = (name: string) =>
    document.definitions
      .filter((node) => node.kind === Kind.FRAGMENT_DEFINITION)
      .find((node) => node.name.value === name);
  const names = (set: SelectionSetNode | undefined): string[] =>
    (set?.selections ?? []).flatMap((node) => {
      if (node.kind === Kind.FIELD) return node.name.value;
      return names((node.kind === Kind.INLINE_FRAGMENT ? node : fragment(node.name.value))?.selectionSet);
    });
  return names(operation.selectionSet);
}
