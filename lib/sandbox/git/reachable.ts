import { type GitObject, readCommit, readTree } from "../../adapters/git/wire.ts";

/** The objects that `ids` reach, themselves included, or nothing if `find` lacks any. */
export function reachable(
  ids: readonly string[],
  find: (id: string) => GitObject | undefined,
): GitObject[] | undefined {
  const reached = new Set(ids);
  const objects: GitObject[] = [];
  for (const id of reached) {
    const object = find(id);
    if (!object) return undefined;
    objects.push(object);
    for (const next of namedBy(object)) reached.add(next);
  }
  return objects;
}

function namedBy(object: GitObject): Iterable<string> {
  if (object.type === "tree") return readTree(object).values();
  if (object.type !== "commit") return [];
  const { tree, parents } = readCommit(object);
  return [tree, ...parents];
}
