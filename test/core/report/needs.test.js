import t from "tap";
import { landingNeed } from "../../../lib/core/report/landing-need.ts";
import { gateNeed, guardNeed, handedOffFor, handOffNeed, specNeed } from "../../../lib/core/report/needs.ts";
import { reportOf } from "../../../lib/core/report/report.ts";
import {
  boardOf,
  claimedSubject,
  claimPolicy,
  entry,
  issue,
  lease,
  link,
  REPO,
  subject,
  table,
} from "../examples.js";
import { boardWith, momentAt, record, seenOf } from "./examples.js";

const onBoard = { handedOff: true, handOff: { reason: "Stuck." } };
const queued = (ref) => ({ ref, number: Number(ref.split("#")[1]), title: `Work ${ref}`, url: `url${ref}` });
const gateWith = (...refs) => ({
  open: false,
  queue: refs.length,
  reserved: 0,
  cap: 1,
  repos: [REPO],
  pullRequests: refs.map(queued),
  fix: "Open it.",
});

t.test("a Hand-off is given back by its label, or by a command where the fleet may only read", async (t) => {
  const command = "fleetgate release --force 12";
  const mend = (how) => `hand-off: Finish it yourself, or mend the cause and ${how}.`;
  const relabel = "replace the label ready-for-human with ready-for-agent";
  function needOf([why, more]) {
    const { kind, fix } = handOffNeed(why, claimPolicy, more && entry(more));
    return `${kind}: ${fix}`;
  }
  table(t, needOf, [
    [["See a?b=1"], mend(relabel)],
    [["Stuck.", {}], mend(relabel)],
    [["Stuck.", onBoard], mend(`run "${command}"`)],
    [["Stuck.", { lease: lease({ fork: "fleet/shop" }) }], mend(`run "${command}"`)],
    [["Which? I cannot tell."], `question: Answer in a comment, then ${relabel}.`],
    [["Which?", onBoard], `question: Answer with: ${command} --reason "…"`],
  ]);
  table(t, (open) => handedOffFor(issue({ open }), boardOf(entry(onBoard)), claimPolicy), [
    [true, "Stuck."],
    [false, undefined],
  ]);
});

t.test("a fork's pull request waits for the maintainers", async (t) => {
  t.strictSame(landingNeed(seenOf({ own: { fork: "fleet/shop" } }), momentAt()), {
    kind: "review",
    why: "pull request #40 waits for a review",
    fix: "Wait for the maintainers of acme/shop, or ask them on #40.",
  });
});

t.test("every reason that no wait ends is a need, and so is a Spec with nothing left open", async (t) => {
  const kindOf = (reason) => guardNeed({ reason, detail: "in a cycle" })?.kind;
  const lasting = ["conflicting-labels", "spec", "too-complex", "body-only-blockers", "untrusted-edit"];
  table(t, kindOf, [...lasting.map((reason) => [reason, "guard"]), ["claimed", undefined]]);
  t.strictSame(specNeed(link(1), [link(2, { open: false })]), {
    kind: "spec",
    why: "nothing is left open of its 1 Ticket",
    fix: "Check the whole, then: gh issue close 1",
  });
});

t.test(
  "a closed Gate names a pull request that the fleet will not clear, a handed-off one first",
  async (t) => {
    const needOf = (refs, { entries = [], handedOff = [], forReview = [] }) =>
      gateNeed(gateWith(...refs), { handedOff, forReview }, boardOf(...entries), REPO);
    const closed = "the Gate is closed: 3 open pull requests and 0 slots, of a cap of 1";
    const need = (repo, ref, more) => {
      const { number, title, url } = queued(ref);
      return { repo, number, title, url, kind: "gate", ...more };
    };
    t.strictSame(
      needOf(["#40", "#41", "#42"], { handedOff: [42, 41] }),
      need(REPO, "#41", {
        why: `${closed}. A handed-off Ticket's pull request keeps its place: #41 and #42`,
        fix: "Merge or close #41 and #42, or give their Tickets back to the fleet.",
      }),
    );
    const entries = [entry(), entry({ repo: "acme/docs", pull: 40 })];
    t.strictSame(
      needOf(["acme/docs#40", "acme/docs#41", "#40"], { entries, forReview: [40] }),
      need("acme/docs", "acme/docs#41", { why: closed, fix: "Open it." }),
    );
  },
);

function needsIn({ board = boardOf(), seen = [], skipped = [], specs = [], gate }) {
  return reportOf({ ...momentAt(5000, board), since: 0, seen, skipped, specs, gate }).needsYou;
}

t.test("needs go by urgency and then by number, and an issue has one", async (t) => {
  const skip = (number, reason = "no-criteria") => ({ skip: { reason }, issue: issue({ number }) });
  const needs = needsIn({
    board: boardWith(record({ outcome: "handed-off", why: "Stuck." })),
    seen: [
      { entry: entry(), observed: { subject: subject({ labels: ["ready-for-human"] }) } },
      { entry: entry({ number: 13 }), observed: {} },
    ],
    skipped: [skip(20), skip(12), skip(3), skip(4, "claimed")],
    specs: [{ issue: issue({ number: 1 }), tickets: [link(2, { open: false })] }],
    gate: gateWith("#40"),
  });
  t.strictSame(
    needs.map(({ kind, number }) => `${kind} ${number}`),
    ["hand-off 12", "guard 3", "guard 20", "gate 40", "spec 1"],
  );
});

t.test("the Gate is a need only while a pull request in its way waits for a person", async (t) => {
  const fixesOf = (seen) =>
    needsIn({ board: boardOf(seen.entry), seen: [seen], gate: gateWith("#40") }).map(({ kind, fix }) =>
      kind === "gate" ? fix : kind,
    );
  const giveBack = "Merge or close #40, or give its Ticket back to the fleet.";
  const left = (more) => ({ entry: entry({ pull: 40, ...more }), observed: { subject: subject() } });
  table(t, fixesOf, [
    [seenOf(), []],
    [seenOf({ merge: { needsApproval: true } }), ["review", "Open it."]],
    [left(onBoard), ["hand-off", giveBack]],
    [left({ handedOff: true }), [giveBack]],
    [{ entry: seenOf().entry, observed: { subject: claimedSubject() } }, []],
    [seenOf({ own: { phase: "handing-off", reason: "Stuck." } }), ["hand-off"]],
    [seenOf({ own: { phase: "releasing", reason: "Red." } }), []],
  ]);
});

t.test("a Hand-off in the history is no need once a person has given the Ticket back", async (t) => {
  const board = boardWith(record({ outcome: "handed-off", why: "Stuck." }));
  t.strictSame(needsIn({ board, seen: [{ entry: entry(), observed: { subject: subject() } }] }), []);
});
