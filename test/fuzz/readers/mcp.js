// What a client gives an MCP tool, from the check of its inputs to the text of its answer.
import assert from "node:assert";
import picocolors from "picocolors";
import { COMMANDS } from "../../../lib/cli/commands.ts";
import { typedOf } from "../../../lib/cli/mcp/inputs.ts";
import { toolsOf } from "../../../lib/cli/mcp/tools.ts";
import { createWorld, REPO } from "../../support/world.js";
import { damagedText, damagedValue } from "../damage.js";

const TOOLS = toolsOf(Object.values(COMMANDS).flat());
const PIECES = [...'-#/ ,.9\n\0☕"', "--", "..", "\ud83d", "9".repeat(30)];
const TERMINAL = { colors: picocolors.createColors(false), print() {} };

/** A sound value for each input that is not a plain boolean or text. A call that waits would never end. */
const SOUND = {
  ...{ number: 1, numbers: [1, 2], met: [1], unmet: [2], unverifiable: [3], wait: false },
  ...{ repo: REPO, repos: [REPO], ttl: "10m", since: "2h", base: "main", text: "- [ ] it works" },
  actions: [{ op: "comment", issue: 1, body: "Done." }],
};

/** A tool answers, or refuses with a cause and a fix. */
export function mcpInputs(random) {
  const onText = (text) => damagedText(random, text, PIECES, Number(random.chance(0.2)));
  return {
    async make() {
      const world = createWorld();
      world.ticket({ body: "- [ ] one\n- [ ] two\n- [ ] three\n" });
      world.ticket();
      const host = world.sharedHost();
      const { claim } = await world.worker(host).next();
      const tool = random.pick(TOOLS);
      const soundOf = ({ name, schema }) =>
        ({ ...SOUND, claim: claim.id })[name] ?? (schema.type === "boolean" ? random.chance(0.5) : "words");
      const inputs = tool.inputs.filter(({ required }) => required || random.chance(0.3));
      const sound = Object.fromEntries(inputs.map((input) => [input.name, soundOf(input)]));
      // The protocol's own reader lets only an object through.
      const given = { ...Object(damagedValue(random, sound, 0.03, onText)) };
      if (given.wait === true) given.wait = false;
      return { name: tool.name, given, call: () => world.run(call(tool, given, world.options(host))) };
    },
    read: ({ call }) => call(),
  };
}

async function call(tool, given, options) {
  const typed = typedOf(tool, given);
  const handler = await tool.load();
  const { json, text, error } = await handler({
    ...typed,
    command: [],
    options: { ...options, repo: typed.flags.repo ?? REPO },
    out: TERMINAL,
    err: TERMINAL,
  });
  assert(JSON.stringify(json));
  assert.doesNotMatch(text().join("\n"), /undefined|NaN|Invalid Date/);
  if (error) throw error;
}
