import type { Construct, Extension, ParseContext, TokenizeContext } from "micromark-util-types";
import { FleetgateError } from "../errors.ts";

/** The longest text that is read, in UTF-16 code units. GitHub allows 65,536 characters. */
export const MAX_LENGTH = 262_144;

/** The most lines that are read. The parser's time goes by the line more than by the character. */
export const MAX_LINES = 12_000;

/** The last column in which a list or a quote may open: 32 levels of bullets. */
export const MAX_NESTING = 64;

/**
 * How many tokens the parser may go back over. It revisits all that it has read for each list, quote,
 * underlined heading and lazy line, so thousands of them take quadratic time. About 1,000 lists fit.
 */
const MAX_STEPS = 15_000_000;

function tooComplex(line: number, fault: string, fix: string): FleetgateError {
  return new FleetgateError("too-complex", `Cannot read the Markdown: line ${line} ${fault}.`, fix, { line });
}

/** Throws `too-complex` if `markdown` is past {@link MAX_LENGTH} or {@link MAX_LINES}. */
export function checkSize(markdown: string): void {
  if (markdown.length <= MAX_LINES) return;
  const lines = 1 + (markdown.slice(0, MAX_LENGTH).match(/(?:\r\n|\r(?!\n)|\n)(?!$)/g)?.length ?? 0);
  if (lines > MAX_LINES) {
    throw tooComplex(MAX_LINES + 1, `passes the limit of ${MAX_LINES} lines`, "Shorten the text.");
  }
  if (markdown.length > MAX_LENGTH) {
    throw tooComplex(lines, `passes the limit of ${MAX_LENGTH} characters`, "Shorten the text.");
  }
}

/** A construct that never matches, and only lets `inspect` see the parser wherever it is tried. */
function probe(inspect: (context: TokenizeContext) => void): Construct {
  return {
    tokenize(_effects, _ok, nok) {
      inspect(this);
      return nok;
    },
  };
}

const stepsTaken = new WeakMap<ParseContext, number>();

function spend(context: TokenizeContext, steps: number): void {
  const total = (stepsTaken.get(context.parser) ?? 0) + steps;
  stepsTaken.set(context.parser, total);
  if (total > MAX_STEPS) {
    throw tooComplex(
      context.now().line,
      `passes the limit of ${MAX_STEPS} parser steps`,
      "Use fewer separate lists, quotes and underlined headings, and indent the lines that continue an item.",
    );
  }
}

// Containers are never tried inside a code block, so what a code block holds cannot trip this.
const atMarker = probe((context) => {
  const { line, column } = context.now();
  if (column > MAX_NESTING) {
    throw tooComplex(
      line,
      `nests lists or quotes past the limit of column ${MAX_NESTING}`,
      "Nest them less.",
    );
  }
});

const afterMarkers = probe((context) => {
  const { events, parser } = context;
  const { line } = context.now();
  if (parser.lazy[line - 1]) spend(context, line);
  for (let index = events.length - 1; events[index]?.[1].start.line === line; index--) {
    if (events[index]?.[1]._container) spend(context, events.length);
  }
});

const atUnderline = probe((context) => spend(context, context.events.length));

function at(characters: string, construct: Construct): Record<number, Construct> {
  return Object.fromEntries([...characters].map((character) => [character.charCodeAt(0), construct]));
}

/** A micromark extension that throws `too-complex` past {@link MAX_NESTING} or {@link MAX_STEPS}. */
export const parserLimits: Extension = {
  document: { ...at("-*+>0123456789", atMarker), null: afterMarkers },
  flow: at("-=", atUnderline),
};
