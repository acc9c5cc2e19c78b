import { toJsonSchema } from "@valibot/to-json-schema";
import { configSchema } from "../lib/shell/config/schema.ts";

/** Every file that derives from the source, by path. A test fails when one is stale. */
export function generated() {
  const schema = toJsonSchema(configSchema, { typeMode: "input", errorMode: "ignore" });
  return { "fleetgate.schema.json": `${JSON.stringify({ title: "fleetgate.json", ...schema }, null, 2)}\n` };
}
