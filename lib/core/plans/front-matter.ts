import { messageOf } from "../errors.ts";
import type { Finding } from "../tickets/check.ts";
import { clip } from "../words.ts";

/** Parses YAML with every scalar left as text, so that `01` stays `01`. Throws on bad syntax. */
export type YamlParser = (yaml: string) => unknown;

/** One value in front matter. A list gives one for each item. */
export interface Value {
  readonly text: string;
  /** The line of its key. */
  readonly line: number;
}

/** What the front matter of a file says. */
export interface FrontMatter {
  /** The text with the front matter's lines emptied, so that the others keep their numbers. */
  readonly markdown: string;
  readonly title: readonly Value[];
  readonly status: readonly Value[];
  /** Its type and labels, which may ask for a person. */
  readonly kind: readonly Value[];
  readonly blockers: readonly Value[];
  readonly parent: readonly Value[];
  /** The repository that it is meant for. */
  readonly repo: readonly Value[];
  readonly findings: readonly Finding[];
}

type Field = Exclude<keyof FrontMatter, "markdown" | "findings">;

const FIELDS: readonly (readonly [RegExp, Field])[] = [
  [/^title$/i, "title"],
  [/^(?:status|state)$/i, "status"],
  [/^(?:type|labels?|triage)$/i, "kind"],
  [
    /^(?:blocked[-_ ]?(?:by|on)|depends(?:[-_ ]?on)?|deps|dependenc(?:y|ies)|blockers?|prerequisites?)$/i,
    "blockers",
  ],
  [/^parent$/i, "parent"],
  [/^(?:target[-_ ]?)?repo(?:s|sitory|sitories)?$/i, "repo"],
];

const OPENING = /^(?:[ \t]*\n)*---[ \t]*\n/;
const STARTS_WITH_KEY = /^(?:[ \t]*(?:#.*)?\n)*(?:["']?\w[\w -]*["']?:|---)/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;
// YAML takes an unquoted `#01` for a comment, which would lose the blocker.
const HASH_NUMBER = /(?<=^[\w -]+:[ \t[]{1,4}|^[ \t]*- |, ?)#(?=\d)/gm;

/** Whether a value is one of the ways to write that there is none. */
export function isEmptyValue(text: string): boolean {
  return /^(?:null|none|~|[–—-]|\[\]|)$/i.test(text);
}

const fieldNamed = (key: string): Field | undefined => FIELDS.find(([pattern]) => pattern.test(key))?.[1];

/** Whether `---` opens front matter and is no rule: a key comes first, or a known one before any blank line. */
function isFrontMatter(below: string): boolean {
  const [block = ""] = below.split(/\n(?:[ \t]*\n|---)/, 1);
  const keys = block.match(/^[^:\n]+(?=:)/gm) ?? [];
  return STARTS_WITH_KEY.test(below) || (CLOSING.test(below) && keys.some(fieldNamed));
}

/** Reads the front matter of a text that has LF line ends. */
export function readFrontMatter(text: string, parseYaml: YamlParser): FrontMatter {
  const fields: Record<Field, Value[]> = {
    title: [],
    status: [],
    kind: [],
    blockers: [],
    parent: [],
    repo: [],
  };
  const findings: Finding[] = [];
  const fault = (line: number, detail: string, fix: string) =>
    findings.push({ reason: "bad-front-matter", line, detail, fix });
  const start = OPENING.exec(text)?.[0].length;
  if (start === undefined || !isFrontMatter(text.slice(start)))
    return { markdown: text, ...fields, findings };
  const closing = CLOSING.exec(text.slice(start));
  if (closing === null) {
    fault(1, "the front matter never ends", 'End it with a line of "---".');
    return { markdown: text, ...fields, findings };
  }

  const end = start + closing.index + closing[0].length;
  // YAML does not take a no-break space, which pasted text is full of, for a space.
  const yaml = text.slice(0, start + closing.index).replaceAll("\u00A0", " ");
  try {
    const parsed = parseYaml(yaml.replace(HASH_NUMBER, "")) || {};
    if (typeof parsed === "string") fault(1, "the front matter has no keys", "Put a space after each colon.");
    for (const [key, value] of Object.entries(parsed)) {
      const field = fieldNamed(key);
      if (field === undefined) continue;
      const line = yaml.split("\n").findIndex((row) => row.startsWith(key)) + 1 || 1;
      for (const item of [value].flat()) {
        if (typeof item === "string") fields[field].push({ text: item.trim(), line });
        else if (item !== null)
          fault(line, `${key} is neither text nor a list of texts`, "Put it in quotes.");
      }
    }
  } catch (error) {
    const [cause = ""] = messageOf(error).split("\n");
    fault(
      Number(/at line (\d+)/.exec(cause)?.[1] ?? 1),
      `the front matter is not YAML: ${clip(cause.replace(/ at line \d.*/, ""))}`,
      "Correct it. A value that holds a colon, or starts with a backtick, needs quotes.",
    );
  }
  return { markdown: text.slice(0, end).replace(/[^\n]/g, "") + text.slice(end), ...fields, findings };
}
