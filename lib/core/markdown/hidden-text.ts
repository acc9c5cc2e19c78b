/** Stands in for each struck-out character. Unlike a comment, struck-out text is still on the page. */
export const STRUCK = "\uFFFF";

const MARK = /\\[\\`~<]|`+|~+|<!--|<\/?(?:del|s|strike)>/gi;

/** A stretch of a text, up to but not including `end`. */
export type Range = readonly [start: number, end: number];

/**
 * Blanks the HTML comments in the source of one block with spaces, and covers its struck-out text with
 * {@link STRUCK}. Length and line ends are kept. In an HTML block only HTML marks mean anything.
 */
export function maskHiddenText(source: string, syntax: "markdown" | "html"): string {
  if (!/[~<]/.test(source)) return source;
  const { comments, strikes } = hiddenRanges(source, syntax);
  return cover(cover(source, strikes, STRUCK), comments, " ");
}

/** Where the source of one block has HTML comments and struck-out text. */
export function hiddenRanges(
  source: string,
  syntax: "markdown" | "html",
): Record<"comments" | "strikes", Range[]> {
  const comments: Range[] = [];
  const strikes: Range[] = [];
  const openStrikes = new Map<string, number>();
  const codeSpanEnds = pairBackticks(source);
  const lastCommentEnd = source.lastIndexOf("-->");
  let resume = 0;

  for (const { 0: mark, index: start } of source.matchAll(MARK)) {
    if (start < resume || (syntax === "html" && !mark.startsWith("<"))) continue;
    const end = start + mark.length;
    if (mark === "<!--") {
      if (lastCommentEnd > start) resume = source.indexOf("-->", start + 2) + 3;
      else if (syntax === "html") resume = source.length;
      else continue;
      comments.push([start, resume]);
    } else if (mark.startsWith("`")) {
      resume = codeSpanEnds.get(start) ?? end;
    } else if (mark === "~" || mark === "~~" || mark.startsWith("<")) {
      const isTag = mark.startsWith("<");
      const kind = isTag ? "tag" : mark;
      const opened = openStrikes.get(kind);
      const before = source.charAt(start - 1);
      const after = source.charAt(end);
      if (opened !== undefined && (isTag ? mark.startsWith("</") : flanks(before, after))) {
        strikes.push([opened, end]);
        openStrikes.delete(kind);
      } else if (isTag ? !mark.startsWith("</") : flanks(after, before)) {
        openStrikes.set(kind, start);
      }
    }
  }
  return { comments, strikes };
}

/** CommonMark's flanking rule: whether a mark between these two characters holds on to the `inner` one. */
function flanks(inner: string, outer: string): boolean {
  return /\S/.test(inner) && (!/\p{P}/u.test(inner) || !/[\p{L}\p{N}]/u.test(outer));
}

/** For each run of backticks, by its index, where the next run of the same length ends. */
export function pairBackticks(source: string): Map<number, number> {
  const ends = new Map<number, number>();
  const latest = new Map<number, number>();
  for (const { 0: run, index } of source.matchAll(/`+/g)) {
    const previous = latest.get(run.length);
    if (previous !== undefined) ends.set(previous, index + run.length);
    latest.set(run.length, index);
  }
  return ends;
}

/** `source` with `filler` in place of each character in `ranges`, line ends aside. */
export function cover(source: string, ranges: Range[], filler: string): string {
  let result = "";
  for (const [start, end] of ranges.sort((a, b) => a[0] - b[0])) {
    result += source.slice(result.length, start);
    result += source.slice(result.length, end).replace(/[^\r\n]/g, filler);
  }
  return result + source.slice(result.length);
}
