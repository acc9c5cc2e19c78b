import gitUrlParse from "git-url-parse";
import { xSync } from "tinyexec";
import { FleetgateError } from "../../core/errors.ts";
import { sameName } from "../../core/names.ts";
import { repository, validate } from "../../shell/validate.ts";

/** Where a fleet runs. */
export interface Host {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

const webHost = ({ env }: Host) => env.GH_HOST?.toLowerCase() || "github.com";

/** The REST root, by the same conventions as `gh`. */
export function findApiUrl(host: Host): string {
  const name = webHost(host);
  const hosted = name === "github.com" || name.endsWith(".ghe.com");
  const derived =
    name === "github.localhost"
      ? `http://api.${name}`
      : hosted
        ? `https://api.${name}`
        : `https://${name}/api/v3`;
  const url = host.env.GITHUB_API_URL || derived;
  if (!/^https?:\/\/[^@]+$/.test(url) || !URL.canParse(url) || name.includes("/")) {
    throw new FleetgateError(
      "invalid-config",
      "GITHUB_API_URL or GH_HOST does not name a server",
      "Write GITHUB_API_URL like https://github.example.com/api/v3, or GH_HOST like github.example.com.",
    );
  }
  return url.replace(/\/+$/, "");
}

/** `given`, else the environment's token, else that of `gh`. */
export function findToken(host: Host, given?: string): string {
  const { GH_TOKEN, GITHUB_TOKEN } = host.env;
  // Ask for this server's token, so that github.com's is never sent to another.
  const server = () => new URL(findApiUrl(host)).host.replace(/^api\./, "");
  const token = (
    given ||
    GH_TOKEN ||
    GITHUB_TOKEN ||
    outputOf(host, "gh", "auth", "token", "--hostname", server())
  ).trim();
  if (token === "") {
    throw new FleetgateError(
      "no-token",
      "No GitHub token was found",
      'Set GH_TOKEN, or run "gh auth login". To look around without one: fleetgate demo',
    );
  }
  if (!/^[!-~]+$/.test(token)) {
    throw new FleetgateError(
      "no-token",
      "The token holds a space or a character that no token has",
      "Copy it again.",
    );
  }
  return token;
}

/** `given`, else the environment's repository, else that of the git remote. */
export function findRepo(host: Host, given?: string): string {
  const named = given ?? (host.env.GH_REPO || host.env.GITHUB_REPOSITORY || remotesOf(host)[0]?.repo);
  if (named !== undefined) return validate(repository, named, "The repository");
  throw new FleetgateError(
    "no-repository",
    `No repository was named, and this folder has no git remote on ${webHost(host)}`,
    "Pass --repo OWNER/REPO, or set GH_REPO. For Enterprise Server, set GH_HOST too.",
  );
}

/** The remotes of the checkout around the working folder, `origin` first. `repo` is absent for another server's. */
function remotesOf(host: Host): { name: string; repo?: string; onDisk: boolean }[] {
  const remotes = [...outputOf(host, "git", "remote", "-v").matchAll(/^(\S+)\t(.+) \(fetch\)/gm)].map(
    ([, name = "", url = ""]) => {
      try {
        const { resource, owner, name: project, protocol } = gitUrlParse(url);
        const onDisk = protocol === "file";
        // Part of the name is enough: SSH aliases such as github.com-work are common.
        const ours = !onDisk && (host.env.GITHUB_API_URL || resource.includes(webHost(host)));
        return { name, onDisk, repo: ours ? `${owner}/${project}` : undefined };
      } catch {
        return { name, onDisk: /^(\.{0,2}\/|file:)/.test(url) };
      }
    },
  );
  return remotes.sort((a, b) => Number(b.name === "origin") - Number(a.name === "origin"));
}

/** The remote through which the working folder is a checkout of `repo`. One on disk is taken for its mirror. */
export function remoteFor(host: Host, repo: string): string | undefined {
  const remotes = remotesOf(host);
  return (
    remotes.find((remote) => sameName(remote.repo ?? "", repo)) ??
    remotes.slice(0, 1).find(({ onDisk }) => onDisk)
  )?.name;
}

/** What a command prints, or nothing if it is absent or fails. */
function outputOf({ cwd, env }: Host, command: string, ...args: string[]): string {
  try {
    return xSync(command, args, {
      throwOnError: true,
      nodePath: false,
      inheritEnv: false,
      nodeOptions: { cwd, env },
    }).stdout;
  } catch {
    return "";
  }
}
