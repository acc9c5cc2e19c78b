import type { Entity, Permission, Repo, User } from "./records.ts";
import { loginKey, repoNamed, userNamed, type World } from "./world.ts";

/** Who is asking, and of which world. */
export interface Visit {
  readonly world: World;
  readonly viewer: User;
}

/** What a user may do in a repository. Anyone may read a public one. */
export function permissionOf(user: User, repo: Repo): Permission {
  const granted = repo.collaborators.get(user) ?? "none";
  return granted === "none" && !repo.private ? "read" : granted;
}

/** Whether a user has push access. */
export function canPush(user: User, repo: Repo): boolean {
  return ["admin", "write"].includes(permissionOf(user, repo));
}

/** Whether a user was given access, which reading a public repository does not take. */
export function isCollaborator(user: User, repo: Repo): boolean {
  return (repo.collaborators.get(user) ?? "none") !== "none";
}

/** Whether a user may know that an entity exists. */
export function canSee(user: User, entity: Entity): boolean {
  if ("item" in entity) return canSee(user, entity.item);
  if ("repo" in entity) return canSee(user, entity.repo);
  return entity.type !== "Repository" || permissionOf(user, entity) !== "none";
}

/** Finds a repository by its present or a former `owner/name`, unless it is hidden from the viewer. */
export function visibleRepo({ world, viewer }: Visit, nameWithOwner: string): Repo | undefined {
  const repo = repoNamed(world, nameWithOwner);
  return repo && canSee(viewer, repo) ? repo : undefined;
}

/** An author's standing in a repository, in GitHub's words. */
export function associationOf(world: World, login: string | null, repo: Repo): string {
  if (login === null) return "NONE";
  const user = userNamed(world, login);
  if (user.type === "Bot" || !isCollaborator(user, repo)) return "NONE";
  return permissionOf(user, repo) === "admin" ? "OWNER" : "COLLABORATOR";
}

/** Whether two logins name one account. A deleted account is nobody. */
export function sameLogin(login: string | null, other: string): boolean {
  return login !== null && loginKey(login) === loginKey(other);
}
