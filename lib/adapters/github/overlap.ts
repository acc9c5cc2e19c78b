import type { Platform } from "../../shell/ports/platform.ts";
import type { Transport } from "./transport.ts";

/** The most files that a comparison lists. */
const MOST_FILES = 300;

type Comparison = { files?: { filename: string; previous_filename?: string }[] };

/** The Platform's read of where two branches may conflict. GitHub has no read of the conflicts themselves. */
export function overlapRead(transport: Transport): Platform["overlap"] {
  return async (call, repo, base, sha) => {
    async function changed(from: string, to: string) {
      // The page is of commits, and the first has all the files.
      const path = `/repos/${repo}/compare/${from}...${to}?per_page=1`;
      const { files = [] } = await transport.get<Comparison>(call, path);
      const names = files.flatMap(({ filename, previous_filename }) => [
        filename,
        previous_filename ?? filename,
      ]);
      return { names: new Set(names), partial: files.length >= MOST_FILES };
    }
    const branch = base.split("/").map(encodeURIComponent).join("/");
    const [ours, theirs] = await Promise.all([changed(branch, sha), changed(sha, branch)]);
    return {
      files: [...ours.names].filter((name) => theirs.names.has(name)),
      partial: ours.partial || theirs.partial,
    };
  };
}
