import type { Comparison } from "../../core/run/worktree.ts";

/** Where one Job works. */
export interface Workspace {
  readonly folder: string;
  /** Where the Ticket's earlier work lies untouched, if this Job does not continue it. */
  readonly setAside?: string;
  /** Whether a setup has finished in it. */
  readonly isSetUp: boolean;
  markSetUp(): Promise<void>;
  /** Compares it with the head of a pull request. */
  compare(head: { readonly branch: string; readonly sha: string }): Promise<Comparison>;
  /** Runs `act` while the files that git neither tracks nor ignores are out of the way. It is told how many they are. */
  withoutUntracked<T>(act: (hidden: number) => Promise<T>): Promise<T>;
  /** Tidies it away, unless it holds anything that is not pushed. `delivered` is a commit that counts as pushed. */
  close(delivered?: string): Promise<void>;
}

/** What a Job needs checked out. */
export interface WorkspaceRequest {
  readonly number: number;
  /** The Claim's branch: that of its open pull request, else one that no closed or merged pull request came from. */
  readonly branch: string;
  readonly base: string;
  /** The repository that the branch is pushed to, as `OWNER/REPO`, if not the one that the base is in. */
  readonly fork?: string;
}

/** Gives each Ticket a folder with its branch checked out. */
export interface Workspaces {
  /**
   * The work on the branch, here or on the remote, if there is any; else a branch cut from the freshly fetched base.
   * It is `refused`, with the cause and the fix, if that would take a person's folder or branch.
   */
  open(request: WorkspaceRequest): Promise<Workspace | { readonly refused: string }>;
}
