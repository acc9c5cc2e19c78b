import { resolve } from "node:path";
import { up } from "empathic/find";
import { FleetgateError } from "../../core/errors.ts";
import type { ConfigInput } from "../../shell/config/input.ts";
import { type Config, configSchema } from "../../shell/config/schema.ts";
import type { Secrets } from "../../shell/secrets.ts";
import { validate } from "../../shell/validate.ts";
import type { Host } from "./environment.ts";
import { jsonOf, readText } from "./files.ts";
import { addPasswords } from "./secrets.ts";

type Layer = Record<string, unknown>;

/** Each variable that overrides a key of the file. */
const VARIABLES: Record<string, (value: string) => Layer> = {
  FLEETGATE_STORE: (store) => ({ store }),
  FLEETGATE_GATE: (mode) => ({ gate: { mode } }),
};

/** The config file: `FLEETGATE_CONFIG`, else the nearest `fleetgate.json` from the working folder upward. */
export function configPath({ cwd, env }: Host): string | undefined {
  return env.FLEETGATE_CONFIG ? resolve(cwd, env.FLEETGATE_CONFIG) : up("fleetgate.json", { cwd });
}

/** The defaults, overridden by `fleetgate.json`, then by the environment, then by `options`. Each store's password goes into `secrets`. */
export function loadConfig({ cwd, env }: Host, options: ConfigInput, secrets?: Secrets): Config {
  const path = configPath({ cwd, env });
  const layers: [string, unknown][] = path
    ? [[path, jsonOf(readText(path, "invalid-config"), path, "invalid-config")]]
    : [];
  for (const [variable, layer] of Object.entries(VARIABLES)) {
    if (env[variable]) layers.push([variable, layer(env[variable])]);
  }
  // Each layer costs a validation, which shows in the start-up.
  if (layers.length === 0 || Object.values(options).some((value) => value !== undefined))
    layers.push(["The options", options]);

  // Checked after each layer, so that a fault is laid at the door of the one that brought it.
  let merged: unknown = {};
  let config: Config | undefined;
  for (const [source, layer] of layers) {
    if (secrets && isLayer(layer) && typeof layer.store === "string") addPasswords(secrets, layer.store);
    merged = merge(merged, layer);
    config = validate(configSchema, merged, source, "invalid-config");
  }
  const { store, gate } = config as Config;
  if (gate.shared && store === "github") {
    throw new FleetgateError(
      "invalid-config",
      'A cap in "gate.shared" needs one store for all of its repositories, and "github" gives each its own',
      `Set "store" to "github:${gate.shared.repos[0]}" in each of them.`,
    );
  }
  return config as Config;
}

const isLayer = (value: unknown): value is Layer =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function merge(under: unknown, over: unknown): unknown {
  if (over === undefined) return under;
  if (!isLayer(under) || !isLayer(over)) return over;
  return {
    ...under,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merge(under[key], value)])),
  };
}
