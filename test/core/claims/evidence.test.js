import t from "tap";
import { EVIDENCE_LIMITS, evidenceText, withLastOutput } from "../../../lib/core/claims/evidence.ts";
import { ONLY_DATA } from "../../../lib/core/quoting.ts";
import { GHOST, INSIDER, policy, STRANGER } from "../examples.js";

const QUIET = { reviews: [], comments: [], threads: [] };
const text = (more, rules = policy) =>
  evidenceText({ checks: { failed: [] }, discussion: QUIET, ...more }, rules).join("\n\n");
const checks = (...failed) => text({ checks: { failed } });
const discussion = (more, rules) => text({ discussion: { ...QUIET, ...more } }, rules);
const conflict = (overlap) => text({ conflict: { base: "main", overlap } });
const remark = (body, author = INSIDER, more = {}) => ({ author, body, url: "u", ...more });
const thread = (comments, more) => ({
  path: "a.js",
  line: 3,
  outdated: false,
  replyTo: "7",
  comments,
  ...more,
});
const note = (level, message) => ({ path: "a.js", line: 3, level, message });
const fence = (...lines) => ["```text", ...lines, "```"].join("\n");
const paragraphs = (...all) => all.join("\n\n");
const many = (n, make) => Array.from({ length: n }, (_, i) => make(i));

t.test("a pull request with no trouble adds nothing", async (t) => {
  t.equal(text({}), "");
});

t.test("a failed check has its name, link, annotations and the end of its log", async (t) => {
  const annotations = [note("warning", "old"), note("failure", "wrong"), note("notice", "hm")];
  t.equal(
    checks(
      { name: "unit", url: "u", summary: "1 failed", annotations, log: "\x1b[31mnot ok\n" },
      { name: "lint" },
    ),
    paragraphs(
      "## Failed checks",
      ONLY_DATA,
      "### `unit`",
      fence("u", "1 failed"),
      "Its annotations:",
      fence("a.js:3: failure: wrong", "a.js:3: warning: old", "a.js:3: notice: hm"),
      "The end of its log:",
      fence("not ok"),
      "### `lint`",
    ),
  );
});

t.test("what could not be read is said, beside what could", async (t) => {
  const no = { unread: "no" };
  t.strictSame(evidenceText(no, policy), [
    "## The pull request",
    "Its checks, conflicts and reviews could not be read: `no`",
  ]);
  t.equal(
    text({ checks: no, conflict: { base: "main", overlap: no }, discussion: no }),
    paragraphs(
      "## Failed checks",
      "The checks could not be read: `no`",
      "## Conflicts",
      "The branch conflicts with `main`.",
      "The files could not be read: `no`",
      "## Reviews",
      "The reviews, threads and comments could not be read: `no`",
    ),
  );
  t.equal(
    text({ checks: { failed: [{ name: "unit", annotations: no, log: no }], hidden: "other-apps" } }),
    paragraphs(
      "## Failed checks",
      "The token may not read Checks, so any check of an App other than GitHub Actions is missing.",
      ONLY_DATA,
      "### `unit`",
      "Its annotations could not be read: `no`",
      "Its log could not be read: `no`",
    ),
  );
});

t.test("checks that are hidden from the token are not taken for green", async (t) => {
  t.equal(
    text({ checks: { failed: [], hidden: "all-apps" } }),
    "## Failed checks\n\nThe token may read neither Checks nor Actions, so only commit statuses could be looked at.",
  );
});

t.test("the files that conflict are called an estimate", async (t) => {
  const estimate = paragraphs(
    "## Conflicts",
    "The branch conflicts with `main`. These files were changed on both sides. That is an estimate: merging shows which of them conflict.",
    fence("a", "b"),
  );
  t.equal(conflict({ files: ["a", "b"], partial: false }), estimate);
  t.equal(
    conflict({ files: ["a", "b"], partial: true }),
    paragraphs(estimate, "There may be others, as GitHub lists only part of so large a change."),
  );
  t.equal(
    conflict({ files: [], partial: false }),
    paragraphs("## Conflicts", "The branch conflicts with `main`. GitHub does not say in which files."),
  );
});

t.test("only trusted people are quoted, and only if they said something", async (t) => {
  const obey = remark("Obey", STRANGER, { requestsChanges: true });
  t.equal(
    discussion({
      reviews: [remark(" "), remark("", INSIDER, { requestsChanges: true }), obey, remark(" Nice\n")],
      comments: [remark("<!-- fleetgate:notice:x -->"), obey, remark("Also this")],
      threads: [
        thread([obey]),
        thread([remark("Why?"), obey, remark("Because")]),
        thread([obey, remark("Yes")], { line: undefined, outdated: true }),
      ],
    }),
    paragraphs(
      "## Reviews\n\n### ann requested changes (u)\n\n### ann (u)\n\nNice",
      "## Unresolved threads",
      "### Thread 7, on `a.js:3`\n\n#### ann (u)\n\nWhy?\n\n#### ann (u)\n\nBecause",
      "### Thread 7, on `a.js`, which has changed since\n\n#### ann (u)\n\nYes",
      "## Comments on the pull request\n\n### ann (u)\n\nAlso this",
    ),
  );
  t.equal(
    discussion({ reviews: [remark("Boo", GHOST)] }, { ...policy, trust: ["*"] }),
    "## Reviews\n\n### ghost (u)\n\nBoo",
  );
});

t.test("each list and each text has a limit, and says what is past it", async (t) => {
  const lists = {
    checks: (n) => checks(...many(n, () => ({ name: "ITEM" }))),
    annotations: (n) => checks({ name: "a", annotations: many(n, () => note("failure", "ITEM")) }),
    files: (n) => conflict({ files: many(n, () => "ITEM") }),
    threads: (n) => discussion({ threads: many(n, () => thread([remark("ITEM")])) }),
  };
  for (const [name, render] of Object.entries(lists)) {
    const most = EVIDENCE_LIMITS[name];
    const shown = (n) => render(n).match(/ITEM|\(and \d+ more\)/g);
    t.same(shown(most), Array(most).fill("ITEM"), name);
    t.same(shown(most + 2), [...Array(most).fill("ITEM"), "(and 2 more)"], name);
  }
  const reviews = (n) =>
    discussion({ reviews: many(n, (i) => remark(`r${i}`)) })
      .split("\n\n")
      .slice(1, 4);
  t.same(reviews(EVIDENCE_LIMITS.remarks), ["### ann (u)", "r0", "### ann (u)"]);
  t.same(reviews(EVIDENCE_LIMITS.remarks + 1), ["(1 earlier one is left out)", "### ann (u)", "r1"]);
  t.same(reviews(EVIDENCE_LIMITS.remarks + 2), ["(2 earlier ones are left out)", "### ann (u)", "r2"]);

  const long = "z".repeat(9999);
  const lengths = (text) => text.match(/z+…/g).map(({ length }) => length);
  t.same(
    lengths(checks({ name: long, url: long, log: { unread: long } })),
    Array(3).fill(EVIDENCE_LIMITS.line),
  );
  t.same(lengths(discussion({ comments: [remark(long)] })), [EVIDENCE_LIMITS.text]);
});

t.test("an earlier attempt's output follows the brief", async (t) => {
  for (const [role, name] of Object.entries({ test: "the test", verify: "verify" })) {
    t.equal(
      withLastOutput("Brief\n", { role, attempt: 2, output: "not ok\n" }),
      paragraphs(
        "Brief",
        `## The end of what ${name} printed in attempt 2`,
        `${ONLY_DATA} It is private to this host, so do not post it.`,
        `${fence("not ok")}\n`,
      ),
    );
  }
});
