import { serveWorld } from "./cli.js";
import { DEFAULT_RULES } from "./pace-rules.js";
import { times } from "./world.js";

/** Starts 16 processes, each sending 4 creates under its own token of one identity. */
export async function raceWriters(t, env, { gap, batchGap }) {
  const world = await serveWorld(t);
  const config = { pace: { gap: `${gap}ms`, batchGap: `${batchGap}ms`, lag: "1s" } };
  const send = (i) => {
    const actions = times(4, (k) => ({ op: "issue_create", title: `${i} of 16, part ${k}` }));
    const cli = world.host({ config, env: { ...env, GH_TOKEN: world.github.addToken("fleet") } });
    return cli("write -", { input: JSON.stringify({ requestId: `sender-${i}`, actions }) });
  };
  return { ...world, send, ended: times(16, send), rules: { ...DEFAULT_RULES, gap, batchGap } };
}
