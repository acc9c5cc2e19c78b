import fs from "node:fs";
import { dirname } from "node:path";
import { up } from "empathic/find";

/** The top of the checkout that `cwd` is in, if it is in one. */
export function checkoutAround(cwd: string): string | undefined {
  const gitDir = up(".git", { cwd });
  return gitDir && dirname(gitDir);
}

/** Makes the folder that `path` will be in. Only this user can enter what it makes. */
export function makeFolderFor(path: string): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
}
