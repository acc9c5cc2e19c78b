import { canPush, isCollaborator, type Visit } from "../access.ts";
import { addLabel, assign, labelNamed, removeLabel, unassign } from "../changes.ts";
import type { Item, Label, Repo } from "../records.ts";
import { fullLogin, loginKey } from "../world.ts";
import { invalid, requirePush } from "./rules.ts";

const MAX_ASSIGNEES = 10;

/** Creates a label, unless the name is taken in any letter case. */
export function createLabel(
  visit: Visit,
  repo: Repo,
  { name, color = "ededed", description }: { name: string; color?: string; description?: string },
): Label {
  requirePush(visit, repo);
  if (name.trim() === "") invalid("Label", "name can't be blank", "name", "missing_field");
  if (!/^[\da-f]{6}$/i.test(color)) invalid("Label", "color is invalid", "color", "invalid");
  if (repo.labels.has(name.toLowerCase()))
    invalid("Label", "name has already been taken", "name", "already_exists");
  return Object.assign(labelNamed(visit.world, repo, name), { color, description: description ?? null });
}

/** Puts labels on, creating unknown ones. */
export function addLabels(visit: Visit, item: Item, names: readonly string[]): void {
  requirePush(visit, item.repo);
  for (const name of names) addLabel(visit.world, item, name, fullLogin(visit.viewer));
}

/** Takes labels off. */
export function removeLabels(visit: Visit, item: Item, names: readonly string[]): void {
  requirePush(visit, item.repo);
  for (const name of names) removeLabel(visit.world, item, name, fullLogin(visit.viewer));
}

/** Assigns users, silently dropping bots and strangers, and everyone if the viewer cannot push. */
export function addAssignees({ world, viewer }: Visit, item: Item, logins: readonly string[]): void {
  if (!canPush(viewer, item.repo)) return;
  for (const login of logins) {
    const user = world.users.get(loginKey(login));
    if (user?.type === "User" && isCollaborator(user, item.repo) && item.assignees.length < MAX_ASSIGNEES)
      assign(world, item, user.login);
  }
}

/** Unassigns users, or silently nobody if the viewer cannot push. */
export function removeAssignees({ world, viewer }: Visit, item: Item, logins: readonly string[]): void {
  if (canPush(viewer, item.repo)) for (const login of logins) unassign(world, item, login);
}
