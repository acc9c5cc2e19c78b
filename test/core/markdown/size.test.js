import t from "tap";
import { parseDocument } from "../../../lib/core/markdown/document.ts";
import { checkSize, MAX_LENGTH, MAX_LINES } from "../../../lib/core/markdown/limits.ts";
import { refusal } from "../examples.js";

const tooComplex = (fault, fix) => ["too-complex", `Cannot read the Markdown: line ${fault}.`, fix];

t.test("lines are counted by any line end, and a last one starts no line", async (t) => {
  for (const end of ["\n", "\r", "\r\n"]) {
    t.equal(
      refusal(() => checkSize(`a${end}`.repeat(MAX_LINES))),
      undefined,
    );
    t.strictSame(
      refusal(() => checkSize(`${end.repeat(MAX_LINES)}a`)),
      tooComplex("12001 passes the limit of 12000 lines", "Shorten the text."),
    );
  }
});

t.test("a text that is too long is refused at the line where it passes the limit", async (t) => {
  const full = "a\n".padEnd(MAX_LENGTH, "a");
  t.equal(
    refusal(() => checkSize(full)),
    undefined,
  );
  for (const more of ["a", "\nb\nc"])
    t.strictSame(
      refusal(() => parseDocument(full + more)),
      tooComplex("2 passes the limit of 262144 characters", "Shorten the text."),
    );
  t.equal(
    refusal(() => checkSize("a".repeat(MAX_LINES + 1))),
    undefined,
  );
});

t.test("a quote may open in column 64, and no later", async (t) => {
  t.equal(
    refusal(() => parseDocument(">".repeat(64))),
    undefined,
  );
  t.strictSame(
    refusal(() => parseDocument(">".repeat(65))),
    tooComplex("1 nests lists or quotes past the limit of column 64", "Nest them less."),
  );
});
