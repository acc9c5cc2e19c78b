import leven from "leven";
import ms from "ms";
import * as v from "valibot";
import { type ErrorCode, FleetgateError } from "../core/errors.ts";
import { MAX_ISSUE_NUMBER, REPO_PATTERN } from "../core/names.ts";
import { withoutCredentials } from "../core/secrets.ts";
import { clip } from "../core/words.ts";

const LONGEST_DURATION = "14d";
const OBJECT_FIX = "Write an object, in { }.";

/** `Did you mean "gap"?` for a slip of the pen, else the whole choice. */
export function suggest(typed: string, known: readonly string[]): string {
  const distance = (name: string) => leven(typed.slice(0, 100).toLowerCase(), name.toLowerCase());
  const [near] = known.toSorted((a, b) => distance(a) - distance(b));
  return near !== undefined && distance(near) <= Math.max(2, near.length / 3)
    ? `Did you mean "${near}"?`
    : `Use one of: ${known.join(", ")}.`;
}

/** An object with these keys and no other. */
export function object<const Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, ({ expected, input }) => {
    if (expected === "never") return suggest(String(input), Object.keys(entries));
    return expected === "Object" ? OBJECT_FIX : "Add it.";
  });
}

/** A list of `item`. */
export function list<const Item extends v.GenericSchema>(item: Item) {
  return v.array(item, "Write a list, in [ ].");
}

/** One of `options`, in any letter case. */
export function choice<const Options extends readonly string[]>(options: Options) {
  const fix = ({ input }: { input: unknown }) => suggest(String(input), options);
  return v.pipe(
    v.string(fix),
    v.metadata({ examples: options }),
    v.trim(),
    v.toLowerCase(),
    v.picklist(options, fix),
  );
}

/** A whole number from `least` to `most`. */
export function whole(least: number, most = 1_000_000) {
  const fix = `Write a whole number from ${least} to ${most}.`;
  return v.pipe(v.number(fix), v.integer(fix), v.minValue(least, fix), v.maxValue(most, fix));
}

/** Text that matches `pattern`, once the spaces around it are taken off. */
export function matching(pattern: RegExp, fix: string) {
  return v.pipe(v.string(fix), v.trim(), v.regex(pattern, fix));
}

const TEXT_FIX = "Write some text, in quotes.";

/** Text that is not blank, kept as it is. A stored Stroke is known by the hash of such text. */
export const name = v.pipe(v.string(TEXT_FIX), v.regex(/\S/, TEXT_FIX));

/** Text that is not blank, less the spaces around it. */
export const trimmedName = v.pipe(name, v.trim());

/** `OWNER/REPO`. */
export const repository = matching(REPO_PATTERN, "Write it as OWNER/REPO.");

/** An issue or pull request number. */
export const issueNumber = whole(1, MAX_ISSUE_NUMBER);

/** A duration with its unit, as milliseconds. */
export const duration = v.pipe(
  matching(
    /^\d+(\.\d+)? ?([mM][sS]|[smhdSMHD])$/,
    'Write a duration with its unit, such as "500ms", "3s" or "2h".',
  ),
  v.transform((text) => Math.round(ms(text as ms.StringValue))),
  v.maxValue(ms(LONGEST_DURATION), `Write at most "${LONGEST_DURATION}".`),
);

/** Valibot reads a list as an object with the keys 0, 1 and so on, and blames those. This blames the list. */
function asListFault(issue: v.GenericIssue): v.GenericIssue {
  const path = issue.path ?? [];
  const depth = path.findIndex(({ type, input }) => type === "object" && Array.isArray(input));
  if (depth < 0) return issue;
  const above = path.slice(0, depth) as v.GenericIssue["path"];
  return { ...issue, path: above, input: path[depth]?.input, expected: "Object", message: OBJECT_FIX };
}

/** Returns `input` as `schema` reads it, or throws its first fault. `subject` names the input. */
export function validate<const Schema extends v.GenericSchema>(
  schema: Schema,
  input: unknown,
  subject: string,
  code: ErrorCode = "invalid-input",
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, input, { abortPipeEarly: true });
  if (result.success) return result.output;
  // A misspelt key is also a missing one; the misspelling is the better report.
  const issue = asListFault(result.issues.find(({ expected }) => expected === "never") ?? result.issues[0]);
  const path = v.getDotPath(issue);
  const field = path ? `${subject}: "${clip(path, 80)}"` : subject;
  const shown = clip(describe(issue.input), 60);
  const fault =
    issue.expected === "never"
      ? "is not a known key"
      : issue.input === undefined
        ? "is missing"
        : `cannot be ${shown}`;
  throw new FleetgateError(code, `${field} ${fault}`, issue.message, path ? { field: path } : {});
}

function describe(value: unknown): string {
  if (typeof value === "string" && value.length > 250) return `${[...value].length} characters long`;
  if (typeof value === "string") return JSON.stringify(withoutCredentials(value));
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === "object" && value !== null ? "this object" : String(value);
}
