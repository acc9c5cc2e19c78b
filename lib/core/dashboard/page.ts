import { describeGate, type Gate } from "../gate/gate.ts";
import { inertMarkdown, reportMarkdown } from "../report/markdown.ts";
import type { Report } from "../report/report.ts";
import { minuteOf } from "../report/words.ts";
import { type IssueDraft, standingMarker } from "../standing-issues.ts";
import { MAX_TEXT } from "../strokes/op.ts";
import { type Diagram, mermaidOf } from "../tickets/diagram.ts";
import { MINUTE_MS, minutes, timeOf } from "../time.ts";
import { clip, count, sameText } from "../words.ts";
import { boxLine, stampLine } from "./box.ts";

/** The least time between two edits, by whichever hosts. */
export const EDIT_GAP_MS: number = 10 * MINUTE_MS;

/** The characters for each part. The report has what is left of a body. */
const ROOM = { frame: 2000, queue: 8000, graph: 16_000 };
const REPORT_ROOM = MAX_TEXT.body - ROOM.frame - ROOM.queue - ROOM.graph;
/** More cannot be read on a phone. This many can have no more than the 500 edges that Mermaid draws. */
const MOST_NODES = 32;
/** A word cannot wrap in a table or a graph, so a longer one would push all else out of sight. */
const LONGEST_WORD = 40;

/** A code span, a link to an issue, or a reference that GitHub would make into one. */
const REFERENCE = /`[^`\n]*`|\[([^\]\n]*)\]\((\S+)\)|#(\d+)/g;
const GITHUB = "https://github.com/";
/** A link through this host leaves no "mentioned this" on the issue that it leads to. */
const REDIRECT = "https://redirect.github.com/";

/** All that the dashboard shows. */
export interface Sources {
  /** The dashboard's own address. */
  readonly url: string;
  readonly report: Report;
  /** Absent if the queue cannot be read. */
  readonly gate: Gate | undefined;
  readonly diagram: Diagram;
}

/** The marks of one edit. */
export interface EditMarks {
  readonly stamp: string;
  readonly at: number;
}

const top = (paused: boolean) =>
  `${standingMarker("dashboard")}\n\n${boxLine(paused)}: work in hand finishes, and nothing new is claimed or merged. Untick to resume.`;

/** The dashboard as it is created, before its first edit. */
export const DASHBOARD_DRAFT: IssueDraft = { title: "Fleet dashboard", body: top(false) };

/** `markdown`, with links that cross-reference nothing. Where GitHub has no way to, only those that were links stay so. */
function withQuietLinks(markdown: string, ownUrl: string): string {
  const link = (text: string, url: string) => `[${text}](${url.replace(GITHUB, REDIRECT)})`;
  return markdown.replace(REFERENCE, (found, text, url, number) => {
    if (found.startsWith("`")) return found;
    if (url) return link(text, url);
    return number && ownUrl.startsWith(GITHUB) ? link(found, ownUrl.replace(/\d+$/, number)) : `\`${found}\``;
  });
}

/** The lines of `markdown` that fit into `room`, and the command that has the rest. */
function fitted(markdown: string, room: number, command: string): string {
  if (markdown.length <= room) return markdown;
  return `${markdown.slice(0, markdown.lastIndexOf("\n", room))}\n\nThe rest does not fit here. Run \`${command}\`.`;
}

const withShortWords = (text: string) => text.replace(/\S+/g, (word) => clip(word, LONGEST_WORD));

function reportPart(report: Report): string {
  const tickets = report.tickets.map((ticket) => ({
    ...ticket,
    title: withShortWords(ticket.title),
    why: ticket.why && withShortWords(ticket.why),
  }));
  return reportMarkdown({ ...report, tickets }).trim();
}

function queueMarkdown(gate: Gate | undefined): string {
  if (!gate) return "## Queue\n\nIt cannot be read. Run `fleetgate gate` to see why.";
  const pulls = gate.pullRequests.map(
    ({ ref, url, title, draft }) => `- [${ref}](${url}) ${inertMarkdown(title)}${draft ? " (draft)" : ""}`,
  );
  const state = `The Gate is ${gate.open ? "open" : "**closed**"}: ${describeGate(gate)}.`;
  return `## Queue\n\n${state}\n\n${pulls.join("\n")}`.trim();
}

function graphMarkdown(diagram: Diagram, most = MOST_NODES): string {
  const { nodes, criticalPath } = diagram;
  if (nodes.length === 0) return "## Graph\n\nNo Ticket is ready or in hand.";
  const rank = (ref: string) => Number(!criticalPath.includes(ref));
  const shown =
    nodes.length > most ? nodes.toSorted((a, b) => rank(a.ref) - rank(b.ref)).slice(0, most) : nodes;
  const titled = shown.map((node) => ({ ...node, title: withShortWords(node.title) }));
  // From left to right, Tickets that wait on nothing stack down the page instead of shrinking to fit across it.
  const mermaid = mermaidOf({ ...diagram, nodes: titled }).replace("flowchart TD", "flowchart LR");
  if (mermaid.length > ROOM.graph) return graphMarkdown(diagram, shown.length - 1);
  const left = nodes.length - shown.length;
  const rest = left > 0 ? `\n\nFor ${count(left, "more issue")}, run \`fleetgate graph\`.` : "";
  return `## Graph\n\n\`\`\`mermaid\n${mermaid}\n\`\`\`${rest}`;
}

/** The dashboard's body. */
export function dashboardBody({ url, report, gate, diagram }: Sources, { stamp, at }: EditMarks): string {
  const paused = report.paused !== undefined;
  return [
    top(paused),
    fitted(withQuietLinks(reportPart(report), url), REPORT_ROOM, "fleetgate report"),
    fitted(withQuietLinks(queueMarkdown(gate), url), ROOM.queue, "fleetgate gate"),
    graphMarkdown(diagram),
    "---",
    `As of ${minuteOf(timeOf(at))}. A host at work edits this issue when something has changed, at most every ${minutes(EDIT_GAP_MS)}.`,
    stampLine(stamp, paused),
  ].join("\n\n");
}

/** Whether two bodies differ in nothing but their stamps and the times that move by themselves. */
export function showsTheSame(a: string, b: string): boolean {
  const timeless = (body: string) =>
    body.replace(/^(## Tickets since|As of|<!-- fleetgate:stamp:).*/gm, "$1");
  return sameText(timeless(a), timeless(b));
}
