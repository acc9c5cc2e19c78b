import type { Repo } from "./records.ts";
import type { World } from "./world.ts";

/** Points a ref at a commit, or deletes it, keeping only as much history as lagging reads can show. */
export function setRef(world: World, repo: Repo, name: string, sha: string | undefined): void {
  const now = world.clock.now();
  repo.pastRefs.push({ name, sha: repo.refs.get(name), until: now });
  repo.pastRefs = repo.pastRefs.filter(({ until }) => until > now - world.refLagMs);
  if (sha === undefined) repo.refs.delete(name);
  else repo.refs.set(name, sha);
}

/** A ref's value as of the world's ref lag. */
export function readRef(world: World, repo: Repo, name: string): string | undefined {
  const asOf = world.clock.now() - world.refLagMs;
  const past = repo.pastRefs.find((entry) => entry.name === name && entry.until > asOf);
  return past ? past.sha : repo.refs.get(name);
}

/** The refs whose names start with a prefix, in order of name, as of the world's ref lag. */
export function matchRefs(world: World, repo: Repo, prefix: string): { name: string; sha: string }[] {
  return [...new Set([...repo.refs.keys(), ...repo.pastRefs.map(({ name }) => name)])]
    .filter((name) => name.startsWith(prefix))
    .sort()
    .flatMap((name) => {
      const sha = readRef(world, repo, name);
      return sha ? { name, sha } : [];
    });
}
