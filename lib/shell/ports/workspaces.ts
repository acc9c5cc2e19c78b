/** Where one Job works. */
export interface Workspace {
  readonly folder: string;
  /** The commit that is checked out, or nothing if tracked files differ from it. */
  commit(): Promise<string | undefined>;
  /** Tidies it away, unless it holds anything that is not pushed. `merged` is a commit that counts as pushed. */
  close(merged?: string): Promise<void>;
}

/** Gives each Ticket a folder with its branch checked out. */
export interface Workspaces {
  /** The work of an earlier attempt if there is any, else a branch cut from the freshly fetched `base`. */
  open(number: number, branch: string, base: string): Promise<Workspace>;
}
