import { join, relative } from "node:path";
import t from "tap";
import { readPlanFolder } from "../../../lib/adapters/plans/folder.ts";
import { matches, rejects } from "../../support/match.js";

const BOX = "- [ ] it works\n";
const child = (parent) => `## Parent\n\n${parent}\n\n## Criteria\n\n${BOX}`;

t.test("finds Tickets in the folder, issues/ and done/, and the Spec beside or above", async (t) => {
  const dir = t.testdir({
    "PRD.md": "# Shop",
    "README.md": "Blocked by: order\n\nAcceptance criteria: see each file",
    research: { "01-notes.md": "## Dependencies\n\nNotes" },
    Issues: { "002-Pay.MD": `Blocked by: 1\n${BOX}`, done: { "001-cart.md": "" } },
  });
  for (const given of [dir, relative(".", join(dir, "Issues"))]) {
    const { spec, tickets } = await readPlanFolder(given);
    t.equal(spec.title, "Shop");
    t.ok(tickets[0].path.startsWith(given));
    t.same(
      tickets.map(({ number, finished, blockers, findings }) => [number, finished, blockers, findings]),
      [
        [1, true, [], []],
        [2, false, [tickets[0].path], []],
      ],
    );
  }
});

t.test("a Parent is the Spec only inside the project", async (t) => {
  const dir = t.testdir({
    "private.md": "# Private",
    repo: {
      ".git": {},
      docs: { "shop.md": "# Shop" },
      a: {
        b: {
          inside: { "01-a.md": child("`docs/shop.md`") },
          outside: { "01-a.md": child("[it](../../../../private.md)") },
          linked: { "01-a.md": t.fixture("symlink", "../../../../private.md") },
        },
      },
    },
  });
  const read = (name) => readPlanFolder(join(dir, "repo/a/b", name));
  t.equal((await read("inside")).spec.path, join(dir, "repo/docs/shop.md"));
  t.equal((await read("outside")).spec, undefined);
  matches(t, (await read("linked")).tickets, [{ body: { length: 0 }, findings: [{ reason: "unreadable" }] }]);
});

t.test("nothing that looks like a Ticket is passed over in silence", async (t) => {
  const dir = t.testdir({
    "01-a.md": BOX,
    "02-latin.md": Buffer.from([0x63, 0x61, 0x66, 0xe9]),
    "03b-split.md": BOX,
    "logout.md": `Depends on: 01\n\n## Acceptance criteria\n${BOX}`,
    "login.md": `Blocked by: 01\n\n## Acceptance criteria\n${BOX}`,
    later: { "04-d.md": `## Acceptance criteria\n${BOX}` },
  });
  const { tickets } = await readPlanFolder(dir);
  t.same(
    tickets.map(({ findings }) => findings.map(({ reason }) => reason).join()),
    ["unreadable", "unreadable", "", "unreadable", "unreadable", "unreadable"],
  );
});

t.test("a folder with no Ticket is refused", async (t) => {
  const dir = t.testdir({ "spec.md": "# Shop", "1-a.md": BOX });
  await rejects(t, readPlanFolder(dir), { code: "invalid-input", message: /no Ticket file.*1-a\.md/ });
  await rejects(t, readPlanFolder(join(dir, "gone")), { code: "invalid-input" });
});

t.test("files with no slug are Tickets, and an index is not", async (t) => {
  const dir = t.testdir({
    "00-INDEX.md": "# Index\n\n- [ ] 001\n- [ ] 002\n\nBlocked by: see each file",
    "00_overview.md": "# Overview",
    "001.md": `# Cart\n\n${BOX}`,
    "002.md": `---\nname: Tax\ndepends_on: [001]\n---\n${BOX}`,
    "003.md": `---\nprerequisites:\n  - 001.md\n  - 2\n---\n# Pay\n\n${BOX}`,
  });
  const { tickets } = await readPlanFolder(dir);
  t.strictSame(
    tickets.map(({ title, blockers, findings }) => [
      title,
      blockers.map((path) => relative(dir, path)),
      findings,
    ]),
    [
      ["Cart", [], []],
      ["002", ["001.md"], []],
      ["Pay", ["001.md", "002.md"], []],
    ],
  );
});
