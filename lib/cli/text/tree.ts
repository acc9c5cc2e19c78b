import { fit } from "./table.ts";
import type { Terminal } from "./terminal.ts";

/** Past this depth a branch starts again at the margin, so a long chain stays on the screen. */
const MAX_DEPTH = 12;

/** Draws a graph as trees. A node met again is named, and not opened again. */
export function treeText(
  roots: readonly string[],
  childrenOf: (key: string) => readonly string[],
  label: (key: string) => string,
  out: Terminal,
): string[] {
  const { dim } = out.colors;
  const lines: string[] = [];
  const opened = new Set<string>();
  const deferred: string[] = [];

  function draw(key: string, lead: string, indent: string, depth: number): void {
    const children = childrenOf(key);
    const elsewhere = children.length > 0 && (opened.has(key) ? "above" : depth === MAX_DEPTH && "below");
    lines.push(fit(dim(lead) + label(key) + (elsewhere ? dim(` (see ${elsewhere})`) : ""), out));
    if (elsewhere === "below") deferred.push(key);
    if (elsewhere) return;
    opened.add(key);
    for (const [i, child] of children.entries()) {
      const last = i === children.length - 1;
      draw(child, indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "), depth + 1);
    }
  }

  for (const root of roots) {
    deferred.push(root);
    for (const key of deferred) if (!opened.has(key)) draw(key, "", "", 0);
    deferred.length = 0;
  }
  return lines;
}
