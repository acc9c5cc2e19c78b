import { createFleet, type Fleet } from "../adapters/fleet.ts";
import { createMemoryStore } from "../adapters/stores/memory.ts";
import type { Report } from "../core/report/report.ts";
import type { RunReport } from "../core/run/summary.ts";
import type { Frontier } from "../core/tickets/frontier.ts";
import { MINUTE_MS } from "../core/time.ts";
import type { FleetEvent } from "../shell/events.ts";
import type { Clock } from "../shell/ports/clock.ts";
import { REFUNDS_STROKE, seedShop } from "./demo-project.ts";
import { playTroubles } from "./demo-troubles.ts";
import { createManualClock } from "./manual-clock.ts";
import { createSandbox } from "./sandbox.ts";

const REPO = "acme/shop";
const USD_PER_MINUTE = 0.07;

/** Hears the demo as it unfolds. `at` counts milliseconds from its start. */
export interface Audience {
  scene(caption: string, command?: string): void;
  event(at: number, host: string, event: FleetEvent, now: number): void;
  /** What CI or a person does. */
  aside(at: number, who: string, what: string): void;
  frontier(frontier: Frontier): void;
}

/** Plays a night's work: scripted agents, the real fleetgate, a stand-in GitHub, and a clock that skips the waits. */
export async function playDemo(
  audience: Audience,
): Promise<{ frontier: Frontier; run: RunReport; report: Report }> {
  const clock = createManualClock();
  const start = clock.now();
  const github = createSandbox({ clock });
  const shop = github.addRepo(REPO);
  const store = createMemoryStore(clock);
  seedShop(shop);

  const host = (name: string, own: Clock = clock): Fleet =>
    createFleet({
      ...{
        repo: REPO,
        token: github.token,
        fetch: github.fetch,
        clock: own,
        store,
        env: { FLEETGATE_HOST: name },
        cwd: "/",
      },
      gate: { cap: 2 },
      claims: { coolDown: "1m" },
      onEvent: (event) => audience.event(clock.now() - start, name, event, clock.now()),
    });

  async function plan(): Promise<Frontier> {
    audience.scene(
      "A planner files a feature. Five issues at once are a batch, so they are paced.",
      "write refunds.json",
    );
    const planner = host("planner");
    await planner.write(REFUNDS_STROKE);
    await clock.sleep(MINUTE_MS);
    audience.scene("One issue trips a Guard, and three wait for their blockers.", "frontier");
    const frontier = await planner.frontier();
    audience.frontier(frontier);
    return frontier;
  }

  /** A host whose power fails as its agent starts: none of its waits ever ends. */
  function crash(): Promise<void> {
    audience.scene("A laptop takes the first Ticket, and crashes.", "run -- my-agent");
    let dead = false;
    const sleep: Clock["sleep"] = (ms, signal) =>
      clock.sleep(ms, signal).then(() => (dead ? new Promise(() => {}) : undefined));
    return new Promise((crashed) => {
      const work = () => {
        dead = true;
        crashed();
        return new Promise(() => {});
      };
      host("laptop", { now: clock.now, sleep }).run({ work, worktrees: false });
    });
  }

  function drain(): Promise<RunReport> {
    audience.scene(
      "A server drains the rest, under a cap of 2 pull requests.",
      "run -j 3 --verify ./verify --land -- my-agent",
    );
    const server = host("server");
    const troubles = playTroubles(shop, clock, (who, what) => audience.aside(clock.now() - start, who, what));
    return server.run({
      jobs: 3,
      land: true,
      worktrees: false,
      async work({ ticket, claim, branch, signal, reportUsage }) {
        const minutes = 6 + 2 * ticket.number;
        await clock.sleep(minutes * MINUTE_MS, signal);
        reportUsage({ costUsd: minutes * USD_PER_MINUTE });
        troubles.push(ticket, branch);
        await server.pr.open({ claim, title: ticket.title });
      },
      async verify({ ticket, attempt }) {
        const all = ticket.criteria.map((_, i) => i + 1);
        return ticket.title.startsWith("POST") && attempt === 1 ? { met: [1], unmet: [2] } : { met: all };
      },
    });
  }

  const frontier = await clock.run(plan());
  await clock.run(crash());
  const run = await clock.run(drain());
  return { frontier, run, report: await clock.run(host("desk").report()) };
}
