// npm run bench -- frontier[:SIZE,...]
import assert from "node:assert";
import { fileURLToPath } from "node:url";
import { ghEnv } from "../sandbox/gh-env.js";
import { serveWorld, start } from "../support/cli.js";
import { READY, REPO, scratch } from "../support/world.js";
import {
  LATENCY,
  median,
  printTable,
  round,
  roundTrips,
  scoped,
  seconds,
  succeeded,
  timed,
} from "./measure.js";
import { addCandidates } from "./seed.js";

const FIELDS = "number,title,body,assignees,comments,blockedBy,subIssuesSummary";
const PEAK = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

/** This process is the sandbox, and each contender is a process of its own. */
async function compare(t, size) {
  const { github, repo, host, url } = await serveWorld(t, { latency: LATENCY, hourlyLimit: false });
  addCandidates(repo, size);

  /** On a new host each time, so nothing is cached. */
  async function fleetgate(env) {
    const { json, stderr } = await succeeded(host({ env })("frontier --json"));
    assert.equal(json.frontier.length + json.skipped.length, size);
    return stderr;
  }
  async function gh() {
    const line = `issue list --label ${READY} --limit ${size} --json ${FIELDS}`;
    const env = { ...ghEnv(url, github.token, scratch()), GH_REPO: REPO };
    assert.equal((await succeeded(start("gh", line.split(" "), { env }))).json.length, size);
  }

  // These two runs are not timed, and warm the sandbox up.
  await gh();
  const peakKb = await fleetgate({ NODE_OPTIONS: `--require ${PEAK}` });
  const ms = { gh: [], fleetgate: [] };
  for (let turn = 0; turn < (size > 100 ? 3 : 9); turn++) {
    ms.gh.push(await timed(gh));
    github.requests.length = 0;
    ms.fleetgate.push(await timed(fleetgate));
  }
  const { requests } = github;
  return {
    Candidates: size,
    fleetgate: seconds(median(ms.fleetgate)),
    "`gh issue list`": seconds(median(ms.gh)),
    "Times as fast": round(median(ms.gh) / median(ms.fleetgate)),
    Requests: requests.length,
    "Round trips": roundTrips(requests),
    "GraphQL points": requests.reduce((sum, { operation, points }) => sum + (operation ? points : 0), 0),
    "Peak memory": `${round(peakKb / 1024, 0)} MB`,
  };
}

export default async function frontier(sizes) {
  const rows = [];
  for (const size of sizes.length > 0 ? sizes.map(Number) : [10, 100, 1000])
    rows.push(await scoped((t) => compare(t, size)));
  printTable(rows);
}
