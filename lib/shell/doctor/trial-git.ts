/** Git, with none of a store's retries and memory, which would hide what the server does. */
export interface TrialGit {
  /** How soon the GitHub store expects a moved ref to show. */
  readonly lagMs: number;
  /** Pushes a new commit that holds `value`, if the ref is at `from`. It gives the commit's id if that was so. */
  swap(ref: string, from: string | undefined, value: string): Promise<string | undefined>;
  read(ref: string): Promise<string | undefined>;
  /** Creates two branches that share nothing with any other, `head` one commit ahead. It gives the base's commit. */
  pushBranches(base: string, head: string): Promise<string>;
}
