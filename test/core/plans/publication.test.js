import t from "tap";
import { matchOrigins, originIn, withOrigin } from "../../../lib/core/plans/markers.ts";
import { writesOf } from "../../../lib/core/plans/publication.ts";
import { labels, REPO, table } from "../examples.js";

const origin = ([folder, name, text]) => ({ folder, name, text });
const file = (path, more) => ({
  path,
  title: path,
  body: [],
  label: "ready-for-agent",
  blockers: [],
  issues: [],
  ...more,
});
const spec = file("s");

function writes(plan, known = {}) {
  const origins = new Map([..."sabc"].map((path) => [path, origin(["f", path, "t"])]));
  const published = new Map(
    Object.entries(known).map(([path, more]) => [
      path,
      {
        number: "sabc".indexOf(path) + 1,
        open: true,
        complete: false,
        hasSpec: false,
        blockers: [],
        ...more,
      },
    ]),
  );
  return writesOf(plan, { repo: REPO, labels: { ...labels, "ready-for-agent": "go" }, origins, published });
}
const brief = (...args) => writes(...args).map(({ action }) => Object.values(action).slice(0, 3).join(" "));

t.test("an issue's origin is its last marker", async (t) => {
  const own = origin(["f1", "n1", "t1"]);
  t.equal(withOrigin(" Text\n", own), " Text\n\n<!-- fleetgate:plan:v1:f1:n1:t1 -->");
  t.strictSame(originIn(withOrigin(withOrigin(withOrigin("", origin("abc")), origin("def")), own)), own);
  t.equal(originIn("Text"), undefined);
});

t.test(
  "a file is known by its name, or once by its text, in its own folder or one that it mostly copies",
  async (t) => {
    const matched = ([files, published]) =>
      matchOrigins(
        files.map(origin),
        published.map((id) => ({ id, origin: origin(id) })),
      ).map((issue) => issue?.id ?? "new");
    table(t, matched, [
      [
        [
          ["fa1", "fb2"],
          ["fa9", "gb8"],
        ],
        ["fa9", "new"],
      ],
      [
        [["fa1", "fb1"], ["fz1"]],
        ["fz1", "new"],
      ],
      [
        [["fa1", "fb1"], ["fb1"]],
        ["new", "fb1"],
      ],
      [
        [
          ["fa1", "fb1"],
          ["fa9", "fz1"],
        ],
        ["fa9", "fz1"],
      ],
      [
        [
          ["fa1", "fb2", "fc3"],
          ["ga1", "gb2", "gc9"],
        ],
        ["ga1", "gb2", "gc9"],
      ],
      [
        [
          ["fa1", "fb2"],
          ["ga1", "gb9"],
        ],
        ["new", "new"],
      ],
      [[[], ["fa1"]], []],
    ]);
  },
);

t.test("a new plan is issues, blockers first, then links, and only then labels", async (t) => {
  const plan = {
    spec,
    tickets: [
      file("a", { blockers: ["b", "c"], issues: ["x/y#7"], label: "needs-info" }),
      file("b"),
      file("c", { finished: true }),
    ],
  };
  const [s, b, a] = ["$file-s-0", "$file-b-1", "$file-a-2"];
  const create = (path, name) => ({
    op: "issue_create",
    as: name.slice(1),
    title: path,
    body: withOrigin("", origin(["f", path, "t"])),
  });
  t.strictSame(
    writes(plan).map(({ path, action }) => [path, action]),
    [
      ["s", create("s", s)],
      ["b", create("b", b)],
      ["a", create("a", a)],
      ["b", { op: "sub_issue_add", issue: s, subIssue: b }],
      ["a", { op: "sub_issue_add", issue: s, subIssue: a }],
      ["a", { op: "blocked_by_add", issue: a, blocker: b }],
      ["a", { op: "blocked_by_add", issue: a, blocker: "x/y#7" }],
      ["b", { op: "labels_add", issue: b, labels: ["go"] }],
      ["a", { op: "labels_add", issue: a, labels: ["needs-info"] }],
    ],
  );
  t.strictSame(writes({ spec, tickets: [file("c", { finished: true })] }), []);
});

t.test("a mention is a number, a placeholder, or its text where no issue may be pointed at", async (t) => {
  const body = [..."sac"].flatMap((path) => [{ path, text: `${path}.md` }, " "]);
  const text = (blockers, known) => {
    const plan = { spec, tickets: [file("a"), file("b", { body, blockers }), file("c", { finished: true })] };
    return writes(plan, known)
      .find(({ path }) => path === "b")
      .action.body.split("\n")[0];
  };
  t.equal(text(["a"], { s: {} }), "#1 {{file-a-0}} c.md");
  t.equal(text([], { s: {}, a: {}, c: {} }), "#1 #2 #4");
  t.equal(text(["c"], { s: {}, a: {}, c: {} }), "#1 #2 c.md");
});

t.test("publishing again sends only what is missing, and restores no link that people removed", async (t) => {
  const plan = { spec, tickets: [file("a"), file("b", { blockers: ["a"], issues: ["x/y#7"] })] };
  const done = { complete: true };
  table(t, (known) => brief(plan, { s: {}, a: done, b: done, ...known }), [
    [{}, []],
    [{ b: { open: false } }, []],
    [{ b: {} }, ["sub_issue_add 1 3", "blocked_by_add 3 2", "blocked_by_add 3 x/y#7", "labels_add 3 go"]],
    [{ b: { hasSpec: true, blockers: ["Acme/Shop#2", "x/y#7"] } }, ["labels_add 3 go"]],
    [{ a: { hasSpec: true } }, ["blocked_by_add 3 2", "labels_add 2 go"]],
    [{ a: { hasSpec: true }, b: { open: false } }, ["labels_add 2 go"]],
  ]);
  t.strictSame(brief({ tickets: [file("a")] }, { a: {} }), ["labels_add 2 go"]);
});
