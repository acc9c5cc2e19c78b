import type { LaneReport } from "../../../mod.ts";
import { describeGate, type Gate } from "../../core/gate/gate.ts";
import { countsOf } from "../../core/words.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";

/** What fills the Gate, oldest first, and what would open it. */
export function gateText(gate: Gate, out: Terminal): string[] {
  const { bold, dim, green, red, yellow } = out.colors;
  const state = !gate.open
    ? red("closed")
    : gate.full
      ? yellow(`full, but open (mode ${gate.mode})`)
      : green("open");
  const pulls = gate.pullRequests.map(({ ref, createdAt, draft, title }) => [
    `  ${ref}`,
    dim(createdAt.slice(0, 10)),
    draft ? yellow("draft") : "",
    inert(title),
  ]);
  return [
    `${bold("The Gate is")} ${state}: ${describeGate(gate)}`,
    ...table(pulls).map((row) => fit(row, out)),
    ...gate.slots.map((slot) => `  slot of ${inert(slot)}`),
    ...(gate.open
      ? []
      : [`${gate.fix}`, `Lanes still open: ${gate.lanes.join(", ") || "none"} (next --lane NAME)`]),
  ];
}

/** The chosen Lane, the others, and the signals. */
export function lanesText(
  { lane, available, temporarilyUnavailable, wouldClose, signals, unknown }: LaneReport,
  { colors }: Terminal,
): string[] {
  const signalText = (name: string, value: LaneReport["signals"][string]) => {
    if (value === null) return `unknown: ${inert(unknown[name] ?? "")}`;
    if (typeof value === "number") return String(value);
    const skipped = countsOf(value.skipped);
    const wanted =
      value.priority.length > 0
        ? `none of ${value.tickets} Tickets is labelled ${value.priority.join(" or ")}`
        : "no Ticket can be taken";
    return `${wanted}; skipped: ${skipped.join(", ") || "none"}`;
  };
  return [
    colors.bold(lane ? `Lane: ${lane}` : "No Lane is picked."),
    ...table([
      ["  open", available.join(", ")],
      ...temporarilyUnavailable.map(({ lane, gate }) => ["  closed", `${lane}, by ${gate}`]),
      ...wouldClose.map(({ lane, gate }) => ["  would close", `${lane}, by ${gate}`]),
      ...Object.entries(signals).map(([name, value]) => ["  signal", `${name} = ${signalText(name, value)}`]),
    ]),
  ];
}
