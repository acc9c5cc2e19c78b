import { serveWorld } from "../support/cli.js";
import { createWorld, times } from "../support/world.js";
import { round, scoped, timed } from "./measure.js";

const config = { gate: { cap: 20 } };

/** What `next` costs beyond `frontier`, with GitHub's measured 0.8 s for each write. */
async function uncontended(situation, prepare) {
  const world = createWorld({ latency: ({ write }) => (write ? 800 : 200) });
  times(8, () => world.ticket());
  await prepare(world);
  const cost = async (call) => {
    world.github.requests.length = 0;
    await world.worker(config)[call]();
    return world.github.requests.length;
  };
  const frontier = await cost("frontier");
  return {
    situation,
    "requests beyond frontier": (await cost("next")) - frontier,
    writes: world.writes().length,
  };
}

console.table([
  await uncontended("the first Claim ever", () => {}),
  await uncontended("beside two Claims, one in review", async ({ worker, repo }) => {
    const { claim } = await worker().next();
    repo.addPullRequest({ body: "Closes #1" });
    await worker().deliver(claim.id);
    await worker().next();
  }),
]);

await scoped(async (t) => {
  const { ticket, host, writes } = await serveWorld(t, { latency: { requestMs: 50, connectionMs: 2 } });
  times(8, () => ticket());
  let ended;
  const ms = await timed(async () => {
    ended = await Promise.all(times(16, () => host({ config })("next")));
  });
  const claims = ended.filter(({ status }) => status === 0).length;
  console.table([
    {
      race: "16 processes, 8 Tickets",
      claims,
      writes: writes().length,
      "lease writes": writes().filter(({ lease }) => lease).length,
      ms: round(ms, 0),
    },
  ]);
});
