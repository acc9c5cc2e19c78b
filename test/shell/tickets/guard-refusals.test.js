import t from "tap";
import { RATE_LIMITS } from "../../../lib/sandbox/mod.ts";
import { rejects } from "../../support/match.js";
import { createWorld, times } from "../../support/world.js";

/** Three issues that deserve a warning, whose first `refusals` comments get `fault`. */
function setup(fault, refusals) {
  const { github, repo, ticket, worker } = createWorld();
  times(3, () => ticket({ body: "" }));
  github.inject({ when: ({ content }) => content, times: refusals, fault });
  return {
    guard: () => worker().guard(),
    warnings: () => times(3, (i) => repo.issue(i + 1).comments.length),
  };
}

t.test("a locked issue does not keep the rest from their warnings", async (t) => {
  const message = "Unable to create comment because issue is locked.";
  const { guard, warnings } = setup({ status: 403, body: { message } }, 1);
  const { skipped } = await guard();
  t.strictSame(
    [skipped.map(({ warned }) => warned), warnings()],
    [
      [false, true, true],
      [0, 1, 1],
    ],
  );
});

const secondary =
  "You have exceeded a secondary rate limit and have been temporarily blocked from content creation.";
for (const [name, fault] of Object.entries({
  "temporarily blocked": RATE_LIMITS.restTemporarilyBlocked.reply(),
  "a secondary limit that says blocked": { status: 403, body: { message: secondary } },
  "the code abuse": RATE_LIMITS.restAbuseCode.reply(),
})) {
  t.test(`${name} is waited out, and is a failure if it lasts`, async (t) => {
    const brief = setup(fault, 1);
    await brief.guard();
    t.strictSame(brief.warnings(), [1, 1, 1]);

    const lasting = setup(fault, Number.POSITIVE_INFINITY);
    await rejects(t, lasting.guard(), { exitCode: 10 });
    t.strictSame(lasting.warnings(), [0, 0, 0]);
  });
}
