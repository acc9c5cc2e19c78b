import fs from "node:fs";
import { dirname, join } from "node:path";
import { type Git, inSubmodules, linesOf } from "./git.ts";

/** Where a worktree's untracked files wait. It is beside the worktree, so that a move is a rename. */
const shelfOf = (folder: string) => `${folder}.untracked`;

/** Moves away the files that git neither tracks nor ignores, in submodules too, and counts them. */
export async function hideUntracked(git: Git, folder: string): Promise<number> {
  const trees = ["", ...linesOf(await inSubmodules(git, folder, 'echo "$displaypath"'))];
  let hidden = 0;
  for (const tree of trees) {
    // Until none is left, as an untracked .gitignore conceals others.
    for (;;) {
      const listed = await git(join(folder, tree), "ls-files", "-z", "--others", "--exclude-standard");
      if (listed === "") break;
      for (const name of listed.split("\0").filter(Boolean)) {
        const path = join(tree, name.replace(/\/$/, ""));
        move(join(folder, path), join(shelfOf(folder), path));
        removeEmptyParents(folder, path);
        hidden++;
      }
    }
  }
  return hidden;
}

/** Puts back whatever {@link hideUntracked} moved, even in a process that has since died. */
export function restoreUntracked(folder: string): void {
  if (fs.existsSync(shelfOf(folder))) move(shelfOf(folder), folder);
}

function removeEmptyParents(folder: string, path: string): void {
  for (
    let parent = dirname(path);
    fs.readdirSync(join(folder, parent)).length === 0;
    parent = dirname(parent)
  )
    fs.rmdirSync(join(folder, parent));
}

/** Merges folders. A file that is in the way is kept, under another name. */
function move(from: string, to: string): void {
  const inTheWay = fs.lstatSync(to, { throwIfNoEntry: false });
  if (inTheWay?.isDirectory() && fs.lstatSync(from).isDirectory()) {
    for (const name of fs.readdirSync(from)) move(join(from, name), join(to, name));
    fs.rmdirSync(from);
    return;
  }
  if (inTheWay) move(to, `${to}~`);
  fs.mkdirSync(dirname(to), { recursive: true });
  fs.renameSync(from, to);
}
