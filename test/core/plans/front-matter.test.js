import t from "tap";
import { readFrontMatter } from "../../../lib/core/plans/front-matter.ts";
import { table } from "../examples.js";
import { parseYaml } from "./files.js";

const read = (text, parser = parseYaml) => readFrontMatter(text, parser);
const between = (yaml, parser) => read(`---\n${yaml}\n---\n`, parser);
const NOTHING = { title: [], status: [], kind: [], blockers: [], parent: [], repo: [], findings: [] };

t.test("front matter becomes empty lines, and each value keeps its key's line", async (t) => {
  t.strictSame(read('--- \t\n  # a note\n\nid: {a: b}\ntitle: " Tax "\n"state": done\n... \nText'), {
    ...NOTHING,
    markdown: `${"\n".repeat(7)}Text`,
    title: [{ text: "Tax", line: 5 }],
    status: [{ text: "done", line: 1 }],
  });
  table(t, (text) => read(text).markdown, [
    ["---\n---\nText", "\n\nText"],
    ['---\n"my id": 1\n---', "\n\n"],
    ["---\na: b ---\n---c: d\n---", "\n\n\n"],
  ]);
});

t.test("a rule, or a block further down, is not front matter", async (t) => {
  for (const markdown of [
    "---\nJust text\n---",
    "---\n- a: b\n---",
    "a\n---\nb: c\n---",
    "---a\nb: c\n---",
    "---\ntext.\nb: c\n---",
  ])
    t.strictSame(read(markdown), { ...NOTHING, markdown });
});

t.test("each field has its spellings, and no longer key is one of them", async (t) => {
  const fieldOf = (key) => Object.keys(NOTHING).find((field) => between(`${key}: x`)[field].length > 0);
  for (const [field, ...keys] of [
    ["title", "Title"],
    ["status", "status", "state"],
    ["kind", "type", "label", "labels", "triage"],
    ["parent", "parent"],
    ["blockers", "blocked by", "blockedBy", "depends_on", "dependsOn", "blockers", "dependencies"],
    ["blockers", "blocked_on", "depends", "deps", "dependency", "blocker", "prerequisite", "Prerequisites"],
    ["repo", "repo", "Repository", "repos", "repositories", "target_repo", "targetRepo"],
  ])
    for (const key of keys)
      t.strictSame([key, `sub${key}`, `${key}_id`].map(fieldOf), [field, undefined, undefined], key);
});

t.test("an unquoted #01 is a value, and any other # starts a comment", async (t) => {
  table(t, (yaml) => between(yaml).blockers.map(({ text }) => text), [
    ["blockers: [ #01, #02,#03]", ["01", "02", "03"]],
    ["blockers:\n  - #01", ["01"]],
    ["blockers:\n- #01", ["01"]],
    ["blockers: 01 #2 is done", ["01"]],
    ["blockers: [a] # b: #1", ["a"]],
    ["blockers: a - #1", ["a -"]],
    ['blockers: "a: #1"', ["a: #1"]],
    ["blockers: #none", [""]],
  ]);
});

t.test("a fault says where it is and how to mend it", async (t) => {
  const fault = (line, detail, fix) => [{ reason: "bad-front-matter", line, detail, fix }];
  const correct = "Correct it. A value that holds a colon, or starts with a backtick, needs quotes.";
  const failing = (message) =>
    between("a: b", () => {
      throw new Error(message);
    }).findings;
  t.strictSame(read("---\na: b"), {
    ...NOTHING,
    markdown: "---\na: b",
    findings: fault(1, "the front matter never ends", 'End it with a line of "---".'),
  });
  t.strictSame(
    between("title: {a: b}").findings,
    fault(2, "title is neither text nor a list of texts", "Put it in quotes."),
  );
  t.strictSame(between("title:", () => ({ title: null })).findings, []);
  t.strictSame(
    failing("Bad indent at line 12, column 3:\nexcerpt"),
    fault(12, "the front matter is not YAML: Bad indent", correct),
  );
  t.strictSame(failing("Bad alias\nexcerpt"), fault(1, "the front matter is not YAML: Bad alias", correct));
});

t.test("front matter is read as people save it", async (t) => {
  table(t, (text) => read(text).status, [
    ["\n \n---\nstatus: done\n---", [{ text: "done", line: 4 }]],
    ["---\nstatus:\u00A0on\u00A0hold\n---", [{ text: "on hold", line: 2 }]],
    ["---\n标题: 税\n$id: 1\nstatus: done\n---", [{ text: "done", line: 4 }]],
  ]);
  for (const markdown of [
    "---\ntext.\n \nstatus: done\n---",
    "---\ntext.\n---\nstatus: done",
    "---\ntext.\nstatus: done",
  ])
    t.strictSame(read(markdown), { ...NOTHING, markdown });
  t.strictSame(between("status:done").findings, [
    {
      reason: "bad-front-matter",
      line: 1,
      detail: "the front matter has no keys",
      fix: "Put a space after each colon.",
    },
  ]);
  t.strictSame(read("---\n---").findings, []);
});
