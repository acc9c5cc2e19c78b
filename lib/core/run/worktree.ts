/** What a checkout and its remote hold of a Job's branch. */
export interface BranchState {
  /** The worktree that has it checked out. `ours` if a Run made it; `present` unless its folder has gone. */
  readonly holder?: { readonly folder: string; readonly ours: boolean; readonly present: boolean };
  /** The commit of the local branch, if there is one. */
  readonly tip?: string;
  /** The commit at which a Run last left the local branch. */
  readonly leftAt?: string;
  /** Whether the remote has the branch. */
  readonly pushed: boolean;
}

/** How a Job gets its worktree. `why` names the cause and the fix. */
export type WorktreeChoice =
  | { readonly type: "refuse"; readonly why: string }
  | { readonly type: "resume"; readonly folder: string }
  | { readonly type: "add"; readonly from: "local" | "remote" | "base" };

/** Continues what a Run left, and never uses a folder or a branch that is a person's. */
export function chooseWorktree(branch: string, { holder, tip, leftAt, pushed }: BranchState): WorktreeChoice {
  if (holder && !holder.ours) {
    const fix = holder.present ? "Switch that folder to another branch" : 'Run "git worktree prune"';
    return {
      type: "refuse",
      why: `${branch} is checked out in ${holder.folder}, which no Run made. ${fix}, then rename or delete the local branch.`,
    };
  }
  if (holder?.present) return { type: "resume", folder: holder.folder };
  if (tip === undefined) return { type: "add", from: pushed ? "remote" : "base" };
  if (holder || tip === leftAt) return { type: "add", from: "local" };
  return {
    type: "refuse",
    why: `the local branch ${branch} was made or changed outside a Run. Push what the agent should have, then rename or delete it.`,
  };
}

/** What a worktree holds, compared with the head of its pull request. */
export interface Comparison {
  /** Whether that commit is checked out, with no tracked file changed. */
  readonly same: boolean;
  /** Whether it has commits that neither the pull request nor the base has. */
  readonly unpushed: boolean;
}

/** Why the work does not count as delivered, if it does not. Work that is verified or landed must be `exact`. */
export function undelivered({ same, unpushed }: Comparison, exact: boolean): string | undefined {
  const differs = exact ? !same : unpushed;
  return differs ? "the worktree differs from the pull request: commit and push everything" : undefined;
}
