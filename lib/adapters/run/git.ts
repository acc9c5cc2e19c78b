import pTimeout from "p-timeout";
import { x } from "tinyexec";
import { gitRootOf } from "../../core/hosts.ts";
import { minutes } from "../../core/time.ts";
import { type CredentialNeeds, serveCredentials } from "../git/credentials.ts";
import type { Host } from "../host/environment.ts";

const GIT_TIMEOUT_MS = 600_000;
/** What `git rev-parse --local-env-vars` lists, less the `-c` settings, which name no repository. */
const LOCATES_REPOSITORY =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|(INDEX|GRAFT|SHALLOW)_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|CONFIG|(INTERNAL_SUPER_)?PREFIX|NO_REPLACE_OBJECTS|REPLACE_REF_BASE)$/;

/** `env` less what a git hook sets, which would point every command at the person's checkout. */
export function withoutRepository(env: Host["env"]): Host["env"] {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATES_REPOSITORY.test(name)));
}

/** Runs git in a folder and returns what it printed, less the last line break. It throws if git fails. */
export type Git = (cwd: string, ...args: string[]) => Promise<string>;

/** A {@link Git} that never prompts. Where its own credentials fail at the server of `fleet`, it tries the fleet's token. */
export function createGit(host: Host, fleet?: CredentialNeeds): Git {
  const own = { ...withoutRepository(host.env), GIT_TERMINAL_PROMPT: "0" };

  async function spawn(cwd: string, args: string[], env: Host["env"]) {
    const child = x("git", args, { nodePath: false, inheritEnv: false, nodeOptions: { cwd, env } });
    // The timeouts of Node and of tinyexec both leave a timer behind, which can keep the process alive.
    const message = `git ${args[0]}: no answer within ${minutes(GIT_TIMEOUT_MS)}`;
    return pTimeout(child, { milliseconds: GIT_TIMEOUT_MS, message }).finally(() => child.kill());
  }

  async function run(cwd: string, args: string[]) {
    const first = await spawn(cwd, args, own);
    // In every language, git names the address that it had no credentials for.
    if (first.exitCode === 0 || !fleet || !first.stderr.includes(gitRootOf(fleet.apiUrl))) return first;
    const credentials = await serveCredentials(fleet);
    return spawn(cwd, args, credentials.addTo(own)).finally(credentials.close);
  }

  return async (cwd, ...args) => {
    const { exitCode, stdout, stderr } = await run(cwd, args);
    if (exitCode !== 0) throw new Error(`git ${args[0]}: ${stderr.trim().replace(/\/\/\S*@/g, "//")}`);
    return stdout.replace(/\n$/, "");
  };
}

/** The lines of a command's output. */
export const linesOf = (output: string): string[] => output.split("\n").filter(Boolean);

/** What a shell command prints in each submodule of `folder`, at any depth. */
export const inSubmodules = (git: Git, folder: string, command: string): Promise<string> =>
  git(folder, "submodule", "--quiet", "foreach", "--recursive", command);
