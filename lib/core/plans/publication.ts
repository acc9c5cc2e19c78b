import { walk } from "../graph.ts";
import { refOf, sameName } from "../names.ts";
import type { Action } from "../strokes/op.ts";
import type { LabelNames } from "../tickets/labels.ts";
import { type Origin, withOrigin } from "./markers.ts";
import type { Plan, PlanFile, PlanTicket } from "./plan.ts";
import { filesOf } from "./plan.ts";

/** What GitHub already holds of one file. */
export interface Published {
  readonly number: number;
  readonly open: boolean;
  /** It has had its label, which comes last. From then on it belongs to the people and agents who work on it. */
  readonly complete: boolean;
  readonly hasSpec: boolean;
  /** As `owner/repo#12`. */
  readonly blockers: readonly string[];
}

/** What publishing a plan needs to know. The maps go by path. */
export interface PublishState {
  readonly repo: string;
  readonly labels: LabelNames;
  readonly origins: ReadonlyMap<string, Origin>;
  readonly published: ReadonlyMap<string, Published>;
}

/** One write, with the file that it is for. */
export interface PlanWrite {
  readonly path: string;
  readonly action: Action;
}

/** The unfinished Tickets, each after its blockers. */
export function inOrder({ tickets }: Plan): PlanTicket[] {
  const open = new Map(tickets.filter(({ finished }) => !finished).map((ticket) => [ticket.path, ticket]));
  return walk(new Map([...open].map(([path, { blockers }]) => [path, blockers]))).order.flatMap(
    (path) => open.get(path) ?? [],
  );
}

/** The writes that GitHub still lacks: issues, then links, and only then labels. None of them edits anything. */
export function writesOf(plan: Plan, { repo, labels, origins, published }: PublishState): PlanWrite[] {
  const tickets = inOrder(plan);
  const spec = tickets.length > 0 ? plan.spec : undefined;
  const wanted = new Set(tickets.map(({ path }) => path));
  const names = new Map<string, string>();
  const target = (path: string) => published.get(path)?.number ?? `$${names.get(path)}`;

  function mention({ path, text }: { path: string; text: string }, blockers: readonly string[]): string {
    // A finished blocker gets no link, so its number would trip the Guard.
    if (blockers.includes(path) && !wanted.has(path)) return text;
    const number = published.get(path)?.number;
    return number ? `#${number}` : names.has(path) ? `{{${names.get(path)}}}` : text;
  }

  function create(file: PlanFile & Partial<PlanTicket>): PlanWrite[] {
    const { path, title, blockers = [] } = file;
    if (published.has(path)) return [];
    const origin = origins.get(path) as Origin;
    const body = file.body
      .map((piece) => (typeof piece === "string" ? piece : mention(piece, blockers)))
      .join("");
    const as = `file-${origin.name}-${names.size}`;
    names.set(path, as);
    return [{ path, action: { op: "issue_create", as, title, body: withOrigin(body, origin) } }];
  }

  const unfinished = (path: string) => published.get(path)?.open !== false && !published.get(path)?.complete;

  function link({ path, blockers, issues }: PlanTicket): PlanWrite[] {
    const { open = true, hasSpec = false, blockers: linked = [] } = published.get(path) ?? {};
    // A link that people have removed stays removed, unless one of its two ends is new.
    const files = blockers.filter(
      (blocker) => wanted.has(blocker) && open && (unfinished(path) || unfinished(blocker)),
    );
    const isLinked = (blocker: string | number) =>
      linked.some((ref) =>
        sameName(ref, typeof blocker === "number" ? refOf({ repo, number: blocker }, "") : blocker),
      );
    const missing = [...files.map(target), ...(unfinished(path) ? issues : [])].filter(
      (blocker) => !isLinked(blocker),
    );
    return [
      ...(spec && unfinished(path) && !hasSpec
        ? [{ op: "sub_issue_add" as const, issue: target(spec.path), subIssue: target(path) }]
        : []),
      ...missing.map((blocker) => ({ op: "blocked_by_add" as const, issue: target(path), blocker })),
    ].map((action) => ({ path, action }));
  }

  const label = ({ path, label }: PlanTicket): PlanWrite[] =>
    unfinished(path)
      ? [{ path, action: { op: "labels_add", issue: target(path), labels: [labels[label]] } }]
      : [];

  return [...filesOf({ spec, tickets }).flatMap(create), ...tickets.flatMap(link), ...tickets.flatMap(label)];
}
