import type { Board } from "../claims/board.ts";
import { FleetgateError } from "../errors.ts";
import { refOf } from "../names.ts";
import { timeOf } from "../time.ts";
import { count, listOf } from "../words.ts";
import { type Asker, type GateRules, type Occupancy, occupancyOf, type Queue } from "./admission.ts";
import { chooseLane, type LaneRules, QUEUE_SIGNAL } from "./lanes.ts";

/** Whether one more pull request may be opened, and what stands in its way. */
export interface Gate {
  readonly open: boolean;
  readonly mode: GateRules["mode"];
  /** Whether `enforce` refuses, or would. */
  readonly full: boolean;
  readonly queue: number;
  readonly reserved: number;
  readonly cap: number;
  /** The repositories that these figures are for: of this one's cap and a shared one, the fuller. */
  readonly repos: readonly string[];
  /** The queue, oldest first. */
  readonly pullRequests: readonly {
    readonly ref: string;
    readonly number: number;
    readonly title: string;
    readonly url: string;
    readonly draft: boolean;
    readonly createdAt: string;
  }[];
  readonly slots: readonly string[];
  /** The Lanes in which work can go on. */
  readonly lanes: readonly string[];
  /** What would open it, when it is full. */
  readonly fix?: string;
}

/** The settings that the Gate depends on. */
export interface GateSettings {
  readonly gate: GateRules;
  readonly lanes: LaneRules;
}

/** The {@link Gate} of `repo`. Its `lanes` heed the queue, and no other signal. */
export function gateFor(
  board: Board,
  listed: Queue,
  repo: string,
  { gate, lanes }: GateSettings,
  asker?: Asker,
): Gate {
  const occupancy = occupancyOf(board, listed, repo, gate, asker);
  const { available } = chooseLane(lanes, gate.mode, { [QUEUE_SIGNAL]: occupancy.queue.length });
  const needSlots = occupancy.room <= 0 && gate.mode === "enforce";
  return gateOf(
    occupancy,
    repo,
    gate.mode,
    available.filter((lane) => !needSlots || lanes.internal.includes(lane)),
  );
}

/** An {@link Occupancy}, as a {@link Gate} for people and programs to read. */
export function gateOf(
  { repos, cap, queue, slots, room }: Occupancy,
  repo: string,
  mode: GateRules["mode"],
  lanes: readonly string[],
): Gate {
  const full = room <= 0;
  const drafts = queue.filter(({ draft }) => draft).length;
  const key = repos.length > 1 ? "gate.shared.cap" : "gate.cap";
  const ways = [
    queue.length > 0 &&
      `merge or close ${Math.min(1 - room, queue.length)} of them${drafts > 0 ? ` (drafts count, and ${drafts} ${drafts === 1 ? "is one" : "are"})` : ""}`,
    slots.length > 0 && "release a Claim",
    `set "${key}" to ${cap - room + 1} or more in fleetgate.json`,
  ].filter(Boolean);
  return {
    open: !full || mode !== "enforce",
    mode,
    full,
    queue: queue.length,
    reserved: slots.length,
    cap,
    repos,
    pullRequests: queue.map((pull) => {
      const { number, title, url, draft, createdAt } = pull;
      return { ref: refOf(pull, repo), number, title, url, draft, createdAt: timeOf(createdAt) };
    }),
    slots,
    lanes,
    ...(full && { fix: `To open it, ${ways.join(", or ")}.` }),
  };
}

/** `4 open pull requests and 1 slot, of a cap of 5`. */
export function describeGate({ queue, reserved, cap, repos }: Gate): string {
  const across = repos.length > 1 ? ` across ${listOf(repos)}` : "";
  return `${count(queue, "open pull request")} and ${count(reserved, "slot")}, of a cap of ${cap}${across}`;
}

/** The refusal of a closed Gate. */
export function gateClosed(gate: Gate): FleetgateError {
  const inTheWay = listOf([...gate.pullRequests.map(({ ref }) => ref), ...gate.slots]);
  const lanes = gate.lanes.length > 0 ? ` Lanes still open: ${gate.lanes.join(", ")}.` : "";
  return new FleetgateError(
    "gate-closed",
    `The Gate is closed: ${describeGate(gate)}${inTheWay && ` (${inTheWay})`}`,
    `${gate.fix}${lanes}`,
    { gate },
  );
}
