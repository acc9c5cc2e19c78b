import { FleetgateError } from "./errors.ts";

/** `OWNER/REPO`. */
export const REPO_PATTERN: RegExp = /^[\w-]+\/(?!\.\.?$)[\w.-]+$/;

/** GitHub's numbers are 32-bit. */
export const MAX_ISSUE_NUMBER: number = 2 ** 31 - 1;

/** GitHub matches labels and repository names in any letter case. */
export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** The `OWNER` of `OWNER/REPO`. */
export const ownerOf = (repo: string): string => repo.replace(/\/.*/, "");

/** Whether `names` holds `name`, in any letter case. */
export function hasName(names: readonly string[], name: string): boolean {
  return names.some((other) => sameName(other, name));
}

/** One spelling for a login. A bot keeps its suffix, so the user `ci` is never the App `ci[bot]`. */
export function canonicalLogin(login: string): string {
  return login
    .toLowerCase()
    .replace(/^@/, "")
    .replace(/^app\/(.+)$/, "$1[bot]");
}

/** Whether `login` is one of `logins`, where `*` is everyone and `@me` is `me`. */
export function isListed(logins: readonly string[], login: string | undefined, me: string): boolean {
  return logins.some((entry) => entry === "*" || canonicalLogin(entry === "@me" ? me : entry) === login);
}

/** `#12` in the `home` repository, `other/repo#12` elsewhere. */
export function refOf({ repo, number }: { repo: string; number: number }, home: string): string {
  return `${sameName(repo, home) ? "" : repo}#${number}`;
}

/** The refusal of a repository's old name. Leases and caps go by name, so one repository must have one. */
export function renamed(repo: string, name: string): FleetgateError {
  return new FleetgateError(
    "no-repository",
    `${repo} is now ${name}`,
    `Write ${name} in --repo and in the config.`,
  );
}
