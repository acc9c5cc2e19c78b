import t from "tap";
import { gateClosed, gateFor, gateOf } from "../../../lib/core/gate/gate.ts";
import { boardOf, entry, lease, pull, REPO, table } from "../examples.js";

const queued = (number, draft = false) => pull({ number, title: "Tax", draft, createdAt: 1000 });
const gate = ({ repos = [REPO], cap = 2, queue = [], slots = [], mode = "enforce", lanes = [] }) =>
  gateOf({ repos, cap, queue, slots, room: cap - queue.length - slots.length }, REPO, mode, lanes);

t.test("with one place left the Gate is open, and needs no fix", async (t) => {
  t.strictSame(gate({ queue: [queued(40)], lanes: ["infra"] }), {
    open: true,
    mode: "enforce",
    full: false,
    queue: 1,
    reserved: 0,
    cap: 2,
    repos: [REPO],
    pullRequests: [
      {
        ref: "#40",
        number: 40,
        title: "Tax",
        url: "pull/40",
        draft: false,
        createdAt: "1970-01-01T00:00:01Z",
      },
    ],
    slots: [],
    lanes: ["infra"],
  });
});

t.test("a full Gate closes only when it is enforced", async (t) => {
  table(t, (mode) => gate({ cap: 0, mode }).open, [
    ["enforce", false],
    ["observe", true],
    ["off", true],
  ]);
});

t.test("the fix names each way to make room for one", async (t) => {
  const set = (cap, key = "gate.cap") => `set "${key}" to ${cap} or more in fleetgate.json.`;
  table(t, (state) => gate(state).fix, [
    [{ queue: [queued(1), queued(2), queued(3)] }, `To open it, merge or close 2 of them, or ${set(4)}`],
    [
      { queue: [queued(1, true), queued(2)] },
      `To open it, merge or close 1 of them (drafts count, and 1 is one), or ${set(3)}`,
    ],
    [
      { queue: [queued(1, true), queued(2, true)] },
      `To open it, merge or close 1 of them (drafts count, and 2 are), or ${set(3)}`,
    ],
    [
      { queue: [queued(1)], slots: ["a", "b"] },
      `To open it, merge or close 1 of them, or release a Claim, or ${set(4)}`,
    ],
    [
      { slots: ["a", "b"], repos: [REPO, "a/b"] },
      `To open it, release a Claim, or ${set(3, "gate.shared.cap")}`,
    ],
  ]);
});

t.test("the refusal names what is in the way, and the Lanes still open", async (t) => {
  const full = gate({
    queue: [queued(40)],
    slots: ["12-abc"],
    repos: [REPO, "a/b"],
    lanes: ["infra", "cleanup"],
  });
  const { code, message, fix, details } = gateClosed(full);
  t.strictSame([code, details], ["gate-closed", { gate: full }]);
  t.equal(
    message,
    "The Gate is closed: 1 open pull request and 1 slot, of a cap of 2 across acme/shop and a/b (#40 and 12-abc)",
  );
  t.equal(fix, `${full.fix} Lanes still open: infra, cleanup.`);
  const shut = gate({ cap: 0 });
  t.equal(gateClosed(shut).message, "The Gate is closed: 0 open pull requests and 0 slots, of a cap of 0");
  t.equal(gateClosed(shut).fix, shut.fix);
});

t.test(
  "a full Gate leaves the internal Lanes, and a long queue closes what its hard gate names",
  async (t) => {
    const gates = { long: { signal: "pr-queue", threshold: 2, closes: ["scout"] } };
    const lanes = { scores: { content: 1 }, internal: ["infra"], gates, signals: {} };
    function seen({ pulls = 1, asker, ...rules }) {
      const queue = {
        pulls: [1, 2].slice(0, pulls).map((n) => ({ ...queued(n), closes: [] })),
        me: "fleet",
        at: 0,
      };
      const settings = { gate: { mode: "enforce", cap: 2, authors: ["@me"], caps: {}, ...rules }, lanes };
      const found = gateFor(boardOf(entry({ lease: lease() })), queue, REPO, settings, asker);
      return [found.open, ...found.lanes];
    }
    table(t, seen, [
      [{}, [false, "infra"]],
      [{ asker: { claim: "12-abc" } }, [true, "content", "scout", "infra"]],
      [{ mode: "observe" }, [true, "content", "scout", "infra"]],
      [{ pulls: 2, cap: 9 }, [true, "content", "infra"]],
    ]);
  },
);
