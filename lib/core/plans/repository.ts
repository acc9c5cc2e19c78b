import { sameName } from "../names.ts";
import type { Finding } from "../tickets/check.ts";
import { clip } from "../words.ts";
import { isEmptyValue, type Value } from "./front-matter.ts";

/** Whether `written`, which is `OWNER/REPO`, a bare name, a remote's address or a checkout's path, means `repo`. */
function means(written: string, repo: string): boolean {
  const segments = written
    .replace(/\.git\/?$/i, "")
    .split(/[\\/:]/)
    .filter((segment) => !/^\.?$/.test(segment));
  // The folder above a checkout is not its owner.
  const named = segments.slice(/^[./~]/.test(written) ? -1 : -2);
  const own = repo.split("/").slice(2 - named.length);
  return sameName(named.join("/"), own.join("/"));
}

/** A finding for each of the repositories `named` in front matter that is not `repo`, if that is known. */
export function otherRepoFindings(named: readonly Value[], repo: string): Finding[] {
  return named
    .filter(({ text }) => repo !== "" && !isEmptyValue(text) && !means(text, repo))
    .map(({ text, line }) => ({
      reason: "other-repo",
      line,
      detail: `it is for ${clip(text)}, but the plan would be published in ${repo}`,
      fix: "Give each repository a plan folder of its own, and publish it there with --repo. If the line is wrong, correct it.",
    }));
}
