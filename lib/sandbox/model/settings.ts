// What an admin does to a repository as a whole.

import { sameName } from "../../core/names.ts";
import { labelNamed } from "./changes.ts";
import type { Label, Repo } from "./records.ts";
import { nodeId, type World } from "./world.ts";

/** Splits a repository's name. Throws if it is malformed or taken. */
export function freeName(
  world: World,
  nameWithOwner: string,
  verb: "add" | "rename",
): Pick<Repo, "owner" | "name" | "nameWithOwner"> {
  const [, owner, name] = /^([\w.-]+)\/([\w.-]+)$/.exec(nameWithOwner) ?? [];
  if (!owner || !name)
    throw new TypeError(`Cannot ${verb} repository: expected OWNER/NAME, got "${nameWithOwner}"`);
  if (world.repos.has(nameWithOwner.toLowerCase()))
    throw new RangeError(`Cannot ${verb} repository: ${nameWithOwner} exists`);
  return { owner, name, nameWithOwner };
}

/** Renames a repository. It keeps its id and all that it holds. */
export function renameRepo(world: World, from: string, to: string): void {
  const repo = world.repos.get(from.toLowerCase());
  if (!repo) throw new RangeError(`Cannot rename repository: there is no ${from}`);
  Object.assign(repo, freeName(world, to, "rename"));
  world.repos.delete(from.toLowerCase());
  world.repos.set(to.toLowerCase(), repo);
  world.formerNames.set(from.toLowerCase(), repo);
}

/** Creates a label. Throws if the name is taken in any letter case. */
export function newLabel(world: World, repo: Repo, name: string): Label {
  if (repo.labels.has(name.toLowerCase()))
    throw new RangeError(`Cannot create label: ${repo.nameWithOwner} has "${name}"`);
  return labelNamed(world, repo, name);
}

/** Deletes a label without a trace: no issue gets an event or a new `updatedAt`. */
export function deleteLabel(world: World, repo: Repo, name: string): void {
  const label = repo.labels.get(name.toLowerCase());
  if (!label) throw new RangeError(`Cannot delete label: ${repo.nameWithOwner} has no "${name}"`);
  repo.labels.delete(name.toLowerCase());
  world.nodes.delete(nodeId(label));
  for (const item of repo.items.values()) {
    for (const state of [item, ...item.past])
      state.labels = state.labels.filter((other) => !sameName(other, name));
    item.labelEvents = item.labelEvents.filter((event) => event.label !== label);
  }
}
