import t from "tap";
import {
  ceilingMs,
  requireDispatchable,
  requireRelayable,
  senderGaveUp,
} from "../../../lib/core/relay/payload.ts";
import { strokePacing } from "../../../lib/core/strokes/pacing.ts";
import { refusal, table } from "../examples.js";

const creates = (n) => strokePacing({ actions: Array(n).fill({ op: "issue_create" }) });

t.test("a sender waits 5 minutes, 7 for five creates and 10 for eleven", async (t) => {
  table(t, (n) => ceilingMs(creates(n)) / 60_000, [
    [4, 5],
    [5, 7],
    [11, 10],
  ]);
});

t.test("a run takes 20 actions and a batch of 11, and names the ways out past that", async (t) => {
  const fix = 'Send it with a direct "write", or run "pace announce N" and send the writes one by one.';
  table(t, ([actions, batch]) => refusal(() => requireRelayable(actions, creates(batch))), [
    [[20, 11], undefined],
    [
      [21, 0],
      ["invalid-input", "The Relay takes at most 20 actions, and this Stroke has 21", fix],
    ],
    [
      [12, 12],
      ["invalid-input", "A batch of 12 writes paces for 5.5 min, over the Relay's budget of 5 min", fix],
    ],
  ]);
});

t.test("a dispatch is under 64,000 bytes, not characters", async (t) => {
  table(t, (tail) => refusal(() => requireDispatchable({ a: "x".repeat(63_990) + tail })), [
    ["e", undefined],
    [
      "é",
      [
        "invalid-input",
        "The Stroke is 64000 bytes, and a dispatch must be under 64000",
        'Split it, or send it with a direct "write".',
      ],
    ],
  ]);
});

t.test("a sender gives up on a run that appears late, or queues for over two hours", async (t) => {
  table(t, ([created, now]) => senderGaveUp({ sentAt: 1000 }, 1000 + created, 1000 + now), [
    [[90_000, 7_200_000], false],
    [[90_001, 90_001], true],
    [[0, 7_200_001], true],
  ]);
});
