import { describeCycle } from "../../core/graph.ts";
import { minuteOf } from "../../core/report/words.ts";
import type { ChainLink, Explanation } from "../../core/tickets/explanation.ts";
import { listOf } from "../../core/words.ts";
import { reworkNote } from "./rework.ts";
import { inert, type Terminal } from "./terminal.ts";
import { treeText } from "./tree.ts";
import { wrapped } from "./wrap.ts";

/** One issue's verdict, criteria, chain of blockers and notes, a paragraph each. */
export function explanationText(explanation: Explanation, out: Terminal): string[] {
  const { number, title = "", reasons, criteria, nearMisses, chain, movable, cycles, notes } = explanation;
  const { handedOff, failures = [] } = explanation;
  const { bold, green, yellow, dim } = out.colors;
  const rework = reworkNote(explanation.rework);
  const links = new Map(chain.map((link) => [link.ref, link]));
  const titled = (heading: string, lines: string[]) => (lines.length > 0 ? [bold(heading), ...lines] : []);

  const paragraphs = [
    [
      bold(`#${number} ${inert(title)}`.trim()),
      reasons.length === 0 ? green(`Can be taken now${rework ? `, as ${rework}` : ""}.`) : "Cannot be taken:",
      ...reasons.flatMap(({ reason, detail, fix }) => [
        `  ${yellow(reason)}: ${inert(detail)}`,
        dim(`    fix: ${inert(fix)}`),
      ]),
    ],
    titled("Handed off", handedOff === undefined ? [] : wrapped(inert(handedOff), 2, out)),
    titled(
      "What went wrong",
      failures.flatMap(({ at, host, why }) => [
        dim(`  ${minuteOf(at)}${host ? `, on ${inert(host)}` : ""}`),
        ...wrapped(inert(why), 4, out),
      ]),
    ),
    titled(
      "Criteria",
      criteria.map(({ text }, i) => `  ${i + 1}. ${inert(text)}`),
    ),
    titled(
      "Near misses",
      nearMisses.map(({ line, text, fix }) => `  line ${line}: ${inert(text.trim())}  ${dim(fix)}`),
    ),
    chain[0]?.blockedBy.length
      ? [
          bold("Blockers"),
          ...treeText(
            [chain[0].ref],
            (ref) => links.get(ref)?.blockedBy ?? [],
            (ref) => linkText(links.get(ref), out),
            out,
          ),
        ]
      : [],
    [
      ...(movable.length > 0 ? [`What can move now: ${listOf(movable)}`] : []),
      ...cycles.map((cycle) => `${yellow("Cycle:")} ${describeCycle(cycle)}`),
      ...notes.map((note) => `Note: ${inert(note)}`),
    ],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap((lines, i) => (i > 0 ? ["", ...lines] : lines));
}

/** `#12 [takeable] Its title`. */
export function linkText(link: ChainLink | undefined, { colors: { green, yellow, dim } }: Terminal): string {
  if (!link) return "";
  const paint =
    link.state === "takeable" ? green : link.state === "closed" || link.state === "blocked" ? dim : yellow;
  return `${inert(link.ref)} ${paint(`[${link.state}]`)} ${inert(link.title)}`;
}
