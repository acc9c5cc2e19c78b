import type { PublishedFile, PublishReport } from "../../../mod.ts";
import { describeCycle } from "../../core/graph.ts";
import { nameOf } from "../../core/plans/file-names.ts";
import { type Diagram, waitersOf } from "../../core/tickets/diagram.ts";
import { count } from "../../core/words.ts";
import { linkText } from "./explanation.ts";
import { fit, table } from "./table.ts";
import { inert, type Terminal } from "./terminal.ts";
import { span } from "./time.ts";
import { treeText } from "./tree.ts";

/** Each issue with its links, and what the pace would take or what to do next. */
export function publishText(
  { spec, specFile, tickets, finished, writes, durationMs }: PublishReport,
  out: Terminal,
): string[] {
  const { green, yellow, dim } = out.colors;
  const dryRun = durationMs !== undefined;
  const files = [...(specFile ? [specFile] : []), ...tickets];
  const names = new Map(files.map(({ path, number }) => [path, number ? `#${number}` : inert(nameOf(path))]));
  const state = ({ status }: PublishedFile) =>
    status === "created"
      ? green(dryRun ? "create" : status)
      : status === "changed"
        ? yellow(status)
        : dim(status);
  const row = (file: PublishedFile, note: string) => [
    state(file),
    names.get(file.path) ?? "",
    `${inert(file.title)}${note && dim(`  (${note})`)}`,
  ];
  function noteOf({ status, label, blockedBy }: PublishReport["tickets"][number]): string {
    const blockers = blockedBy.map((path) => names.get(path) ?? inert(path)).join(", ");
    // People may have changed the label of an issue that exists.
    return [status === "created" && inert(label), blockers && `blocked by ${blockers}`]
      .filter(Boolean)
      .join("; ");
  }
  const rows = [
    ...(specFile ? [row(specFile, "the Spec")] : []),
    ...tickets.map((ticket) => row(ticket, noteOf(ticket))),
  ];
  const done =
    writes === 0
      ? "Nothing was new."
      : `${count(writes, "write")}. Next: fleetgate run ${spec ? `${spec} ` : ""}-- my-agent`;
  return [
    ...table(rows).map((line) => fit(line, out)),
    ...(finished.length > 0 ? [`Skipped as finished: ${count(finished.length, "Ticket")}.`] : []),
    ...(files.some(({ status }) => status === "changed")
      ? ["A changed file's issue is left as it is; edit it on GitHub."]
      : []),
    dryRun ? `Dry run: ${count(writes, "write")} in ${span(durationMs)}. Nothing was sent.` : done,
  ];
}

/** A tree in which each Ticket stands above those that wait for it. */
export function diagramText({ nodes, criticalPath, cycles }: Diagram, out: Terminal): string[] {
  const { bold, yellow } = out.colors;
  if (nodes.length === 0) return ["There are no Tickets."];
  const byRef = new Map(nodes.map((node) => [node.ref, node]));
  const waiters = waitersOf(nodes);
  const critical = new Set(criticalPath);
  // The tops come first; whatever they do not reach hangs from a cycle.
  const tops = nodes
    .filter(({ blockedBy }) => !blockedBy.some((ref) => byRef.has(ref)))
    .map(({ ref }) => ref);
  const label = (ref: string) => `${critical.has(ref) ? bold("* ") : ""}${linkText(byRef.get(ref), out)}`;
  return [
    ...treeText([...tops, ...byRef.keys()], (ref) => waiters.get(ref) ?? [], label, out),
    ...(criticalPath.length > 0
      ? ["", `${bold("* Critical path:")} ${inert(criticalPath.join(" → "))}`]
      : []),
    ...cycles.map((cycle) => `${yellow("Cycle:")} ${inert(describeCycle(cycle))}`),
  ];
}
