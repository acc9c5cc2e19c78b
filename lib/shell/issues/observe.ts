import { claimsPull, labelsOf, lacksItsLabel } from "../../core/claims/agreement.ts";
import {
  type Board,
  type Entry,
  entryOf,
  isDelivered,
  isLeased,
  type Leased,
} from "../../core/claims/board.ts";
import { type Branch, branchFor } from "../../core/claims/branch.ts";
import { renewalTime } from "../../core/claims/holdings.ts";
import type { Observed } from "../../core/claims/situation.ts";
import { withStanding } from "../../core/claims/standing.ts";
import { sameName } from "../../core/names.ts";
import type { Issue, PullRequest } from "../../core/tickets/issue.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import { wholeSeconds } from "../../core/time.ts";
import type { Context } from "../context.ts";
import type { IssueState } from "../ports/platform.ts";
import type { AsOf } from "../records/record.ts";
import { readMergeability } from "./mergeability.ts";
import type { Reworks } from "./reworks.ts";
import { readSubjects, ticketPolicy } from "./subjects.ts";

/** How much to read beside each issue. */
export interface Depth {
  /** Whether an entry's branch is of no interest while its issue is open, which can save a request. */
  readonly quick?: (entry: Entry) => boolean;
  /** Read whether delivered pull requests can be merged. */
  readonly landing?: boolean;
  /** Read an open pull request's head from its branch, for a delivery that may follow a push closely. */
  readonly head?: boolean;
  /** Find the branch for a new Claim; `thoroughly`, among pull requests that do not name the Ticket too. */
  readonly branch?: "quickly" | "thoroughly";
  /** The last look at a landing, by number. While its issue stands still and its pull request is open, only mergeability is read again. */
  readonly previous?: ReadonlyMap<number, Observed>;
}

/** Reads what GitHub shows of some entries of the call's repository, in a few requests for a few dozen. */
export async function observe(
  context: Context,
  entries: readonly Entry[],
  depth: Depth = {},
): Promise<Observed[]> {
  const updated = await Promise.all(
    entries.map((entry) => updateLanding(context, entry, depth.previous?.get(entry.number))),
  );
  const rest = entries.filter((_, i) => !updated[i]);
  const whole = await observeWhole(context, rest, depth);
  return updated.map((observed) => observed ?? (whole.shift() as Observed));
}

/** `previous` with its mergeability read again; or nothing, if more than that may have changed. */
async function updateLanding(
  context: Context,
  { repo, number, lease }: Entry,
  previous?: Observed,
): Promise<Observed | undefined> {
  const { platform } = context;
  const { subject, pull } = previous ?? {};
  if (!subject || pull?.state !== "open" || !lease || !isDelivered(lease)) return undefined;
  const state = await platform.issueState(context, repo, number);
  if (!state || !isSameState(state, subject.issue)) return undefined;
  const [mergeability] = await readMergeability(context, repo, [pull.number]);
  return mergeability?.state === "open"
    ? { subject, pull: { ...pull, sha: mergeability.sha }, mergeability }
    : undefined;
}

function isSameState(a: IssueState, b: IssueState): boolean {
  const textOf = ({ open, labels, assignees }: IssueState) =>
    JSON.stringify([open, labels.toSorted(), assignees.toSorted()]);
  return textOf(a) === textOf(b);
}

async function observeWhole(context: Context, entries: readonly Entry[], depth: Depth): Promise<Observed[]> {
  const { platform } = context;
  const repo = context.repo();
  // In this order: a merge between the two reads then shows as a merge, and not as a close by hand.
  const subjects = await readSubjects(
    context,
    entries.map(({ number }) => number),
  );
  const closing = (entry: Entry) => subjects.get(entry.number)?.issue.pullRequests ?? [];
  const unclear = entries.filter(isLeased).filter((entry) => {
    const found = (claimsPull(entry, closing(entry))?.state ?? "closed") !== "closed";
    return (
      !found && !(depth.quick?.(entry) && entry.pull === undefined && subjects.get(entry.number)?.issue.open)
    );
  });
  const fromBranches = await platform.pullsFrom(
    context,
    repo,
    unclear.map(({ lease }) => lease.branch),
  );
  const pulls = entries.map((entry) =>
    claimsPull(entry, [
      ...fromBranches.filter(({ branch }) => branch === entry.lease?.branch),
      ...closing(entry),
    ]),
  );

  // A queued pull request may have to be taken out, and a new Claim answers the feedback on the one that it continues.
  const isWanted = ({ lease }: Entry) =>
    lease && ((depth.landing && isDelivered(lease)) || lease.checked?.sent === "enqueue" || depth.branch);
  const landable = entries.flatMap((entry, i) =>
    isWanted(entry) && pulls[i]?.state === "open" ? [pulls[i].number] : [],
  );
  const mergeabilities = await readMergeability(context, repo, landable);

  return Promise.all(
    entries.map(async (entry, i): Promise<Observed> => {
      const found = subjects.get(entry.number);
      const subject = found && (await noteDeletedLabel(context, found, entry));
      const listed = await unlessMergedElsewhere(context, entry, pulls[i]);
      const reread =
        depth.head && listed?.state === "open" ? await platform.pulls(context, repo, [listed.number]) : [];
      const pull = reread[0] ?? listed;
      const observed = { subject, pull, mergeability: pull && mergeabilities[landable.indexOf(pull.number)] };
      if (!subject || !isLeased(entry) || entry.lease.phase !== "claiming") return observed;
      if (!depth.branch && renewalTime(entry.lease) > platform.now()) return observed;
      return depth.branch
        ? {
            ...observed,
            branch: await findBranch(context, entry, subject.issue, depth.branch === "thoroughly"),
          }
        : { ...observed, reached: await claimReached(context, entry, subject.issue) };
    }),
  );
}

/** `subjects` as the rules should see them, given what the board says of each. */
export async function withBoard(
  context: Context,
  subjects: readonly Subject[],
  { state, now }: AsOf<Board>,
  reworks?: Reworks,
): Promise<Subject[]> {
  const policy = await ticketPolicy(context);
  const seen = [];
  for (const subject of subjects) {
    const entry = entryOf(state, policy.repo, subject.issue.number);
    const ours = entry && sameName(subject.issue.repo, policy.repo);
    seen.push(
      ours
        ? withStanding(
            await noteDeletedLabel(context, subject, entry),
            entry,
            policy,
            now,
            reworks?.get(entry.number),
          )
        : subject,
    );
  }
  return seen;
}

/** Work that was merged into another branch has not reached the base, so its Ticket is not done. */
async function unlessMergedElsewhere(
  context: Context,
  { repo, lease }: Entry,
  pull: PullRequest | undefined,
): Promise<PullRequest | undefined> {
  if (pull?.state !== "merged") return pull;
  const baseIs = async (fresh: boolean) =>
    pull.base ===
    (lease?.base ?? (await context.platform.repository(context, repo, { fresh })).defaultBranch);
  return (await baseIs(false)) || (await baseIs(true))
    ? pull
    : { ...pull, state: "closed", mergedInto: pull.base };
}

/** Deleting `in-progress` takes it off every issue, which must not pass for a person taking each Ticket away. */
async function noteDeletedLabel(context: Context, subject: Subject, { lease }: Entry): Promise<Subject> {
  const labels = labelsOf(lease, context.config.labels);
  if (!lease || lease.fork || !lacksItsLabel(subject.issue, labels)) return subject;
  const repository = await context.platform.repository(context, context.repo(), { fresh: true });
  const id = repository.labels.get(labels["in-progress"].toLowerCase());
  const deleted = id === undefined || id !== (lease.labelId ?? id);
  return deleted ? { ...subject, issue: { ...subject.issue, labelDeleted: true } } : subject;
}

/** Whether a Claim that was cut short reached its issue. A person may have removed the label since, so its history is asked. */
async function claimReached(context: Context, { lease }: Leased, issue: Issue): Promise<boolean> {
  if (!issue.assignees.includes(lease.login)) return false;
  const inProgress = labelsOf(lease, context.config.labels)["in-progress"];
  const [history] = await context.platform.histories(context, [issue.id]);
  return Boolean(
    history?.labellings.some(
      ({ at, label }) => at >= wholeSeconds(lease.since) && sameName(label, inProgress),
    ),
  );
}

async function findBranch(
  context: Context,
  entry: Leased,
  issue: Issue,
  thoroughly: boolean,
): Promise<Branch> {
  const { platform } = context;
  const { repo, pull } = entry;
  const { defaultBranch } = await platform.repository(context, repo);
  const pulls = [...issue.pullRequests];
  if (pull !== undefined && !pulls.some(({ number }) => number === pull))
    pulls.push(...(await platform.pulls(context, repo, [pull])));

  const asked = new Set<string>();
  for (;;) {
    const found = branchFor(entry, { pulls, reopened: issue.reopened, defaultBranch });
    if (!thoroughly || found.pull !== undefined || asked.has(found.branch)) return found;
    asked.add(found.branch);
    pulls.push(...(await platform.pullsFrom(context, repo, [found.branch])));
  }
}
