import t from "tap";
import { loadConfig } from "../../../lib/adapters/host/config.ts";
import { throws } from "../../support/match.js";
import { createWorld, numbers, scratch } from "../../support/world.js";

const load = (config) => loadConfig({ cwd: scratch(), env: {} }, config);

const written = (as) => ({
  store: as("file"),
  labels: { "ready-for-agent": as("agent ready") },
  priority: [as("p0")],
  trust: [as("ada")],
  pace: { gap: as("3s") },
  gate: {
    mode: as("off"),
    authors: [as("@me")],
    caps: { [as("acme/shop")]: 2 },
    shared: { repos: [as("acme/shop")], cap: 3 },
  },
  lanes: { scores: { [as("docs")]: 1 }, signals: { bugs: { label: as("bug") } } },
  run: { setup: as("npm ci"), mergeMethod: as("squash") },
});

t.test("spaces around a value in the config change nothing", async (t) => {
  t.strictSame(load(written((text) => ` ${text}\u00A0`)), load(written((text) => text)));
});

t.test("a ready label with a space after it finds its Tickets", async (t) => {
  const { ticket, worker } = createWorld();
  ticket({ labels: ["todo"] });
  t.same(numbers((await worker({ labels: { "ready-for-agent": "todo " } }).frontier()).frontier), [1]);
});

t.test("two labels that differ only by spaces have one name", async (t) => {
  throws(t, () => load({ labels: { "ready-for-agent": " wontfix" } }), { code: "invalid-config" });
});
