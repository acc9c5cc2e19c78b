import t from "tap";
import { busiest, createBusyWorld, MINUTE } from "../../support/busy-fleet.js";
import { DEFAULT_RULES, violations } from "../../support/pace-rules.js";
import { HOUR, isPush, isWrite, times } from "../../support/world.js";

t.test("four hosts of three Jobs land 80 Tickets an hour within one pace", async (t) => {
  const world = createBusyWorld({ settings: { gate: { cap: 60 } } });
  const tickets = world.addTickets(21);
  const agentMs = () => (1 + 2 * world.random()) * MINUTE;
  await world.run(Promise.all(times(4, () => world.drain(world.host(), { jobs: 3, agentMs }))));

  const { requests } = world.github;
  const writes = requests.filter(isWrite);
  const merges = tickets.map(({ closedAt }) => closedAt).sort((a, b) => a - b);
  const hourly = ((merges.length - 1) * HOUR) / (merges.at(-1) - merges[0]);
  const pushes = requests.filter(isPush).filter(({ lost }) => !lost).length / tickets.length;
  t.same(violations(writes, { ...DEFAULT_RULES, gap: 0 }), []);
  t.ok(busiest(writes, MINUTE) <= 60);
  t.ok(hourly >= 80, `${hourly} Tickets an hour`);
  t.ok(pushes <= 4, `${pushes} swaps for each`);
});
