import t from "tap";
import { FleetgateError } from "../../../lib/core/errors.ts";
import { combineReports } from "../../../lib/core/report/combine.ts";
import { reportMarkdown } from "../../../lib/core/report/markdown.ts";
import { failureIn } from "../../../lib/core/repos.ts";

const spent = (attempts, costUsd = null) => ({
  attempts,
  durationMs: attempts * 60_000,
  costUsd,
  tokens: null,
});
const need = (repo, kind) => ({ repo, number: 1, kind, title: "T", url: "url", why: "W", fix: "F" });
const ticket = (repo, outcome, more) => ({ repo, number: 1, title: "T", url: "url", outcome, ...more });
const paused = { by: "ann", reason: "red" };
const shop = {
  repo: "acme/shop",
  since: "2027-01-01T00:00:00Z",
  needsYou: [need("acme/shop", "hand-off"), need("acme/shop", "spec")],
  tickets: [ticket("acme/shop", "merged", { host: "desk", ...spent(1, 0.5) })],
  hosts: [{ host: "desk", ...spent(1, 0.5) }],
};
const docs = {
  repo: "acme/docs",
  since: "2027-01-01T06:00:00Z",
  paused,
  needsYou: [need("acme/docs", "question"), need("acme/docs", "review")],
  tickets: [ticket("acme/docs", "failed", { why: "red", url: null, host: null, ...spent(5) })],
  hosts: [
    { host: "attic", ...spent(2) },
    { host: "desk", ...spent(3) },
  ],
};
const failure = failureIn("acme/gone", new FleetgateError("no-repository", "It is gone", "Check it."));

t.test("one repository's report stays as it is, unless another has failed", async (t) => {
  t.equal(combineReports([shop], []), shop);
  const { repos, failed } = combineReports([shop], [failure]);
  t.strictSame(repos, [{ repo: "acme/shop" }]);
  t.strictSame(failed, [
    { repo: "acme/gone", code: "no-repository", message: "It is gone", fix: "Check it." },
  ]);
});

t.test("several are summed by host, and start where all their histories do", async (t) => {
  t.strictSame(combineReports([shop, docs], []), {
    repo: "acme/shop",
    repos: [{ repo: "acme/shop" }, { repo: "acme/docs", paused }],
    since: docs.since,
    needsYou: [docs.needsYou[0], shop.needsYou[0], docs.needsYou[1], shop.needsYou[1]],
    tickets: [...shop.tickets, ...docs.tickets],
    totals: { outcomes: { merged: 1, failed: 1 }, ...spent(6, 0.5) },
    hosts: [
      { host: "attic", ...spent(2) },
      { host: "desk", ...spent(4, 0.5) },
    ],
  });
});

t.test("their Markdown names the repository of each Ticket, pause and failure", async (t) => {
  const report = combineReports([{ ...shop, needsYou: [] }, docs], [failure]);
  t.equal(
    reportMarkdown(report),
    `## Needs you

\`acme/docs\` is paused by ann: red. To go on: \`fleetgate resume --repo acme/docs\`

\`acme/gone\` could not be read: It is gone. Check it.

- **question** [acme/docs#1](url) T
  - Why: W
  - Fix: F
- **review** [acme/docs#1](url) T
  - Why: W
  - Fix: F

## Tickets since 2027-01-01 06:00 UTC

| Ticket | Outcome | Attempts | Time | Cost | Host |
| --- | --- | --: | --: | --: | --- |
| [acme/shop#1](url) T | merged | 1 | 1 min | $0.50 | desk |
| acme/docs#1 T | failed: red | 5 | 5 min |  |  |

**2 Tickets: 1 merged, 1 failed.** 6 attempts, 6 min of work, $0.50.

- On attic: 2 attempts, 2 min of work
- On desk: 4 attempts, 4 min of work, $0.50
`,
  );
});

t.test("a quiet night says so", async (t) => {
  t.equal(
    reportMarkdown({ ...shop, needsYou: [], tickets: [], hosts: [], totals: { outcomes: {}, ...spent(0) } }),
    "## Needs you\n\nNothing.\n\n## Tickets since 2027-01-01 00:00 UTC\n\nNone was worked on.\n",
  );
});
