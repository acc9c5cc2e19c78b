import { OPS } from "../../core/strokes/ops.ts";
import type { CommandSpec, Input, Schema, ToolSpec } from "../command-spec.ts";

/** One input of a tool, and what it becomes in the call of its command. */
export interface ToolInput {
  readonly name: string;
  readonly schema: Schema & { readonly description: string };
  readonly required: boolean;
  readonly becomes: "flag" | "argument" | "file" | "repos";
}

/** A command as an MCP tool. */
export interface Tool extends Pick<ToolSpec, "effect" | "settles">, Pick<CommandSpec, "load"> {
  readonly name: string;
  readonly summary: string;
  readonly inputs: readonly ToolInput[];
}

const TEXT = { type: "string" } as const;
const REPO = { name: "repo", help: "OWNER/REPO, if not the Claim's or the server's" };
const REPOS = {
  name: "repos",
  help: "several repositories, each as OWNER/REPO",
  schema: { type: "array", items: TEXT },
} as const;

/** An agent cannot look the ops up in the manual, so the help of a Stroke's actions lists them. */
function opsHelp(): string {
  const ops = Object.entries(OPS).map(([op, { fields }]) => {
    const names = Object.entries(fields).map(
      ([name, { kind, optional }]) =>
        `${name}${optional ? "?" : ""}${Array.isArray(kind) ? `: ${kind.join("|")}` : ""}`,
    );
    return `${op}(${names.join(", ")})`;
  });
  return `, such as {"op":"comment","issue":12,"body":"Done."}. An action with "as":"x" is "$x" in a later one's fields. The ops: ${ops.join(" ")}`;
}

function inputOf(becomes: ToolInput["becomes"], input?: Input & { name: string }): ToolInput[] {
  if (!input || input.tool === "never") return [];
  const { name, help, schema = TEXT, tool } = input;
  const description = name === "actions" ? help + opsHelp() : help;
  return [{ name, schema: { ...schema, description }, required: tool === "required", becomes }];
}

/** `--dry-run` is the boolean `dryRun`, and `--ttl <DURATION>` the text `ttl`. */
function flagInput(flag: string, input: string | Input): ToolInput[] {
  const name = flag.replace(/^.*?--| .*/g, "").replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const schema = flag.endsWith(">") ? TEXT : ({ type: "boolean" } as const);
  return inputOf("flag", { name, schema, ...(typeof input === "string" ? { help: input } : input) });
}

/** The tools that the table of commands describes. */
export const toolsOf = (commands: readonly CommandSpec[]): Tool[] =>
  commands.flatMap(({ name, summary, several, required = {}, flags = {}, tool, load }) => {
    if (!tool) return [];
    const inputs = [
      ...inputOf("argument", tool.argument),
      ...inputOf("file", tool.file),
      ...Object.entries(required).flatMap(([flag, help]) => flagInput(flag, { help, tool: "required" })),
      ...Object.entries(flags).flatMap(([flag, input]) => flagInput(flag, input)),
      ...inputOf("flag", REPO),
      ...inputOf("repos", several ? REPOS : undefined),
    ];
    return { summary, ...tool, name: name.replace(/[ -]/g, "_"), inputs, load };
  });

/** The JSON Schema of all that a tool takes. */
export const schemaOf = ({ inputs }: Tool) => ({
  type: "object" as const,
  properties: Object.fromEntries(inputs.map(({ name, schema }) => [name, schema])),
  required: inputs.filter(({ required }) => required).map(({ name }) => name),
  additionalProperties: false,
});
