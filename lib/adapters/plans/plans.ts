import { statSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { up } from "empathic/find";
import { isFleetgateError } from "../../core/errors.ts";
import type { Plan } from "../../core/plans/plan.ts";
import { checkFile } from "../../core/plans/single-file.ts";
import { checkTicket, type TicketCheck } from "../../core/tickets/check.ts";
import { type Diagram, diagramOf, nodesOfPlan } from "../../core/tickets/diagram.ts";
import type { Context, DryRun } from "../../shell/context.ts";
import { type PublishReport, publish } from "../../shell/plans/publish.ts";
import { graph } from "../../shell/tickets/graph.ts";
import { readInput } from "../host/input.ts";
import { parseYaml, readPlanFolder } from "./folder.ts";

/** How one file would be read. In a plan, `blockedBy` holds the numbers of files. */
export interface CheckedFile extends TicketCheck {
  readonly path: string;
  /** Its part in a plan, if it was checked as part of one. */
  readonly role?: "spec" | "ticket" | "finished";
}

/** How each file would be read. */
export interface CheckReport {
  readonly files: readonly CheckedFile[];
}

/** The repository, if one is known. Offline it only decides which URLs are references. */
function knownRepo(context: Context): string | undefined {
  try {
    return context.repo();
  } catch (error) {
    if (!isFleetgateError(error, "no-repository")) throw error;
    return undefined;
  }
}

const planIn = (context: Context, dir: string): Promise<Plan> =>
  readPlanFolder(dir, knownRepo(context), context.config.labels);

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

async function checkPath(context: Context, path: string, repo?: string): Promise<CheckedFile[]> {
  if (path === "-") return [{ path, ...checkTicket(await readInput(path), repo) }];
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return filesOf(await planIn(context, path));
  const file = { path, text: await readInput(path) };
  return [{ path, ...checkFile(file, parseYaml, { repo, labels: context.config.labels }) }];
}

/** Checks Ticket files and plan folders, offline. */
export async function checkPaths(context: Context, paths: readonly string[]): Promise<CheckReport> {
  const repo = knownRepo(context);
  const files: CheckedFile[][] = [];
  for (const path of paths) files.push(await checkPath(context, path, repo));
  return { files: files.flat() };
}

/** What a plan is called on every host: its place in its checkout, else its folder's name. */
function planName(dir: string): string {
  const folder = basename(resolve(dir)).toLowerCase() === "issues" ? dirname(resolve(dir)) : resolve(dir);
  const git = up(".git", { cwd: folder });
  return git ? relative(dirname(git), folder).replaceAll("\\", "/") : basename(folder);
}

/** Publishes the plan in `dir`. */
export async function publishFolder(context: Context, dir: string, options?: DryRun): Promise<PublishReport> {
  return publish(context, await planIn(context, dir), planName(dir), options);
}

/** The graph of a Spec, of the plan in a folder, or of the whole repository. */
export async function graphOf(context: Context, source?: number | string): Promise<Diagram> {
  return typeof source === "string"
    ? diagramOf(nodesOfPlan(await planIn(context, source)))
    : graph(context, source);
}
