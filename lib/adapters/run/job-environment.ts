import { existsSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join, relative, sep } from "node:path";
import type { Host } from "../host/environment.ts";
import { withoutRepository } from "./git.ts";

/** What a shell, a package manager or direnv has noted about the folder that the Run was started in. */
const DESCRIBES_FOLDER =
  /^(OLDPWD|npm_(package_.*|lifecycle_.*|config_local_prefix)|PNPM_SCRIPT_SRC_DIR|DIRENV_(DIR|FILE|DIFF|WATCHES))$/;
/** These mean "the folder to work in", even when they name one above or beside the checkout. */
const WORKING_FOLDER = /^(INIT_CWD|PROJECT_CWD|GITHUB_WORKSPACE)$/;

/** `path` relative to `folder`, through any symbolic link, if it exists and is `folder` or inside it. */
function within(folder: string, path: string): string | undefined {
  if (!isAbsolute(path) || !existsSync(path)) return undefined;
  const inside = relative(realpathSync(folder), realpathSync(path));
  return inside.split(sep)[0] === ".." ? undefined : inside;
}

/**
 * The environment for a command in `worktree`, in which what pointed at `checkout` points at the worktree.
 * A path that only the checkout has, such as an ignored key file or an installed tool, stays as it is.
 */
export function worktreeEnvironment(env: Host["env"], checkout: string, worktree: string): Host["env"] {
  // A checkout that holds the home folder also holds the person's logins and settings, which must not move.
  const holdsHome = within(checkout, env.HOME ?? "") !== undefined;

  function moved(path: string): string {
    const inside = within(checkout, path);
    if (inside === undefined || (holdsHome && inside !== "")) return path;
    return existsSync(join(worktree, inside)) ? join(worktree, inside) : path;
  }

  const entries = Object.entries(withoutRepository(env)).flatMap(([name, value]) => {
    if (value === undefined || DESCRIBES_FOLDER.test(name)) return [];
    if (WORKING_FOLDER.test(name)) return [[name, worktree]];
    return [[name, name === "HOME" ? value : value.split(delimiter).map(moved).join(delimiter)]];
  });
  return Object.fromEntries(entries);
}
