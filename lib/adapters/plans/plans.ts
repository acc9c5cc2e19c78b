import { statSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { isFleetgateError } from "../../core/errors.ts";
import type { Plan } from "../../core/plans/plan.ts";
import { checkFile } from "../../core/plans/single-file.ts";
import { checkTicket, type TicketCheck } from "../../core/tickets/check.ts";
import { type Diagram, diagramOf, nodesOfPlan } from "../../core/tickets/diagram.ts";
import type { DryRun } from "../../shell/context.ts";
import { type PublishReport, publish } from "../../shell/plans/publish.ts";
import { graph } from "../../shell/tickets/graph.ts";
import type { Connection } from "../connect.ts";
import { checkoutAround } from "../host/folders.ts";
import { readInput } from "../host/input.ts";
import { parseYaml, readPlanFolder } from "./folder.ts";

/** How one file would be read. In a plan, `blockedBy` holds the numbers of files. */
export interface CheckedFile extends TicketCheck {
  readonly path: string;
  /** Its part in a plan, if it was checked as part of one. */
  readonly role?: "spec" | "ticket" | "finished";
}

/** The path of a Ticket file or a plan's folder, or an issue's body with the path to report it under. */
export type CheckSource = string | { readonly path: string; readonly text: string };

/** How each file would be read. */
export interface CheckReport {
  readonly files: readonly CheckedFile[];
}

/** The repository, if one is known. Offline it only decides which URLs are references. */
function knownRepo(context: Connection): string | undefined {
  try {
    return context.repo();
  } catch (error) {
    if (!isFleetgateError(error, "no-repository")) throw error;
    return undefined;
  }
}

const planIn = (context: Connection, dir: string): Promise<Plan> =>
  readPlanFolder(dir, knownRepo(context), context.config.labels, context.host.cwd);

function filesOf({ spec, tickets }: Plan): CheckedFile[] {
  const numbers = new Map(tickets.map(({ path, number }) => [path, number]));
  return [
    ...(spec
      ? [{ path: spec.path, role: "spec" as const, criteria: [], blockedBy: [], findings: spec.findings }]
      : []),
    ...tickets.map(({ path, finished, criteria, blockers, findings, notes }) => {
      const blockedBy = blockers.flatMap((blocker) => numbers.get(blocker) ?? []).sort((a, b) => a - b);
      return {
        path,
        role: finished ? ("finished" as const) : ("ticket" as const),
        criteria,
        blockedBy,
        findings,
        ...(notes && { notes }),
      };
    }),
  ];
}

async function checkSource(context: Connection, source: CheckSource, repo?: string): Promise<CheckedFile[]> {
  if (typeof source !== "string") return [{ path: source.path, ...checkTicket(source.text, repo) }];
  const { cwd } = context.host;
  if (statSync(resolve(cwd, source), { throwIfNoEntry: false })?.isDirectory())
    return filesOf(await planIn(context, source));
  const file = { path: source, text: await readInput(cwd, source) };
  return [{ path: source, ...checkFile(file, parseYaml, { repo, labels: context.config.labels }) }];
}

/** Checks Ticket files and plan folders, offline. */
export async function checkPaths(context: Connection, sources: readonly CheckSource[]): Promise<CheckReport> {
  const repo = knownRepo(context);
  const files: CheckedFile[][] = [];
  for (const source of sources) files.push(await checkSource(context, source, repo));
  return { files: files.flat() };
}

/** What a plan is called on every host: its place in its checkout, else its folder's name. */
function planName(dir: string): string {
  const folder = basename(dir).toLowerCase() === "issues" ? dirname(dir) : dir;
  const checkout = checkoutAround(folder);
  return checkout ? relative(checkout, folder).replaceAll("\\", "/") : basename(folder);
}

/** Publishes the plan in `dir`. */
export async function publishFolder(
  context: Connection,
  dir: string,
  options?: DryRun,
): Promise<PublishReport> {
  return publish(context, await planIn(context, dir), planName(resolve(context.host.cwd, dir)), options);
}

/** The graph of a Spec, of the plan in a folder, or of the whole repository. */
export async function graphOf(context: Connection, source?: number | string): Promise<Diagram> {
  return typeof source === "string"
    ? diagramOf(nodesOfPlan(await planIn(context, source)))
    : graph(context, source);
}
