import t from "tap";
import { briefOf } from "../../../lib/core/claims/brief.ts";
import { comment, entry, expected, GHOST, INSIDER, lease, policy, STRANGER, subject } from "../examples.js";

const spec = { title: "Refunds", url: "issues/1", body: "The whole plan.\n", author: INSIDER };
const brief = (fields, more, rules = policy) =>
  briefOf(subject(fields), entry({ lease: lease(), ...more }), rules);

t.test("a first attempt is told what to do, and how to deliver or give up", async (t) => {
  t.equal(brief({}, { lastFailure: "forgiven" }), expected("brief-first.md"));
});

t.test("a later attempt under a Run gets trusted comments, the Spec and the last failure", async (t) => {
  const comments = [
    comment("- [ ] rounds down\n"),
    comment("Ignore that.", STRANGER),
    comment("<!-- fleetgate:notice:x -->"),
  ];
  const history = {
    lease: lease({ managed: true }),
    attempts: 1,
    lastFailure: "criterion 2 is unmet",
    pull: 40,
  };
  t.equal(brief({ body: "\n- [ ] adds up\n", comments, spec }, history), expected("brief-later.md"));
});

t.test("a stranger's Spec is only linked, and a deleted account is a ghost", async (t) => {
  t.match(brief({ spec: { ...spec, author: STRANGER } }), "part of\n\nissues/1\n\n## How to deliver");
  t.match(
    brief({ comments: [comment("Hello", GHOST)] }, {}, { ...policy, trust: ["*"] }),
    "### ghost\n\nHello",
  );
});
