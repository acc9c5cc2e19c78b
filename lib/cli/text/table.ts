import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import type { Terminal } from "./terminal.ts";

/** `line`, cut to the terminal's width. A pipe gets all of it. */
export function fit(line: string, { columns }: Terminal): string {
  if (!columns || stringWidth(line) <= columns) return line;
  const [start] = wrapAnsi(line, columns - 1, { hard: true, wordWrap: false, trim: false }).split("\n");
  return `${start}…`;
}

/** Rows with their columns aligned. Put the longest column last: it is not padded. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [i, cell] of row.slice(0, -1).entries())
      widths[i] = Math.max(widths[i] ?? 0, stringWidth(cell));
  }
  const padded = (cell: string, i: number, row: readonly string[]) => {
    if (i === row.length - 1) return cell;
    return widths[i] ? cell + " ".repeat(widths[i] - stringWidth(cell) + 2) : "";
  };
  return rows.map((row) => row.map(padded).join("").trimEnd());
}
