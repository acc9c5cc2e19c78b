import type { ErrorCode, FleetgateError } from "./errors.ts";

/** The most repositories that one call works on. */
export const MAX_REPOS = 100;

/** A thing, with the repository that it belongs to. */
export type InRepo<T> = T & { readonly repo: string };

/** Why one of several repositories was left out. */
export interface RepoFailure {
  readonly repo: string;
  readonly code: ErrorCode;
  readonly message: string;
  readonly fix: string;
}

/** What an answer about several repositories says of those that gave none. */
export interface WithFailures {
  /** Present if some repositories failed, while others did not. */
  readonly failed?: readonly RepoFailure[];
}

/** `items`, each naming `repo`. */
export const inRepo = <T>(repo: string, items: readonly T[]): InRepo<T>[] =>
  items.map((item) => ({ repo, ...item }));

/** An error as plain data. */
export function failureIn(repo: string, { code, message, fix }: FleetgateError): RepoFailure {
  return { repo, code, message, fix };
}

/** The field `failed`, if there is anything to put in it. */
export const withFailures = (failed: readonly RepoFailure[]): WithFailures =>
  failed.length > 0 ? { failed } : {};

/** The repository whose board keeps the pace of several. Every host picks the same one, in whatever order it names them. */
export const paceRepoOf = (repos: readonly string[] = []): string | undefined =>
  repos.map((repo) => repo.toLowerCase()).sort()[0];

/** `#12`, or `acme/shop#12` where `several` repositories are shown together. */
export const ticketRef = (
  { repo = "", number }: { repo?: string; number: number },
  several: boolean,
): string => `${several ? repo : ""}#${number}`;
