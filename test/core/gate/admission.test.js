import t from "tap";
import { EMPTY_BOARD } from "../../../lib/core/claims/board.ts";
import {
  GATE_MODES,
  gatedWith,
  occupancyOf,
  openingLock,
  openPullOf,
  scopesOf,
  totalCap,
} from "../../../lib/core/gate/admission.ts";
import { entry, lease, pull, REPO, table } from "../examples.js";

const rules = { mode: "enforce", cap: 5, authors: ["@me"], caps: {} };
const shared = { repos: ["Acme/Shop", "acme/API"], cap: 5 };
const open = (more) => pull({ createdAt: 0, closes: [], ...more });
const occupancy = ({ pulls = [], at = 0, asker, gate, ...board }) =>
  occupancyOf({ ...EMPTY_BOARD, ...board }, { pulls, me: "fleet", at }, REPO, { ...rules, ...gate }, asker);

t.test("a repository is under its own cap, and under one that it shares", async (t) => {
  t.strictSame(GATE_MODES, ["enforce", "observe", "off"]);
  table(t, (more) => scopesOf(REPO, { ...rules, ...more }), [
    [{}, [{ repos: [REPO], cap: 5 }]],
    [{ caps: { "a/b": 1, "ACME/shop": 0 }, shared }, [{ repos: [REPO], cap: 0 }, shared]],
    [{ shared: { repos: ["a/b"], cap: 1 } }, [{ repos: [REPO], cap: 5 }]],
  ]);
  t.strictSame(gatedWith(REPO, { ...rules, shared }), [REPO, "acme/api"]);
  t.equal(openingLock("Acme/Shop"), "pr-open:acme/shop");
});

t.test("repositories hold the sum of their caps, and those that share one no more than it", async (t) => {
  table(t, (more) => totalCap([REPO, "acme/api", "a/b"], { ...rules, ...more }), [
    [{}, 15],
    [{ caps: { "a/b": 1 }, shared }, 6],
    [{ caps: { [REPO]: 1, "acme/api": 2 }, shared }, 8],
  ]);
});

t.test("a Ticket's pull request is the fleet's, known by number, branch or what it closes", async (t) => {
  const found = ([own, more]) => openPullOf(entry(own), { pulls: [open(more)], me: "fleet" }) !== undefined;
  table(t, found, [
    [[{}, {}], false],
    [[{ pull: 40 }, {}], true],
    [[{ lease: lease() }, { branch: "fleetgate/12" }], true],
    [[{}, { closes: [12] }], true],
    [[{}, { closes: [12], author: "eve" }], false],
    [[{}, { closes: [12], repo: "acme/api" }], false],
    [[{ lease: lease({ login: "bob" }) }, { closes: [12], author: "bob" }], true],
  ]);
});

t.test("the queue is the listed authors' pull requests here, oldest first", async (t) => {
  const pulls = [
    open({ number: 1, createdAt: 9 }),
    open({ number: 2, createdAt: 3 }),
    open({ author: "eve" }),
    open({ repo: "acme/api" }),
  ];
  t.strictSame(occupancy({ pulls }), {
    repos: [REPO],
    cap: 5,
    queue: [pulls[1], pulls[0]],
    slots: [],
    room: 3,
  });
});

t.test("a live Claim keeps a slot until its pull request is in the queue", async (t) => {
  const entries = [entry({ lease: lease() })];
  table(t, (state) => occupancy({ entries, ...state }).slots, [
    [{ at: 9999 }, ["12-abc"]],
    [{ at: 10_000 }, []],
    [{ asker: { claim: "12-abc" } }, []],
    [{ pulls: [open({ closes: [12] })] }, []],
    [{ pulls: [open({ closes: [12] })], gate: { authors: ["bob"] } }, []],
    [
      {
        entries: [
          entry(),
          entry({ lease: lease({ slot: false }) }),
          entry({ repo: "acme/api", lease: lease() }),
        ],
      },
      [],
    ],
  ]);
  t.equal(occupancy({ entries }).room, 4);
});

t.test("a pull request being opened keeps a slot, except against the next opener", async (t) => {
  const lock = { name: "pr-open:acme/shop", slot: true, expiresAt: 10 };
  table(t, (state) => occupancy({ locks: [lock], ...state }).slots, [
    [{ at: 9 }, [lock.name]],
    [{ at: 10 }, []],
    [{ asker: { opener: true } }, []],
    [
      {
        locks: [
          { ...lock, slot: false },
          { ...lock, name: "pr-open:acme/api" },
        ],
      },
      [],
    ],
  ]);
});

t.test("the fuller scope decides, and the repository's own on a tie", async (t) => {
  t.strictSame(occupancy({ gate: { shared } }).repos, [REPO]);
  t.strictSame(occupancy({ gate: { shared }, pulls: [open({ repo: "acme/api" })] }).repos, shared.repos);
});

t.test("the pull request of every Claim on the board is in the queue, whoever opened it", async (t) => {
  const pulls = [
    open({ number: 1, author: "bob", closes: [12] }),
    open({ number: 2, author: "bob" }),
    open({ number: 3, author: "eve" }),
    open({ number: 4, closes: [13] }),
  ];
  table(t, (entries) => occupancy({ pulls, entries }).queue.map(({ number }) => number), [
    [[], [4]],
    [[entry({ lease: lease({ login: "bob", slot: false }) })], [1, 4]],
    // Bob will count all of his own when he uses his slot.
    [[entry({ lease: lease({ login: "bob" }) })], [1, 2, 4]],
    [[entry({ number: 13, pull: 2 })], [2, 4]],
  ]);
  const both = [entry({ number: 13, pull: 2 })];
  t.equal(
    occupancy({ pulls: pulls.toReversed(), entries: both }).queue.length,
    2,
    "even behind one of our own",
  );
});
