import assert from "node:assert";
import { fileURLToPath } from "node:url";
import { ghEnv } from "../sandbox/gh-env.js";
import { serveWorld, start } from "../support/cli.js";
import { READY, REPO, scratch } from "../support/world.js";
import { round, scoped, succeeded, ticketBody, timed } from "./measure.js";

const FIELDS = "number,title,body,assignees,comments,blockedBy,subIssuesSummary";
const PEAK = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

async function compare(t, size) {
  const { github, ticket, host, url } = await serveWorld(t, { latency: { requestMs: 50, connectionMs: 2 } });
  for (let n = 1; n <= size; n++) {
    const blockedBy = n % 3 === 0 ? [n - 1] : [];
    const body = ticketBody(n) + (blockedBy.length > 0 ? `- #${n - 1}\n` : "None\n");
    ticket({ body, blockedBy, comments: ["Seen on staging too.", "The fix belongs in `totals.ts`."] });
  }
  const env = { ...ghEnv(url, github.token, scratch()), GH_REPO: REPO };
  const gh = (line) => succeeded(start("gh", line.split(" "), { env }));

  let peakMb;
  const contenders = {
    // A new host each time: nothing is cached.
    "fleetgate frontier": async () => {
      const { json, stderr } = await succeeded(
        host({ env: { NODE_OPTIONS: `--require ${PEAK}` } })("frontier --json"),
      );
      const { frontier, skipped } = json;
      peakMb = round(Number(stderr) / 1024, 0);
      return frontier.length + skipped.length;
    },
    "gh issue list": async () =>
      (await gh(`issue list --label ${READY} --limit ${size} --json ${FIELDS}`)).json.length,
    "gh api script": async () => {
      const { json } = await gh(`api repos/${REPO}/issues?labels=${READY}&per_page=100`);
      for (const { number } of json) await gh(`api repos/${REPO}/issues/${number}/dependencies/blocked_by`);
      return json.length;
    },
  };
  if (size > 100) delete contenders["gh api script"];
  if (size > 1000) delete contenders["gh issue list"];

  const rows = [];
  for (const [name, read] of Object.entries(contenders)) {
    const rounds = size > 1000 ? 1 : size > 100 || name === "gh api script" ? 3 : 7;
    const ms = await timed(async () => {
      github.requests.length = 0;
      assert.equal(await read(), size);
    }, rounds);
    const points = github.requests.reduce(
      (sum, request) => sum + (request.operation ? request.points : 0),
      0,
    );
    rows.push({
      size,
      name,
      ms: round(ms, 0),
      ratio: round(ms / (rows[0]?.ms ?? ms)),
      requests: github.requests.length,
      points,
      ...(rows.length === 0 && { peakMb }),
    });
  }
  return rows;
}

const sizes = process.env.SIZES?.split(",").map(Number) ?? [10, 100, 1000, 10_000];
const rows = [];
for (const size of sizes) rows.push(...(await scoped((t) => compare(t, size))));
console.table(rows);
