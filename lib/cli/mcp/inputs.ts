import { AjvJsonSchemaValidator } from "@modelcontextprotocol/server/validators/ajv";
import { FleetgateError } from "../../core/errors.ts";
import { clip } from "../../core/words.ts";
import type { CommandCall } from "../call.ts";
import type { Schema } from "../command-spec.ts";
import { STDIN } from "../file-argument.ts";
import type { Tool, ToolInput } from "./tools.ts";

/** What a client gave a tool. */
export type Given = Readonly<Record<string, unknown>>;

const validator = new AjvJsonSchemaValidator();

function kindOf({ type, items, minimum }: Schema): string {
  if (items) return `a list, each item ${kindOf(items)}`;
  if (type === "integer") return `a whole number from ${minimum}`;
  return type === "boolean" ? "true or false" : type === "string" ? "some text" : "an object";
}

function requireValid({ name, inputs }: Tool, given: Given): void {
  const unknown = Object.keys(given).find((key) => !inputs.some((input) => input.name === key));
  if (unknown !== undefined) {
    throw new FleetgateError(
      "invalid-input",
      `${name} takes no "${clip(unknown, 40)}"`,
      `Use only: ${inputs.map((input) => input.name).join(", ")}.`,
    );
  }
  for (const { name: key, schema, required } of inputs) {
    const value = given[key] ?? undefined;
    if (value === undefined ? !required : validator.getValidator(schema)(value).valid) continue;
    throw new FleetgateError(
      "invalid-input",
      value === undefined
        ? `${name} needs "${key}"`
        : `"${key}" cannot be ${clip(JSON.stringify(value), 60)}`,
      `Give ${kindOf(schema)}: ${schema.description}.`,
    );
  }
}

/** What a tool was given, as if it had been typed after its command. Throws if its schema does not allow it. */
export function typedOf(tool: Tool, given: Given): Pick<CommandCall, "args" | "flags" | "repos" | "stdin"> {
  requireValid(tool, given);
  // Models write null for an input that they mean to leave out.
  const those = (kind: ToolInput["becomes"]) =>
    tool.inputs
      .filter(({ name, becomes }) => becomes === kind && given[name] !== undefined && given[name] !== null)
      .map(({ name }) => [name, given[name]] as const);
  const words = (kind: ToolInput["becomes"]) =>
    those(kind).flatMap(([, value]) => [value].flat().map(String));

  const flags = Object.fromEntries(
    those("flag").map(([name, value]) => [name, typeof value === "boolean" ? value : String(value)]),
  );
  const repos = [...(flags.repo === undefined ? [] : [String(flags.repo)]), ...words("repos")];
  const [stdin] = those("file").map(([name, value]) =>
    typeof value === "string" ? value : JSON.stringify({ [name]: value }),
  );
  return {
    args: stdin === undefined ? words("argument") : [STDIN],
    flags: { ...flags, repo: repos[0], json: true },
    repos: repos.length > 1 ? repos : undefined,
    stdin,
  };
}
