import { readdirSync, readFileSync } from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { COMMANDS } from "../lib/cli/commands.ts";
import { toolsOf } from "../lib/cli/mcp/tools.ts";
import { DEFAULT_PACE } from "../lib/core/pace/ledger.ts";
import { ceilingMs, MAX_RELAYED } from "../lib/core/relay/payload.ts";
import { isContentCreating } from "../lib/core/strokes/op.ts";
import { OPS } from "../lib/core/strokes/ops.ts";
import { strokePacing } from "../lib/core/strokes/pacing.ts";
import { minutes } from "../lib/core/time.ts";
import { configSchema } from "../lib/shell/config/schema.ts";
import { ACTION_TYPES } from "./action-types.js";

const schema = {
  title: "fleetgate.json",
  ...toJsonSchema(configSchema, { typeMode: "input", errorMode: "ignore" }),
};

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`;
const table = (head, rows) => [head, head.map(() => "---"), ...rows].map(row).join("\n");

const configRows = ({ properties }, prefix = "") =>
  Object.entries(properties).flatMap(([key, value]) => {
    if (value.properties && value.default) return configRows(value, `${prefix}${key}.`);
    const fallback = value.default === undefined ? "none" : code(JSON.stringify(value.default));
    return value.description ? [[code(prefix + key), fallback, value.description]] : [];
  });

/** What goes between `<!-- generated:NAME -->` and `<!-- /generated -->` in the docs. */
const BLOCKS = {
  relay() {
    const rows = Array.from({ length: MAX_RELAYED }, (_, i) => {
      const pacing = strokePacing({ actions: Array(i + 1).fill({ op: "issue_create" }) });
      const paced =
        pacing.batchWrites > 0 ? minutes(pacing.pacingMs) : `none: ${DEFAULT_PACE.gap / 1000} s gaps`;
      return pacing.fits
        ? [paced, minutes(ceilingMs(pacing)), "sent"]
        : [`over ${minutes(pacing.budgetMs)}`, "", "refused by packer and executor"];
    });
    const alike = (i) => rows.findLastIndex((row) => `${row}` === `${rows[i]}`);
    const ranges = rows.flatMap((row, i) =>
      `${row}` === `${rows[i - 1]}` ? [] : [[alike(i) > i ? `${i + 1} to ${alike(i) + 1}` : i + 1, ...row]],
    );
    return table(["Content-creating actions", "Pacing", "The sender's ceiling", "Outcome"], ranges);
  },
  ops: () =>
    table(
      ["Op", "Does", "Fields (`?`: optional)", "Content"],
      Object.entries(OPS).map(([name, op]) => [
        code(name),
        op.summary,
        Object.entries(op.fields)
          .map(
            ([field, { kind, optional }]) =>
              code(field + (optional ? "?" : "")) + (Array.isArray(kind) ? ` (${kind.join(", ")})` : ""),
          )
          .join(" "),
        isContentCreating(op) ? "yes" : "",
      ]),
    ),
  config: () => table(["Key", "Default", "Meaning"], configRows(schema)),
  tools: () =>
    table(
      ["Tool", "Does", "Inputs (`?`: optional)", "Read-only"],
      toolsOf(Object.values(COMMANDS).flat()).map(({ name, summary, inputs, effect }) => [
        code(name),
        summary,
        inputs.map(({ name, required }) => code(name + (required ? "" : "?"))).join(" "),
        effect === "reads" ? "yes" : "",
      ]),
    ),
  commands: () =>
    table(
      ["Command", "Does", "Flags"],
      Object.values(COMMANDS)
        .flat()
        .map(({ name, args = "", usage = args, summary, required, flags }) => [
          code(`${name} ${usage}`.trim()),
          summary,
          Object.keys({ ...required, ...flags })
            .map(code)
            .join(" "),
        ]),
    ),
};

/** Every file that derives from the source, by path. A test fails when one is stale. */
export function generated() {
  const pages = readdirSync("docs").map((name) => [`docs/${name}`, readFileSync(`docs/${name}`, "utf8")]);
  const fill = (text) =>
    text.replace(
      /(<!-- generated:([\w-]+) -->\n)[\s\S]*?(<!-- \/generated -->)/g,
      (_, open, name, close) => `${open}${BLOCKS[name]()}\n${close}`,
    );
  return {
    "lib/core/strokes/action.ts": ACTION_TYPES,
    "fleetgate.schema.json": `${JSON.stringify(schema, null, 2)}\n`,
    ...Object.fromEntries(
      pages.filter(([, text]) => text.includes("<!-- generated:")).map(([path, text]) => [path, fill(text)]),
    ),
  };
}
