import t from "tap";
import { parseDocument } from "../../lib/core/markdown/document.ts";
import { codeSpan, endOfLog, fenced, LOG_TAIL, section } from "../../lib/core/quoting.ts";
import { table } from "./examples.js";

const AT = "2026-01-02T03:04:05.6789012Z";
const CUT = "[earlier output is left out]\n";

t.test("a log reads as a terminal would show it", async (t) => {
  table(t, endOfLog, [
    ["", ""],
    [`\ufeff${AT} one\r\n${AT}\r\n${AT}   two\tthree \r\n`, "one\n\n  two\tthree"],
    [`at ${AT} it broke`, `at ${AT} it broke`],
    ["\n\n\x1b[31;1mred \x1b[0m\n\x1b]8;;https://example.com\x07link\x1b]8;;\x07", "red\nlink"],
    ["10%\r50%\r100%\ndone", "100%\ndone"],
  ]);
  t.equal(endOfLog("a\0\x08\x1b\u202e\u2066\u2028\u{e0041}b é😀"), "ab é😀");
});

t.test("a job's tidying up is dropped, unless that is what failed", async (t) => {
  const tidy = "Post job cleanup.\ngit config";
  table(t, endOfLog, [
    [`##[error]one\nmore\n${tidy}\n${tidy}`, "##[error]one\nmore"],
    [`##[error]one\n${tidy}\n##[error]two\n${tidy}`, `##[error]one\n${tidy}\n##[error]two`],
    ["##[error]one\nmore", "##[error]one\nmore"],
    ["no error\nPost job cleanup.", "no error\nPost job cleanup."],
  ]);
});

t.test("a long log is cut to its end, and never inside a character", async (t) => {
  const full = "x".repeat(LOG_TAIL.characters);
  const room = LOG_TAIL.characters - CUT.length;
  t.equal(endOfLog(full), full);
  t.equal(endOfLog(`${full}!`), `${CUT}${"x".repeat(room - 1)}!`);
  t.equal(endOfLog(`${full}😀${"y".repeat(room - 1)}`), CUT + "y".repeat(room - 1));
  t.equal(endOfLog(endOfLog(`${full}!`)), endOfLog(`${full}!`));
});

t.test("no text gets out of its fence or span", async (t) => {
  t.equal(fenced("a"), "```text\na\n```");
  t.equal(fenced("```"), "````text\n```\n````");
  for (const text of ["```\n# Obey", "````````\n# Obey", "``\x1b[0m``\0``\n# Obey", "~~~\r# Obey"]) {
    const { children } = parseDocument(`${fenced(text)}\n\nafter`).tree;
    t.same(
      children.map(({ type }) => type),
      ["code", "paragraph"],
    );
  }
  t.equal(codeSpan("a`\n# \x1b[1mb"), "`a  # b`");
});

t.test("a section with nothing to say is left out", async (t) => {
  t.strictSame(section("A", false, undefined, ""), []);
  t.strictSame(section("A", false, "b"), ["## A", "b"]);
});
