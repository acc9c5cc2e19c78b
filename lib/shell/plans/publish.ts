import { INTENT_MS } from "../../core/claims/lifecycle.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { nameOf } from "../../core/plans/file-names.ts";
import { ORIGIN_LENGTH, type Origin } from "../../core/plans/markers.ts";
import type { Plan, PlanFile } from "../../core/plans/plan.ts";
import { filesOf } from "../../core/plans/plan.ts";
import { inOrder, writesOf } from "../../core/plans/publication.ts";
import { MAX_ACTIONS } from "../../core/strokes/marker.ts";
import { count } from "../../core/words.ts";
import { withLock } from "../board/lock.ts";
import type { Context, DryRun } from "../context.ts";
import { once } from "../once.ts";
import { write } from "../strokes/write.ts";
import { createFinder, type Found } from "./published.ts";

/** GitHub's clock has whole seconds. */
const SHORTEST_LOCK_MS = 3000;

/** What became of one file. */
export interface PublishedFile {
  readonly path: string;
  readonly title: string;
  /** Null for what a dry run would create. */
  readonly number: number | null;
  readonly url: string | null;
  /** `changed` is a file that differs from when it was published; its issue is left as it is. */
  readonly status: "created" | "exists" | "changed";
}

/** What `publish` did, or would do. */
export interface PublishReport {
  /** The Spec's number. */
  readonly spec: number | null;
  readonly specFile: PublishedFile | null;
  /** Blockers first, with the label that the plan gives each, and the paths or issues that block it. */
  readonly tickets: readonly (PublishedFile & {
    readonly label: string;
    readonly blockedBy: readonly string[];
  })[];
  /** The paths of the Tickets that are skipped as finished. */
  readonly finished: readonly string[];
  readonly writes: number;
  /** In a dry run, how long the pace would take; over the first 1,000 writes if there are more. */
  readonly durationMs?: number;
}

/** Throws unless the whole plan is sound. */
function requireSound(plan: Plan): void {
  const findings = filesOf(plan).flatMap(({ path, findings }) =>
    findings.map((finding) => ({ path, ...finding })),
  );
  const [first] = findings;
  if (!first) return;
  const more =
    findings.length > 1 ? ` "fleetgate check" lists ${count(findings.length - 1, "more fault")}.` : "";
  throw new FleetgateError(
    "invalid-input",
    `${first.path}:${first.line}: ${first.reason}: ${first.detail}`,
    first.fix + more,
    { findings },
  );
}

/** Throws unless each real issue that the plan names as a blocker can be linked. */
async function requireIssues(context: Context, plan: Plan): Promise<void> {
  const { platform } = context;
  for (const { path, issues } of inOrder(plan)) {
    for (const ref of issues) {
      const [repo = "", number] = ref.split("#");
      const [{ kind } = { kind: "nothing" }] = await platform.referents(context, repo, [Number(number)]);
      if (kind === "issue") continue;
      const what = kind === "nothing" ? "does not exist" : "is a pull request, which cannot be linked";
      throw new FleetgateError(
        "invalid-input",
        `${path}: its blocker ${ref} ${what}`,
        "Name an issue, or remove it.",
      );
    }
  }
}

/**
 * Publishes what GitHub lacks of a plan.
 *
 * @param folder What the plan is called on every host.
 */
export async function publish(
  context: Context,
  plan: Plan,
  folder: string,
  { dryRun }: DryRun = {},
): Promise<PublishReport> {
  requireSound(plan);
  const repo = context.repo();
  const hash = (text: string) => context.digest(text).slice(0, ORIGIN_LENGTH);
  const hashOfText = (title: string, body: PlanFile["body"]) =>
    hash(JSON.stringify([title, body.map((piece) => (typeof piece === "string" ? piece : piece.text))]));
  const originOf = (file: PlanFile): Origin => ({
    folder: hash(folder),
    name: hash(file === plan.spec ? "the Spec" : nameOf(file.path).toLowerCase()),
    text: hashOfText(file.title, file.body),
  });
  const origins = new Map(filesOf(plan).map((file) => [file.path, originOf(file)]));
  const sameTexts = new Map(
    filesOf(plan).map(({ title, body, unlinkedBody }) => [
      hashOfText(title, unlinkedBody),
      hashOfText(title, body),
    ]),
  );
  const find = createFinder(context, origins, sameTexts, plan.spec && origins.get(plan.spec.path));
  const missing = (published: Map<string, Found>) =>
    writesOf(plan, { repo, labels: context.config.labels, origins, published });
  const strokeOf = (writes: ReturnType<typeof missing>) => ({
    actions: writes.slice(0, MAX_ACTIONS).map(({ action }) => action),
  });

  await requireIssues(context, plan);
  let published = await find();
  const before = new Set(published.keys());
  let writes = missing(published);
  let sent = 0;
  let durationMs: number | undefined;

  async function send(confirm: () => Promise<void>): Promise<void> {
    // Another publisher may have been at work while this one waited.
    published = await find();
    for (
      writes = missing(published);
      writes.length > 0;
      writes = writes.length > MAX_ACTIONS ? missing(published) : []
    ) {
      const stroke = strokeOf(writes);
      await write(context, stroke, { check: confirm });
      sent += stroke.actions.length;
      published = await find();
    }
  }

  if (dryRun) {
    durationMs =
      writes.length > 0 ? (await write(context, strokeOf(writes), { dryRun })).timetable?.at(-1)?.waitMs : 0;
  } else if (writes.length > 0) {
    const ttl = Math.min(Math.max(3 * context.config.pace.batchGap, SHORTEST_LOCK_MS), INTENT_MS);
    const whileWaiting = once(async () =>
      context.emit({
        type: "notice",
        message: "waiting for another publisher of this plan, or for its lease to lapse",
      }),
    );
    await withLock(
      context,
      { name: `publish:${repo.toLowerCase()}:${hash(folder)}`, ttl, whileWaiting },
      ({ confirm }) => send(confirm),
    ).catch((error) => {
      if (!isFleetgateError(error)) throw error;
      throw new FleetgateError(
        error.code,
        error.message,
        `${error.fix} Publishing again finishes what is missing.`,
        error.details,
        { cause: error },
      );
    });
  }

  const fileOf = ({ path, title }: PlanFile): PublishedFile => {
    const { number = null, url = null, origin } = published.get(path) ?? {};
    const kept = origin?.text === origins.get(path)?.text ? "exists" : "changed";
    return { path, title, number, url, status: before.has(path) ? kept : "created" };
  };
  const tickets = inOrder(plan);
  const open = new Set(tickets.map(({ path }) => path));
  const specFile = plan.spec && (tickets.length > 0 || before.has(plan.spec.path)) ? fileOf(plan.spec) : null;
  return {
    spec: specFile?.number ?? null,
    specFile,
    tickets: tickets.map((ticket) => ({
      ...fileOf(ticket),
      label: context.config.labels[ticket.label],
      blockedBy: [...ticket.blockers.filter((path) => open.has(path)), ...ticket.issues],
    })),
    finished: plan.tickets.filter(({ finished }) => finished).map(({ path }) => path),
    writes: dryRun ? writes.length : sent,
    durationMs,
  };
}
