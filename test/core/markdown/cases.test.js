import { readFileSync } from "node:fs";
import t from "tap";
import { readBlockedBy } from "../../../lib/core/markdown/blocked-by.ts";
import { parseCriteria } from "../../../lib/core/markdown/criteria.ts";

const { repo, cases } = JSON.parse(
  readFileSync(new URL("../../fixtures/markdown-cases.json", import.meta.url), "utf8"),
);

for (const { id, body, criteria, blockedBy } of cases) {
  const crlf = body.replace(/\r?\n/g, "\r\n");
  const marked = (text) => text.replace(/^\uFEFF?/, "\uFEFF");
  for (const [form, text] of Object.entries({ plain: body, crlf, bom: marked(body), both: marked(crlf) })) {
    const read = {
      criteria: parseCriteria(text).map((criterion) => criterion.text),
      blockedBy: readBlockedBy(text, repo),
    };
    t.strictSame(read, { criteria, blockedBy }, `${id} (${form})`);
  }
}
