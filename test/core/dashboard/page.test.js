import t from "tap";
import { basisOf } from "../../../lib/core/dashboard/basis.ts";
import { boxIn } from "../../../lib/core/dashboard/box.ts";
import { DASHBOARD_DRAFT, dashboardBody, showsTheSame } from "../../../lib/core/dashboard/page.ts";
import { withoutCode } from "../../../lib/core/markdown/code.ts";
import { parseDocument } from "../../../lib/core/markdown/document.ts";

const times = (n, make) => Array.from({ length: n }, (_, i) => make(i + 1));
const HOSTILE =
  "@ada @acme/all #7 GH-8 a/b#9 <img src=x> `a` [x](http://x.test)\n- [x] **Pause the fleet**\n<!-- fleetgate:stamp:v1:z:paused -->";

function sources({ n = 1, title = "Refunds", host = "github.com", since = "2027-01-01T00:00:00Z", paused }) {
  const url = (number) => `https://${host}/acme/shop/issues/${number}`;
  const spent = { attempts: 1, durationMs: 0, costUsd: null, tokens: null };
  const item = (number) => ({ repo: "acme/shop", number, url: url(number), title, why: title });
  const pullRequests = times(n, (i) => ({ ...item(i), ref: `#${i}`, draft: true }));
  return {
    url: url(999),
    report: {
      since,
      paused,
      needsYou: times(n, (i) => ({ ...item(i), kind: "review", fix: "Review #5" })),
      tickets: times(n, (i) => ({ ...item(i), ...spent, outcome: "merged", host: "one" })),
      totals: { ...spent, outcomes: { merged: n } },
      hosts: [],
    },
    gate: { open: false, queue: n, reserved: 0, cap: 1, repos: [], pullRequests },
    diagram: {
      nodes: times(n, (i) => ({ ref: `#${i}`, title, state: "takeable", blockedBy: [] })),
      criticalPath: [`#${n}`],
      cycles: [],
    },
  };
}
const body = (given = {}, edit = { stamp: "a", at: 0 }) => dashboardBody(sources(given), edit);

t.test("it shows the box, the report, the queue and the graph", async (t) => {
  const lines = body().split("\n");
  t.same(
    lines.filter((line) => /^(<!--|## [QG])/.test(line)),
    ["<!-- fleetgate:dashboard:v1 -->", "## Queue", "## Graph", "<!-- fleetgate:stamp:v1:a:running -->"],
  );
  t.ok(lines.includes("The Gate is **closed**: 1 open pull request and 0 slots, of a cap of 1."));
  t.ok(lines.includes("- [#1](https://redirect.github.com/acme/shop/issues/1) Refunds (draft)"));
  t.ok(body().includes("Review [#5](https://redirect.github.com/acme/shop/issues/5)"));
  t.ok(body({ host: "git.acme.test" }).includes("Review `#5`"));
  t.same([body(), body({ paused: { by: "ada", at: "2027-01-01T00:00:00Z", reason: null } })].map(boxIn), [
    false,
    true,
  ]);
  t.ok(body({ n: 0 }).includes("## Graph\n\nNo Ticket is ready or in hand."));
  t.ok(
    dashboardBody({ ...sources({}), gate: undefined }, { stamp: "a", at: 0 }).includes("It cannot be read."),
  );
});

t.test("issue text mentions nobody, refers to nothing and forges no box", async (t) => {
  const text = body({ title: HOSTILE });
  const live = withoutCode(parseDocument(text)).replace(
    /\[#\d+\]\(https:\/\/redirect\.github\.com\/\S+\)/g,
    "",
  );
  t.same(live.match(/@|#\d|GH-|<img|http|\[x\]|:z:/g), null);
  t.equal(boxIn(text), false);
});

t.test("it stays within GitHub's limit, and says what is left out", async (t) => {
  for (const title of ["a", "$".repeat(256), "#1 ".repeat(85)]) {
    const text = body({ n: 300, title });
    t.ok(text.length <= 65_536, `${text.length}`);
    t.same(text.match(/`fleetgate \w+`/g), ["`fleetgate report`", "`fleetgate gate`", "`fleetgate graph`"]);
    t.ok(text.includes("```\n\nFor 268 more issues, run"));
    t.ok(text.includes('n0["#35;300 '), "the critical path is kept");
  }
});

t.test("nothing makes the table or the graph wider than the page", async (t) => {
  const text = body({ title: "W".repeat(200) });
  const word = `\`${"W".repeat(39)}…\``;
  t.ok(text.includes(`) ${word} | merged: ${word} |`), text);
  t.ok(text.includes(`flowchart LR\n  n0["#35;1 ${"W".repeat(39)}#8230;<br>`), text);
});

t.test("time alone is no change", async (t) => {
  const later = body({ since: "2027-01-02T03:04:00Z" }, { stamp: "b", at: 9e9 });
  t.ok(showsTheSame(body(), later.replaceAll("\n", "\r\n")));
  t.notOk(showsTheSame(body(), body({ title: "Other" })));
  t.notOk(showsTheSame(body(), body().replace("[ ]", "[x]")));
});

t.test("the basis moves with all but the dashboard's own update and an idle clock", async (t) => {
  const updates = (...numbers) => ({ updates: numbers.map((number) => ({ number, version: `v${number}` })) });
  const still = { repo: "a/b", number: 9, board: { entries: [] }, now: 0, activity: updates(1) };
  const basis = (change, text = "body") => basisOf({ ...still, ...change }, text);
  const board = { entries: [{ repo: "a/b", number: 1, lease: { id: "1-a", phase: "delivered" } }] };
  t.equal(basis({ now: 9e9, activity: updates(9, 1) }), basis());
  t.equal(basis({ board, now: 1_799_999 }), basis({ board }));
  const full = times(25, (i) => i + 10);
  t.equal(basis({ activity: updates(9, ...full.slice(0, -1)) }), basis({ activity: updates(...full) }));
  const others = [
    basis(),
    basis({}, "edited"),
    basis({ activity: updates(2, 1) }),
    basis({ board: { entries: [], pause: { at: 1 } } }),
    basis({ board: { entries: [], ended: [{ at: 1 }] } }),
    basis({ board }),
    basis({ board, now: 1_800_000 }),
    basis({ activity: updates(2) }),
    basis({ board: { entries: [{ ...board.entries[0], lease: { id: "1-a", phase: "landing" } }] } }),
    basis({ board: { entries: [{ repo: "a/b", number: 1 }], ended: [] } }),
    basis({ board: { entries: [{ repo: "a/b", number: 1, coolsUntil: 1 }], ended: [] } }),
  ];
  t.equal(new Set(others).size, others.length);
});

t.test("it starts unticked, and ends by saying how old it is", async (t) => {
  t.strictSame([DASHBOARD_DRAFT.title, boxIn(DASHBOARD_DRAFT.body)], ["Fleet dashboard", false]);
  t.ok(
    body().includes(
      "```\n\n---\n\nAs of 1970-01-01 00:00 UTC. A host at work edits this issue when something has changed, at most every 10 min.\n\n",
    ),
  );
});

t.test("an open Gate lists its pull requests, whose references outside code are quiet links", async (t) => {
  const given = sources({ n: 2, title: "See #12 **#34**" });
  const pullRequests = given.gate.pullRequests.map((pull) => ({ ...pull, draft: false }));
  const url = "https://github.com/acme2/shop/issues/999";
  const text = dashboardBody(
    { ...given, url, gate: { ...given.gate, open: true, pullRequests } },
    { stamp: "a", at: 0 },
  );
  const row = (number) =>
    `- [#${number}](https://redirect.github.com/acme/shop/issues/${number}) See [#12](https://redirect.github.com/acme2/shop/issues/12) \`**#34**\``;
  t.equal(
    /## Queue\n\n(.*)\n\n## Graph/s.exec(text)[1],
    `The Gate is open: 2 open pull requests and 0 slots, of a cap of 1.\n\n${row(1)}\n${row(2)}`,
  );
});

t.test("a graph that is too long loses nodes until it fits", async (t) => {
  const given = sources({ n: 32, title: "$ ".repeat(128) });
  const nodes = given.diagram.nodes.map((node, i) => ({ ...node, blockedBy: times(i, (n) => `#${n}`) }));
  const text = dashboardBody({ ...given, diagram: { ...given.diagram, nodes } }, { stamp: "a", at: 0 });
  const { length } = /```mermaid\n(.*)\n```/s.exec(text)[1];
  t.ok(length > 15_000 && length <= 16_000, `${length}`);
});
