import {
  commitWith,
  type GitObject,
  idOf,
  type Objects,
  readCommit,
  readTree,
  treeWith,
} from "../git/wire.ts";

const FILE = "record.json";
/** The domain is reserved, so no account can own the address and be credited with the commits. */
const AUTHOR = "fleetgate <store@fleetgate.invalid>";
/** A fleetgate that reads the record from the message finds this, and asks to be upgraded rather than report damage. */
const UPGRADE_NOTICE = JSON.stringify({ format: "fleetgate", version: 2, writers: [], state: null });

/**
 * The commit that holds a value, and its objects. The value is a file, where GitHub links nothing and notifies
 * nobody. `nonce` makes each commit new, since git accepts a push of the id that a ref already has.
 */
export function commitValue(
  value: string,
  nonce: string,
  at: number,
  parent?: string,
): { id: string; objects: GitObject[] } {
  const blob: GitObject = { type: "blob", data: new TextEncoder().encode(value) };
  const tree = treeWith(FILE, blob);
  const commit = commitWith(tree, AUTHOR, at, `fleetgate_${nonce}\n\n${UPGRADE_NOTICE}\n`, parent);
  return { id: idOf(commit), objects: [commit, tree, blob] };
}

/** The value that a commit holds. One without the file has it in its message, after the subject. */
export function valueOfCommit(id: string, objects: Objects): string {
  const { tree, message } = readCommit(objects.get(id) as GitObject);
  const files = objects.get(tree);
  const blob = files && objects.get(readTree(files).get(FILE) ?? "");
  return blob ? new TextDecoder().decode(blob.data) : message.slice(message.indexOf("\n\n") + 2).trimEnd();
}
