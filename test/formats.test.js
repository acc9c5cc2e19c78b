// What each released format looked like on the wire. These files never change: a later release must still open them.
import { readFileSync } from "node:fs";
import t from "tap";
import { systemClock as clock } from "../lib/adapters/system-clock.ts";
import { fingerprints } from "../lib/core/claims/grades.ts";
import { originIn } from "../lib/core/plans/markers.ts";
import { markerIn } from "../lib/core/strokes/marker.ts";
import { BOARD } from "../lib/shell/board/format.ts";
import { LEDGER } from "../lib/shell/pace/ledger.ts";
import { openRecord } from "../lib/shell/records/record.ts";
import { CARRIED } from "../lib/shell/relay/carry.ts";
import { JOURNAL } from "../lib/shell/strokes/journal.ts";
import { createMemoryStore } from "../mod.ts";
import { matches } from "./support/match.js";
import { createWorld } from "./support/world.js";

/** The formats that have each version. */
const VERSIONS = { 1: [BOARD, LEDGER, JOURNAL, CARRIED], 2: [BOARD] };

for (const [version, formats] of Object.entries(VERSIONS)) {
  const records = JSON.parse(
    readFileSync(new URL(`fixtures/formats-v${version}.json`, import.meta.url), "utf8"),
  );
  for (const format of formats) {
    t.test(`version ${version} of the ${format.name} opens whole`, async (t) => {
      const store = createMemoryStore(clock);
      await store.swap("key", undefined, JSON.stringify(records[format.name]));
      t.strictSame(
        (await openRecord({ clock }, store, "key", format).read()).state,
        records[format.name].state,
      );
    });
  }
}

t.test("version 1 of the markers, the digest of actions and the fingerprints still match", async (t) => {
  const marker = "<!-- fleetgate:stroke:v1:r-1:0:3c7ec4cdcd6a -->";
  t.has(markerIn(`Text\n\n${marker}`, "r-1"), { index: 0 });
  t.same(originIn("<!-- fleetgate:plan:v1:aa:bb:cc -->"), { folder: "aa", name: "bb", text: "cc" });
  t.same(fingerprints([{ text: "it works" }]), ["17ermmz"]);

  const { repo, worker, clock } = createWorld();
  repo.addIssue({ author: "fleet", body: marker, createdAt: clock.now() });
  const { results } = await worker().write({
    requestId: "r-1",
    actions: [{ title: "A", op: "issue_create", labels: ["x"] }],
  });
  matches(t, results, [{ status: "already-done", number: 1 }]);
});
