import type { Construct, Extension } from "micromark-util-types";
import { FleetgateError } from "../errors.ts";

/** The longest text that is read, in UTF-16 code units. GitHub allows 65,536 characters. */
export const MAX_LENGTH = 262_144;

/** The last column in which a list item or a quote may open: 40 levels of bullets. */
export const MAX_NESTING = 80;

function tooComplex(line: number, fault: string, fix: string): FleetgateError {
  return new FleetgateError("too-complex", `Cannot read the Markdown: line ${line} ${fault}.`, fix, { line });
}

/** Throws `too-complex` if `markdown` is longer than {@link MAX_LENGTH}. */
export function checkLength(markdown: string): void {
  if (markdown.length <= MAX_LENGTH) return;
  const line = markdown.slice(0, MAX_LENGTH).split(/\r\n?|\n/).length;
  throw tooComplex(line, `passes the limit of ${MAX_LENGTH} characters`, "Shorten the text.");
}

const nestingLimit: Construct = {
  tokenize(_effects, _ok, nok) {
    const { line, column } = this.now();
    if (column > MAX_NESTING) {
      throw tooComplex(line, `nests lists or quotes past column ${MAX_NESTING}`, "Nest them less deeply.");
    }
    return nok;
  },
};

/** A micromark extension that matches nothing, and throws `too-complex` past a limit. */
export const parserLimits: Extension = {
  document: Object.fromEntries([..."-*+>0123456789"].map((marker) => [marker.charCodeAt(0), nestingLimit])),
};
