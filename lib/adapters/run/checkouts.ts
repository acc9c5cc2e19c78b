import fs from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { FleetgateError, messageOf } from "../../core/errors.ts";
import { gitRootOf } from "../../core/hosts.ts";
import { sameName } from "../../core/names.ts";
import type { DryRun } from "../../shell/context.ts";
import type { Connection } from "../connect.ts";
import type { CredentialNeeds } from "../git/credentials.ts";
import { configPath, loadConfig } from "../host/config.ts";
import { checkoutAround, makeFolderFor } from "../host/folders.ts";
import { isCheckoutOf } from "../host/remotes.ts";
import { stateFolder } from "../setup.ts";
import { createGit } from "./git.ts";

/** Behind a Proxy the fleet's token is a placeholder, and git has that Proxy's credentials already. */
export const credentialsOf = async (context: Connection): Promise<CredentialNeeds | undefined> =>
  (await context.outerProxy()) ? undefined : context;

/** The checkout that the config's `repos` gives for the call's repository. */
function mappedCheckout({ config, host, repo }: Connection): string | undefined {
  const [, typed] = Object.entries(config.repos).find(([name]) => sameName(name, repo())) ?? [];
  if (typed === undefined) return undefined;
  const file = configPath(host);
  const folder = resolve(
    file ? dirname(file) : host.cwd,
    typed.replace(/^~(?=\/|$)/, () => host.env.HOME ?? homedir()),
  );
  if (fs.existsSync(join(folder, ".git"))) return folder;
  throw new FleetgateError(
    "invalid-config",
    `"repos" gives ${folder} for ${repo()}, and that is not the top of a git checkout`,
    "Correct the path, which starts at the folder of fleetgate.json. Without the line, a Run on several repositories makes a clone of its own.",
  );
}

/** The Run's own clone of the call's repository, which is made at first use. */
async function ownClone(context: Connection): Promise<string> {
  const { host, apiUrl, server } = context;
  const repo = context.repo();
  const folder = join(stateFolder(host), "clones", server.replace(":", "-"), repo.toLowerCase());
  if (fs.existsSync(folder)) return folder;
  context.emit({ type: "notice", message: `cloning it into ${folder}` });
  makeFolderFor(folder);
  // It gets its name only when whole, so neither a crash nor a second Run meets half a clone.
  const unfinished = fs.mkdtempSync(`${folder}.unfinished-`);
  try {
    const git = createGit(host, await credentialsOf(context));
    await git(unfinished, "clone", "--quiet", `${gitRootOf(apiUrl)}/${repo}.git`, ".");
    fs.renameSync(unfinished, folder);
  } catch (error) {
    fs.rmSync(unfinished, { recursive: true, force: true });
    if (fs.existsSync(folder)) return folder;
    throw new FleetgateError(
      "no-repository",
      `${repo} could not be cloned: ${messageOf(error)}`,
      `Clone it yourself, and name the folder in fleetgate.json: { "repos": { "${repo}": "../${repo.split("/")[1]}" } }`,
      {},
      { cause: error },
    );
  }
  return folder;
}

/** A fleet that works from the checkout's own config would not see this Run's Claims in another store. */
function requireSameStore({ host, config, secrets, repo }: Connection, checkout: string): void {
  const file = join(checkout, "fleetgate.json");
  if (!fs.existsSync(file) || file === configPath(host)) return;
  const { store } = loadConfig({ ...host, env: { ...host.env, FLEETGATE_CONFIG: file } }, {}, secrets);
  const spelled = (name: string) => (name === "github" ? `github:${repo()}` : name);
  if (sameName(spelled(store), spelled(config.store))) return;
  throw new FleetgateError(
    "invalid-config",
    `${file} keeps the leases of ${repo()} in another store than this Run does, so a Ticket could be claimed twice`,
    'Give both the same "store", or start a Run of its own in that checkout.',
  );
}

/**
 * The checkout whose worktrees the Jobs of the call's repository get: the one in the config; else the one around the
 * working folder; else, if `clones`, the Run's own, which a dry run does not make.
 */
export async function findCheckout(
  context: Connection,
  { clones, dryRun }: DryRun & { clones: boolean },
): Promise<string | undefined> {
  const mapped = mappedCheckout(context);
  const here = checkoutAround(context.host.cwd);
  if (!mapped && (!clones || (here && isCheckoutOf(context.host, context.repo())))) return here;
  if (!mapped && dryRun) return undefined;
  const checkout = mapped ?? (await ownClone(context));
  requireSameStore(context, checkout);
  return checkout;
}
