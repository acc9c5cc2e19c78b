// JSR publishes only types that are written out, so `Action` is generated from the op table and not inferred.
import { OPS } from "../lib/core/strokes/ops.ts";

const TYPES = {
  title: "string",
  body: "string",
  text: "string",
  names: "readonly string[]",
  flag: "boolean",
  inputs: "Readonly<Record<string, string | number | boolean>>",
  repo: "string",
  id: "number",
  item: "number | string",
  comment: "number | string",
};

const typeOf = (kind) => (Array.isArray(kind) ? kind.map((word) => `"${word}"`).join(" | ") : TYPES[kind]);

/** One member of the union, in which the optional field `needed` is required. */
function member(name, { summary, fields, creates }, needed) {
  const lines = [
    `/** ${summary}. */`,
    `readonly op: "${name}";`,
    "readonly repo?: string;",
    ...(creates ? ["readonly as?: string;"] : []),
    ...Object.entries(fields).map(
      ([field, { kind, optional }]) =>
        `readonly ${field}${optional && field !== needed ? "?" : ""}: ${typeOf(kind)};`,
    ),
  ];
  return ["  | {", ...lines.map((line) => `      ${line}`), "    }"].join("\n");
}

const members = Object.entries(OPS).flatMap(([name, op]) =>
  (op.oneOf ?? [undefined]).map((needed) => member(name, op, needed)),
);

/** The text of lib/core/strokes/action.ts. */
export const ACTION_TYPES = `// Generated from the table in ops.ts by "npm run generate".

/**
 * One step of a Stroke: an op with its fields. \`repo\` defaults to the Stroke's. \`as\` names what it creates:
 * \`"$name"\` in a later field, \`{{name}}\` in a later body.
 */
export type Action =
${members.join("\n")};
`;
