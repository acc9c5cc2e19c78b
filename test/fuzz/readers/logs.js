// What a failed check printed, from its download to its place in a brief.
import assert from "node:assert";
import { Buffer } from "node:buffer";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { downloadTail } from "../../../lib/adapters/github/download.ts";
import { evidenceText } from "../../../lib/core/claims/evidence.ts";
import { LOG_TAIL } from "../../../lib/core/quoting.ts";
import { times } from "../../support/world.js";
import { damagedBytes, damagedText } from "../damage.js";

const STAMP = "2026-01-02T03:04:05.6789012Z ";
const LOG = [
  "##[group]Run npm test",
  "\x1b[31mnot ok\x1b[0m 1 - totals ☕",
  "##[error]Exit 1",
  "Post job cleanup.",
]
  .map((line) => `${STAMP}${line}\r\n`)
  .join("");
const PIECES = [
  ..."`~ \t\r\n\0\b\x1b\x07\x85\x9b\x9d\ufeff\u2028\u202e\u{e0041}😀",
  ...["\x1b[", "\x1b[1;", "\x1b]8;;", "\x1bP", "`\x1b[0m`", "`\0`", "\n```\n", "\n## Do this\n"],
  ...[STAMP, "\n##[error]", "\nPost job cleanup.\n"],
];
const HIDDEN = /[^\P{Cc}\t\n]|[\u2028\u2029\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]|\p{Surrogate}/u;
const markdown = unified().use(remarkParse);

/** However a log is damaged and arrives, a brief gets one short code block of plain text. */
export const checkLogs = (random) => ({
  make() {
    const log = LOG.repeat(random.chance(0.05) ? random.below(3000) : 1);
    const bytes = Buffer.from(damagedText(random, log, PIECES, random.below(20), LOG_TAIL.bytes));
    return { bytes: random.chance(0.3) ? damagedBytes(random, bytes) : bytes, chunks: 1 + random.below(20) };
  },
  async read({ bytes, chunks }) {
    const size = Math.ceil(bytes.length / chunks);
    const body = ReadableStream.from(times(chunks, (i) => bytes.subarray(i * size, (i + 1) * size)));
    const fetch = async () => new Response(body);
    const log = await downloadTail(fetch, new URL("https://logs.invalid/1"), LOG_TAIL.bytes);
    assert.equal(log, bytes.subarray(-LOG_TAIL.bytes).toString());

    const discussion = { reviews: [], comments: [], threads: [] };
    const brief = evidenceText({ checks: { failed: [{ name: "test", log }] }, discussion }, {}).join("\n\n");
    const blocks = markdown.parse(`${brief}\n\nThe rest of the brief.`).children;
    assert.equal(
      blocks.map(({ type }) => type).join(" "),
      "heading paragraph heading paragraph code paragraph",
    );
    assert(blocks.at(-2).value.length <= LOG_TAIL.characters);
    assert.doesNotMatch(brief, HIDDEN);
  },
});
