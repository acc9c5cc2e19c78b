import type { Entity } from "../../model/records.ts";
import { unresolved } from "../errors.ts";
import { type Context, findNode, type View } from "../view.ts";

/** Makes a resolver of a function from a mutation's input to its payload. */
export function mutation<Input>(run: (input: Input, context: Context) => object): View<unknown>[string] {
  return (_root, { input }: { input: Input & { clientMutationId?: string | null } }, context) => ({
    clientMutationId: input.clientMutationId ?? null,
    ...run(input, context),
  });
}

/** The entity with a node id. Throws unless it is visible and of one of the types. */
export function nodeOf<K extends Entity["type"]>(
  context: Context,
  id: string,
  ...types: K[]
): Entity & { type: K } {
  const node = findNode(context, id);
  if (node instanceof Error) throw node;
  if (types.some((type) => type === node.type)) return node as Entity & { type: K };
  throw unresolved(`${types[0]} node with the global id of '${id}'.`);
}
