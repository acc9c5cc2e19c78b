// The two fleets that the simulation compares. Each gives the programs that a process may run.
import { createFleet, isFleetgateError } from "../../mod.ts";
import { READY, REPO } from "../support/world.js";

/** Only a failure that fleetgate foresaw is part of life; anything else is a finding. */
function foreseen(error) {
  if (!isFleetgateError(error) || error.code === "invalid-input") throw error;
}

/** Calls `act` until it succeeds or finds the Claim lost. */
async function insist(process, act) {
  for (;;) {
    try {
      return await act();
    } catch (error) {
      if (isFleetgateError(error, "claim-lost")) return undefined;
      foreseen(error);
      await process.clock.sleep(20_000);
    }
  }
}

export function fleetgateFleet({ settings, work }) {
  const open = (process) =>
    createFleet({
      repo: REPO,
      cwd: "/",
      ...settings,
      ...process.host.options,
      fetch: process.fetch,
      clock: process.clock,
      random: process.random,
    });
  const allMet = ({ criteria }) => ({ met: criteria.map((_, i) => i + 1) });

  return {
    async run(process) {
      const fleet = open(process);
      const options = {
        jobs: process.host.jobs,
        land: true,
        watch: true,
        worktrees: false,
        verify: async ({ ticket }) => allMet(ticket),
      };
      async function agent({ ticket, claim, signal }) {
        if (!(await work(process, ticket.number, signal))) return 1;
        await insist(process, () => fleet.pr.open({ claim, title: ticket.title, wait: true }));
      }
      for (;;)
        await fleet
          .run({ ...options, work: agent })
          .catch(foreseen)
          .then(() => process.clock.sleep(20_000));
    },

    async loop(process) {
      const fleet = open(process);
      for (;;) {
        const { claim, ticket } = await insist(process, () => fleet.next({ wait: true }));
        const stop = claim.keepAlive();
        const succeeded = await work(process, ticket.number, claim.signal);
        if (succeeded) await insist(process, () => claim.grade(allMet(ticket)));
        if (succeeded)
          await insist(process, () => fleet.pr.open({ claim: claim.id, title: ticket.title, wait: true }));
        else await insist(process, () => claim.release({ failed: true }));
        stop();
      }
    },

    send: (process, stroke) => insist(process, () => open(process).write(stroke)),
  };
}

/** What people write by hand: look, decide, act, and on any failure try again. */
export function checkThenActFleet({ settings, work }) {
  async function call(process, method, path, body) {
    for (;;) {
      const init = {
        method,
        headers: { authorization: `token ${process.host.options.token}` },
        body: body && JSON.stringify(body),
      };
      const response = await process
        .fetch(`https://api.github.com/repos/${REPO}${path}`, init)
        .catch(() => undefined);
      if (response && response.status < 500 && ![403, 429].includes(response.status)) return response.json();
      await process.clock.sleep(5000);
    }
  }

  async function loop(process) {
    const get = (path) => call(process, "GET", path);
    for (; ; await process.clock.sleep(20_000)) {
      for (const { number, title, assignees, body } of await get(`/issues?labels=${READY}&direction=asc`)) {
        const blocked = async () =>
          (await get(`/issues/${number}/dependencies/blocked_by`)).some(({ state }) => state === "open");
        if (assignees.length > 0 || !body.includes("- [ ]") || (await blocked())) continue;
        if ((await get("/pulls")).length >= settings.gate.cap) break;
        await call(process, "PATCH", `/issues/${number}`, { labels: ["in-progress"], assignees: ["fleet"] });
        const pull = {
          title,
          head: `work-${process.random.below(1e9)}`,
          base: "main",
          body: `Closes #${number}`,
        };
        if (await work(process, number)) await call(process, "POST", "/pulls", pull);
        else await call(process, "PATCH", `/issues/${number}`, { labels: [READY], assignees: [] });
        break;
      }
    }
  }

  async function send(process, { actions }) {
    for (const { op, issue, title, body } of actions)
      await call(process, "POST", op === "comment" ? `/issues/${issue}/comments` : "/issues", {
        title,
        body,
      });
  }

  return { run: loop, loop, send };
}
