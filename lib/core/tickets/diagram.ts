import { waitingChains, walk } from "../graph.ts";
import { stemOf } from "../plans/file-names.ts";
import type { Plan } from "../plans/plan.ts";
import { clip, tally } from "../words.ts";
import type { ChainLink } from "./explanation.ts";

/** Tickets, what blocks them, and the longest way through what is still open. */
export interface Diagram {
  readonly nodes: readonly ChainLink[];
  /** In the order in which they must be done. */
  readonly criticalPath: readonly string[];
  readonly cycles: readonly (readonly string[])[];
}

const isDone = ({ state }: ChainLink) => state === "closed" || state === "not-planned";

/** The {@link Diagram} of `nodes`. */
export function diagramOf(nodes: readonly ChainLink[]): Diagram {
  const graph = new Map(nodes.filter((node) => !isDone(node)).map(({ ref, blockedBy }) => [ref, blockedBy]));
  const chains = waitingChains(graph);
  const waiters = waitersOf(nodes);
  const length = (ref: string) => chains.get(ref) ?? -1;

  const criticalPath: string[] = [];
  let next = [...graph.keys()].reduce<string | undefined>(
    (best, ref) => (best === undefined || length(ref) > length(best) ? ref : best),
    undefined,
  );
  while (next !== undefined) {
    criticalPath.push(next);
    const left = length(next) - 1;
    next = left < 0 ? undefined : waiters.get(next)?.find((ref) => length(ref) === left);
  }
  return { nodes, criticalPath, cycles: walk(graph).cycles };
}

/** For each node, those that it blocks. */
export function waitersOf(nodes: readonly ChainLink[]): Map<string, string[]> {
  const waiters = new Map(nodes.map(({ ref }) => [ref, [] as string[]]));
  for (const { ref, blockedBy } of nodes) for (const blocker of blockedBy) waiters.get(blocker)?.push(ref);
  return waiters;
}

/** A plan's Tickets as nodes, named by their files. */
export function nodesOfPlan({ tickets }: Plan): ChainLink[] {
  const numbers = tally(tickets.map(({ number }) => String(number)));
  const stems = tally(tickets.map(({ path }) => stemOf(path)));
  const shortest = (path: string, number: number) =>
    numbers[number] === 1
      ? stemOf(path).replace(/\D.*/, "")
      : stems[stemOf(path)] === 1
        ? stemOf(path)
        : path;
  const refs = new Map(tickets.map(({ path, number }) => [path, shortest(path, number)]));
  const open = new Set(tickets.filter(({ finished }) => !finished).map(({ path }) => path));

  return tickets.map(({ path, title, finished, findings, label, blockers, issues }) => {
    const blocked = issues.length > 0 || blockers.some((blocker) => open.has(blocker));
    const waiting = blocked ? "blocked" : label === "ready-for-agent" ? "takeable" : "not-ready";
    const state = finished
      ? "closed"
      : findings.some(({ reason }) => reason !== "too-many")
        ? "faulty"
        : waiting;
    return {
      ref: refs.get(path) ?? path,
      title,
      state,
      blockedBy: blockers.flatMap((blocker) => refs.get(blocker) ?? []),
    };
  });
}

/** The diagram as a Mermaid flowchart. In a label, all but letters, digits and spaces are entities, so it stays text. */
export function mermaidOf({ nodes, criticalPath }: Diagram): string {
  const ids = new Map(nodes.map(({ ref }, i) => [ref, `n${i}`]));
  const text = (raw: string) =>
    raw
      .replace(/[\p{Cc}\p{Cf}]/gu, " ")
      .replace(/[^\p{L}\p{M}\p{N} ]/gu, (character) => `#${character.codePointAt(0)};`)
      // Mermaid finds `$$` maths even among entities, unless a word joiner parts them.
      .replaceAll("#36;", "#36;#8288;");
  const before = new Map(criticalPath.map((ref, i) => [ref, criticalPath[i - 1]]));
  const style = (node: ChainLink) =>
    isDone(node) ? ":::done" : node.state === "takeable" ? ":::takeable" : "";
  return [
    "flowchart TD",
    ...nodes.map(
      (node) =>
        `  ${ids.get(node.ref)}["${text(`${node.ref} ${clip(node.title, 80)}`)}<br>${text(`(${node.state})`)}"]${style(node)}`,
    ),
    ...nodes.flatMap(({ ref, blockedBy }) =>
      blockedBy
        .filter((blocker) => ids.has(blocker))
        .map(
          (blocker) => `  ${ids.get(blocker)} ${before.get(ref) === blocker ? "==>" : "-->"} ${ids.get(ref)}`,
        ),
    ),
    "  classDef takeable stroke:#1a7f37,stroke-width:3px",
    "  classDef done stroke-dasharray:4,opacity:0.6",
  ].join("\n");
}
