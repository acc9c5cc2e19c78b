import gitUrlParse from "git-url-parse";
import { FleetgateError } from "../../core/errors.ts";
import { sameName } from "../../core/names.ts";
import { repository, validate } from "../../shell/validate.ts";
import { type Host, outputOf, webHost } from "./environment.ts";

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
