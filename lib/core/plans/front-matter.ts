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

// Without a key on its first line, `---` is a rule.
const OPENING = /^---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n)*(?:["']?\w[\w -]*["']?:|---))/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;
// YAML takes an unquoted `#01` for a comment, which would lose the blocker.
const HASH_NUMBER = /(?<=^[\w -]+:[ \t[]{1,4}|^[ \t]*- |, ?)#(?=\d)/gm;

/** Whether a value is one of the ways to write that there is none. */
export function isEmptyValue(text: string): boolean {
  return /^(?:null|none|~|[–—-]|\[\]|)$/i.test(text);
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
  if (start === undefined) return { markdown: text, ...fields, findings };
  const closing = CLOSING.exec(text.slice(start));
  if (closing === null) {
    fault(1, "the front matter never ends", 'End it with a line of "---".');
    return { markdown: text, ...fields, findings };
  }

  const end = start + closing.index + closing[0].length;
  const yaml = text.slice(0, start + closing.index);
  try {
    for (const [key, value] of Object.entries(parseYaml(yaml.replace(HASH_NUMBER, "")) ?? {})) {
      const field = FIELDS.find(([pattern]) => pattern.test(key))?.[1];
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
