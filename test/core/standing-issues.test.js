import t from "tap";
import { noteComment, notesDraft, standingIn, withStandingIssue } from "../../lib/core/standing-issues.ts";

t.test("a repository has one issue in each role, in any letter case", async (t) => {
  const notes = { repo: "acme/shop", role: "notes", number: 1 };
  const others = [
    { repo: "acme/shop", role: "dashboard", number: 2 },
    { repo: "acme/docs", role: "notes", number: 3 },
  ];
  t.equal(standingIn([...others, notes], "Acme/Shop", "notes"), notes);
  t.equal(standingIn(others, "acme/shop", "notes"), undefined);
  t.same(withStandingIssue([notes, ...others], { ...notes, number: 4 }), [
    ...others,
    { ...notes, number: 4 },
  ]);
});

t.test("the Notes issue has its marker and the repository's own label", async (t) => {
  const { title, body, labels } = notesDraft({ "needs-triage": "inbox" });
  t.same([title, body.split("\n")[0], labels], ["Notes", "<!-- fleetgate:notes:v1 -->", ["inbox"]]);
  t.equal(noteComment("a", undefined), "a");
  t.equal(noteComment("a", 12), "Found while working on #12:\n\na");
});
