import { wrapAnsi } from "fast-wrap-ansi";
import type { Terminal } from "./terminal.ts";

/** The width of prose in a pipe, and the most on a terminal. */
const PAGE_COLUMNS = 80;

/** How wide a page of prose is. */
export const pageWidth = ({ columns = PAGE_COLUMNS }: Terminal): number => Math.min(columns, PAGE_COLUMNS);

/** `text`, broken between words to fit the page, with each line indented. */
export function wrapped(text: string, indent: number, out: Terminal): string[] {
  return wrapAnsi(text, Math.max(1, pageWidth(out) - indent), { hard: true })
    .split("\n")
    .map((line) => " ".repeat(indent) + line.replace(/^:(?=:)/, ": "));
}
