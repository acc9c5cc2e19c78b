import type { Issue, NotAnIssue, Referent } from "../../core/tickets/issue.ts";

/** What the shell needs of GitHub. Every read is whole, or it throws. */
export interface Platform {
  /** GitHub's time as of its latest reply, so that a worker's own clock decides nothing. */
  now(): number;
  /** The canonical login of the token's identity. */
  viewer(): Promise<string>;
  /**
   * The open issues labelled `label`, each passed through `digest` while the others are still on their way.
   * Without `allLabels` an issue reports that label alone, which is cheaper.
   */
  candidates<T>(
    repo: string,
    label: string,
    allLabels: boolean,
    digest: (issue: Issue) => Promise<T>,
  ): Promise<T[]>;
  /** Issues by number, read afresh. */
  issues(repo: string, numbers: readonly number[]): Promise<(Issue | NotAnIssue)[]>;
  /** Issues of any repository by id, less those that have gone. */
  issuesById(ids: readonly string[]): Promise<Issue[]>;
  /** What each number stands for. */
  referents(repo: string, numbers: readonly number[]): Promise<Referent[]>;
}
