import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { loadConfig } from "../../../lib/adapters/host/config.ts";
import { throws } from "../../support/match.js";
import { scratch } from "../../support/world.js";

function load(text, { env = {}, options = {} } = {}) {
  const cwd = join(scratch(), "below");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "..", "fleetgate.json"), text);
  return loadConfig({ cwd, env }, options);
}

t.test("the defaults", async (t) => {
  t.has(load("{}"), {
    store: "github",
    trust: [],
    pace: { gap: 3000, batchGap: 30_000, batchThreshold: 5, hourly: 400, maxWait: 900_000 },
    claims: { ttl: 7_200_000, settle: 30_000, attempts: 3, coolDown: 600_000 },
    gate: { mode: "enforce", cap: 5, authors: ["@me"] },
  });
});

t.test("options beat the environment, which beats the file, key by key", async (t) => {
  const config = load(
    '\ufeff{\r\n"store": "file", "gate": {"cap": 2, "mode": "off"}, "pace": {"gap": "500MS"}}\r\n',
    {
      env: { FLEETGATE_STORE: "memory", FLEETGATE_GATE: "Observe" },
      options: { store: "github", pace: { hourly: 9 } },
    },
  );
  t.has(config, { store: "github", gate: { cap: 2, mode: "observe" }, pace: { gap: 500, hourly: 9 } });
});

t.test("a fault names its place and its fix", async (t) => {
  for (const [text, message, fix] of [
    ['{"pace": {"gaps": "3s"}}', /fleetgate.json: "pace.gaps" is not a known key/, 'Did you mean "gap"?'],
    ['{"pace": {"gap": 3}}', /"pace.gap" cannot be 3/, /with its unit/],
    ['{"pace": {"gap": "3"}}', /"pace.gap" cannot be "3"/, /with its unit/],
    ['{"pace": 3}', /"pace" cannot be 3/, /an object/],
    ['{"gate": {"cap": 2.5}}', /"gate.cap" cannot be 2.5/, /whole number/],
    ['{"labels": {"wontfix": "In-Progress"}}', /"labels"/, /name of its own/],
    ['{"version": 2}', /"version" cannot be 2/, /Upgrade/],
    ['{"trust": [],}', /not valid JSON at line 1/, /trailing commas/],
    [Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/, /Save it as UTF-8/],
  ]) {
    throws(t, () => load(text), { code: "invalid-config", message, fix });
  }
  throws(t, () => load("{}", { env: { FLEETGATE_GATE: "of" } }), {
    message: /^FLEETGATE_GATE/,
    fix: /"off"/,
  });
  throws(t, () => load('{"store": "rediz://:hunter2@db"}'), { message: /cannot be "rediz:\/\/…@db"/ });
});
