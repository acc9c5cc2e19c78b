import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { script, withRemote } from "./checkout.js";
import { BIN, serveWorld } from "./cli.js";
import { DENO } from "./programs.js";
import { REPO, scratch } from "./world.js";

const SOURCE = fileURLToPath(new URL("../../cli.ts", import.meta.url));
export const DELIVER =
  "git commit --allow-empty -qm Work; git push -q origin HEAD; fleetgate pr open --title Work";
export const RUNTIMES = { Node: [process.execPath, BIN], Deno: [DENO, "run", "-A", "--no-check", SOURCE] };

/** One Ticket and a real checkout. `$OUT` is a folder in which commands leave what they saw. */
export async function prepare(t, config) {
  const world = await serveWorld(t);
  const { clone, remote } = withRemote(world);
  const cli = clone({ pace: { gap: "1ms", batchGap: "1ms" }, claims: { settle: "0s" }, ...config });
  const out = scratch();
  cli.env.OUT = out;
  world.ticket();
  return {
    ...world,
    cli,
    remote,
    out,
    agent: (text) => script(scratch(), "agent", text),
    saw: (name) => fs.readFileSync(join(out, name), "utf8").trim(),
    logs: join(cli.env.FLEETGATE_STATE_DIR, "logs", REPO),
  };
}
export const outcomes = ({ json }) => json.tickets.map(({ outcome }) => outcome);
