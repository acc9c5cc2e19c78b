// A repository's commits and branches. They are imaginary unless a test supplies a History of real git.
import { createHash } from "node:crypto";

/** What is known of a commit. */
export interface CommitFacts {
  readonly parents: readonly string[];
  readonly by: string;
  readonly at: number;
}

/** The new text of some files, by path. Null deletes one. */
export type Files = Readonly<Record<string, string | null>>;

/** How a file differs between two commits. */
export interface ChangedFile {
  readonly path: string;
  readonly status: "added" | "modified" | "removed";
}

/** What the sandbox asks of git. Commits are named by their ids. */
export interface History {
  tipOf(branch: string): string | undefined;
  moveTip(branch: string, sha: string): void;
  /** Undefined if there is no such commit. */
  read(sha: string): CommitFacts | undefined;
  /** Makes a commit that lays `files` over its parent, or over the merge of its two parents. */
  commit(facts: CommitFacts, files: Files): string;
  /** The commits that `head` has and `base` lacks, oldest first. */
  between(base: string, head: string): string[];
  mergeBase(one: string, other: string): string;
  changes(from: string, to: string): ChangedFile[];
  /** The paths that keep two commits from being merged. */
  conflicts(one: string, other: string): string[];
}

type Tree = ReadonlyMap<string, string>;

/** The id of an imaginary commit that follows another, or begins a branch. */
export function shaAfter(previous: string): string {
  return createHash("sha1").update(previous).digest("hex");
}

/** What `head` has changed since it parted from `base`. */
export function ownChanges({ history }: { history: History }, base: string, head: string): ChangedFile[] {
  return history.changes(history.mergeBase(base, head), head);
}

/** The empty commit with which every imaginary branch begins. */
export const ROOT: string = shaAfter("");

/** Creates a History in memory. It merges whole files, so any two different changes to one file conflict. */
export function imaginaryHistory(start: Omit<CommitFacts, "parents">): History {
  const tips = new Map<string, string>();
  const commits = new Map<string, CommitFacts & { tree: Tree }>([
    [ROOT, { ...start, parents: [], tree: new Map() }],
  ]);
  const treeOf = (sha: string): Tree => commits.get(sha)?.tree ?? new Map();

  /** A commit and its ancestors, oldest first. */
  function ancestry(sha: string): string[] {
    const found = new Set([ROOT, sha]);
    for (const each of found) for (const parent of commits.get(each)?.parents ?? []) found.add(parent);
    // A test may assign any id as a head. That is an empty commit on the root.
    return [...new Set([...commits.keys(), sha])].filter((each) => found.has(each));
  }

  function mergeBase(one: string, other: string): string {
    const shared = new Set(ancestry(one));
    return ancestry(other).findLast((sha) => shared.has(sha)) ?? ROOT;
  }

  function changes(from: string, to: string): ChangedFile[] {
    const before = treeOf(from);
    const after = treeOf(to);
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((path) => before.get(path) !== after.get(path))
      .sort()
      .map((path) => ({
        path,
        status: before.has(path) ? (after.has(path) ? "modified" : "removed") : "added",
      }));
  }

  const changedApart = (from: string, sha: string) =>
    changes(mergeBase(from, sha), sha).map(({ path }) => path);

  return {
    tipOf: (branch) => tips.get(branch),
    moveTip: (branch, sha) => void tips.set(branch, sha),
    read: (sha) => commits.get(sha),
    commit(facts, files) {
      const [first = ROOT, second] = facts.parents;
      const merged = second
        ? changedApart(first, second).map((path) => [path, treeOf(second).get(path) ?? null] as const)
        : [];
      const tree = new Map(treeOf(first));
      for (const [path, text] of [...merged, ...Object.entries(files)]) {
        if (text === null) tree.delete(path);
        else tree.set(path, text);
      }
      const sha = shaAfter(`${first} ${commits.size}`);
      commits.set(sha, { ...facts, tree });
      return sha;
    },
    between(base, head) {
      const known = new Set(ancestry(base));
      return ancestry(head).filter((sha) => !known.has(sha));
    },
    mergeBase,
    changes,
    conflicts(one, other) {
      const differing = changes(one, other).map(({ path }) => path);
      if (differing.length === 0) return [];
      const ours = changedApart(other, one);
      const theirs = changedApart(one, other);
      return differing.filter((path) => ours.includes(path) && theirs.includes(path));
    },
  };
}
