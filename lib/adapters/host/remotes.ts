import { isAbsolute } from "node:path";
import gitUrlParse from "git-url-parse";
import { FleetgateError } from "../../core/errors.ts";
import { canonicalHost, splitHost } from "../../core/hosts.ts";
import { REPO_PATTERN, sameName } from "../../core/names.ts";
import { repository, validate } from "../../shell/validate.ts";
import { findServer, type Host, outputOf } from "./environment.ts";

interface Remote {
  readonly name: string;
  /** Absent unless the remote is on the fleet's server. */
  readonly repo?: string;
  readonly url: string;
  readonly onDisk: boolean;
}

/** Git's short form for SSH, `[USER@]HOST:PATH`. */
const SCP_LIKE = /^([^/:]+):(?!\/\/)\/?/;

/** The `OWNER/REPO` that an address ends in. */
const REPO_IN_URL = /[\w-]+\/[\w.-]+?(?=(?:\.git)?\/?$)/;

/** `given`, else the environment's repository, else that of the checkout. */
export function findRepo(host: Host, given?: string): string {
  const server = findServer(host);
  const ofActions = server.overrulesActions ? undefined : host.env.GITHUB_REPOSITORY;
  const named = given ?? (host.env.GH_REPO || ofActions || repoOfCheckout(host));
  if (named === undefined) {
    throw new FleetgateError(
      "no-repository",
      `No repository was named, and this folder has no git remote on ${server.name}`,
      "Pass --repo OWNER/REPO, or set GH_REPO. For Enterprise Server, set GH_HOST too.",
    );
  }
  const parts = splitHost(named);
  const repo = validate(repository, parts.repo, "The repository");
  if (parts.host && named !== host.env.GH_REPO && canonicalHost(parts.host) !== server.name) {
    throw new FleetgateError(
      "invalid-input",
      `The repository ${named} is not on ${server.name}`,
      `Write it as OWNER/REPO. To change the server too, set GH_REPO=${named} instead.`,
    );
  }
  return repo;
}

/** The `GH_REPO` that leads a child process to `repo` on the same server. */
export function ghRepoFor(host: Host, repo: string): string {
  const { name, namedBy } = findServer(host);
  return namedBy === "GH_REPO" ? `${name}/${repo}` : repo;
}

/** The remote through which the working folder is a checkout of `repo`. One on disk is taken for its mirror. */
export function remoteFor(host: Host, repo: string): string | undefined {
  const remotes = remotesOf(host);
  return (remotes.find((remote) => leadsTo(remote, repo)) ?? remotes.slice(0, 1).find(({ onDisk }) => onDisk))
    ?.name;
}

/** Whether a remote of the checkout around the working folder names `repo` itself. */
export const isCheckoutOf = (host: Host, repo: string): boolean =>
  remotesOf(host).some((remote) => leadsTo(remote, repo));

/** The checkout's remote for `fork`; or else the address that one would have, made from that of the remote `upstream`. */
export function forkRemoteFor(host: Host, fork: string, upstream: string): { name?: string; url?: string } {
  const remotes = remotesOf(host);
  const name = remotes.find((remote) => leadsTo(remote, fork))?.name;
  const model = remotes.find((remote) => remote.name === upstream && remote.repo);
  return name ? { name } : { url: model?.url.replace(REPO_IN_URL, fork) };
}

/** A remote on disk is known by the end of its path. */
const leadsTo = ({ repo, url, onDisk }: Remote, wanted: string) =>
  sameName((onDisk ? REPO_IN_URL.exec(url)?.[0] : repo) ?? "", wanted);

/** The choice of `gh repo set-default`, else the repository of the first remote on the server. */
function repoOfCheckout(host: Host): string | undefined {
  const remotes = remotesOf(host).filter(({ repo }) => repo);
  for (const { name, repo } of remotes) {
    // gh writes "base" for the remote's own repository, and a name for one that has no remote, such as a fork's parent.
    const chosen = outputOf(host, "git", "config", "--get", `remote.${name}.gh-resolved`).trim();
    if (chosen) return chosen === "base" ? repo : splitHost(chosen).repo;
  }
  return remotes[0]?.repo;
}

/** The remotes of the checkout around the working folder, `origin` first. */
function remotesOf(host: Host): Remote[] {
  const lines = outputOf(host, "git", "remote", "-v").matchAll(/^(\S+)\t(.+) \(fetch\)/gm);
  const remotes = [...lines].map(([, name = "", url = ""]) => {
    const onDisk = isAbsolute(url) || url.startsWith("file:") || !/^[^/]+:/.test(url);
    return { name, url, onDisk, repo: onDisk ? undefined : repoAt(host, url) };
  });
  return remotes.sort((a, b) => Number(b.name === "origin") - Number(a.name === "origin"));
}

/** The repository that a remote's URL names, if it is on the fleet's server. */
function repoAt(host: Host, url: string): string | undefined {
  const server = findServer(host).name;
  // The parser would take an alias with no user, as in work:acme/shop, for a protocol.
  const parsed = parseUrl(url.replace(SCP_LIKE, "ssh://$1/"));
  if (!parsed) return undefined;
  const { protocol, resource, port, owner, name } = parsed;
  const isServer = (hostname: string) => canonicalHost(hostname) === server.replace(/:\d+$/, "");
  // Only over HTTP does git share the API's port.
  const onServer = protocol.startsWith("http")
    ? canonicalHost(port ? `${resource}:${port}` : resource) === server
    : isServer(resource) || (protocol === "ssh" && isServer(resolveSshAlias(host, resource)));
  const repo = `${owner}/${name}`;
  return onServer && REPO_PATTERN.test(repo) ? repo : undefined;
}

function parseUrl(url: string): gitUrlParse.GitUrl | undefined {
  try {
    return gitUrlParse(url);
  } catch {
    return undefined;
  }
}

/** The host that ssh would reach for `alias`. With `-G` it prints its settings and connects to nothing. */
function resolveSshAlias(host: Host, alias: string): string {
  return /^hostname (\S+)/m.exec(outputOf(host, "ssh", "-G", "--", alias))?.[1] ?? alias;
}
