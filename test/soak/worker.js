// One worker of the soak. It prints a line as it starts and ends each Ticket.
import { setTimeout } from "node:timers/promises";
import { createFleet } from "../../dist/mod.js";

const fleet = createFleet();
await fleet.run({
  watch: true,
  land: true,
  worktrees: false,
  async work({ ticket, claim, signal }) {
    console.log(`start ${ticket.number} ${Date.now()}`);
    await setTimeout(500 + Math.random() * 2000, undefined, { signal }).finally(() =>
      console.log(`end ${ticket.number} ${Date.now()}`),
    );
    await fleet.pr.open({ claim, title: ticket.title, wait: true });
  },
  verify: async () => ({ met: [1] }),
});
