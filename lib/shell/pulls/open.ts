import { headFor } from "../../core/claims/fork.ts";
import { branchOf, numberOfClaim } from "../../core/claims/ids.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { OpenPull } from "../../core/gate/admission.ts";
import { withClosingLine } from "../../core/gate/closing.ts";
import { ownerOf, sameName } from "../../core/names.ts";
import type { PullRequest } from "../../core/tickets/issue.ts";
import { HOUR_MS } from "../../core/time.ts";
import { asHolder, QUICK } from "../claims/commands.ts";
import type { View } from "../claims/converge.ts";
import type { Context } from "../context.ts";
import { type GateOptions, type Opening, throughGate } from "../gate/passage.ts";
import { prepare, write } from "../strokes/write.ts";

/** A pull request to open. */
export interface OpenOptions extends GateOptions {
  /** A branch, or `owner:branch` of a fork. Default: the Claim's branch, or the one that its agent made in a Run's worktree. */
  readonly head?: string;
  readonly title: string;
  /** Default: the Claim's base, else the default branch. */
  readonly base?: string;
  readonly body?: string;
  readonly draft?: boolean;
}

/** A pull request that is open. A dry run of a new one has no number. */
export interface Opened {
  readonly number: number | null;
  readonly url: string | null;
  /** False if it was open already. */
  readonly created: boolean;
}

/** The view of the Claim that a pull request is for, if there is one. */
export async function viewOf(context: Context, { claim, dryRun }: GateOptions): Promise<View | undefined> {
  if (claim === undefined) return undefined;
  const seen = await asHolder(context, claim, { type: "hold" }, { depth: QUICK });
  // A slot is good for one pull request, so one that is open already takes it now.
  const slotIsUsed = seen.entry.lease?.slot && seen.observed.pull?.state === "open";
  return slotIsUsed ? asHolder(context, claim, { type: "deliver" }, { seen, dryRun, quiet: true }) : seen;
}

/** Under a Run, the agent of a Claim with no slot has nowhere to go but to wait for room. */
export function passGate(
  context: Context,
  view: View | undefined,
  options: GateOptions,
  opening: Opening,
): ReturnType<typeof throughGate> {
  const lease = view?.entry.lease;
  return throughGate(context, { ...options, wait: options.wait || (lease?.managed && !lease.slot) }, opening);
}

/** Tells the Claim of its pull request. If that fails, the next look at the Ticket finds the pull request anyway. */
export async function deliverTo(
  context: Context,
  view: View | undefined,
  pull: PullRequest | undefined,
): Promise<void> {
  const lease = view?.entry.lease;
  if (!view || !lease || !pull) return;
  // A Run finds it by its branch and notes it with its next move. Until then the slot keeps its place.
  if (lease.managed && (view.entry.pull === pull.number || (lease.slot && lease.branch === pull.branch)))
    return;
  const steady = { ...context, signal: undefined };
  try {
    // Outside a Run this is the delivery, which names the one commit that may be merged.
    const named = lease.managed ? [] : await context.platform.pulls(steady, pull.repo, [pull.number]);
    const seen = { ...view, observed: { ...view.observed, pull: named[0] ?? pull } };
    await asHolder(steady, lease.id, { type: "deliver" }, { seen, quiet: true });
  } catch (error) {
    if (!isFleetgateError(error)) throw error;
  }
}

/** A head is a branch, or `owner:branch` of a fork. */
export const branchIn = (head: string): string => head.replace(/^.*:/, "");

/** The pull request that this fleet has just opened from `head`. */
export async function justOpened(
  context: Context,
  { number, url }: Pick<PullRequest, "number" | "url">,
  head: string,
): Promise<PullRequest> {
  const author = await context.platform.viewer(context);
  return { repo: context.repo(), number, url, branch: branchIn(head), author, insider: true, state: "open" };
}

/** The open pull requests that this fleet has made since GitHub's time `since`, listed or not. */
export async function openedSince(context: Context, since: number): Promise<OpenPull[]> {
  const { platform } = context;
  const posted = await platform.postedSince(context, context.repo(), since);
  const me = await platform.viewer(context);
  const numbers = posted.flatMap(({ item, author }) => (item && author.login === me ? [item.number] : []));
  return platform.pulls(context, context.repo(), numbers);
}

/** Opens a pull request if the Gate has room. Asked again, it returns the same one. */
export async function openPull(context: Context, options: OpenOptions): Promise<Opened> {
  const { title, draft, claim } = options;
  if (options.head === undefined && claim === undefined) {
    throw new FleetgateError(
      "invalid-input",
      'The pull request\'s "head" is missing',
      "Name the Claim that it is for, or the branch that was pushed.",
    );
  }
  const ticket = claim === undefined ? undefined : numberOfClaim(claim);
  const body = ticket ? withClosingLine(options.body ?? "", ticket) : options.body;
  const strokeFor = (head: string | undefined, base = options.base, more = {}) => ({
    actions: [{ op: "pr_create" as const, title, head: head as string, base, body, draft, ...more }],
  });
  // Bad input is refused before anything is read.
  prepare(context, strokeFor(options.head ?? (ticket ? branchOf(ticket) : undefined)));

  const view = await viewOf(context, options);
  const lease = view?.entry.lease;
  const head = headFor(lease ?? {}, options.head ?? lease?.branch ?? "");
  // GitHub lets maintainers push to a fork unless told not to, and refuses that for a fork that is not the author's own.
  const access =
    lease?.fork && !sameName(ownerOf(lease.fork), lease.login) ? { maintainerCanModify: false } : {};
  // Finished work is not turned away because many others finished at the same time.
  const patient = { ...context, maxWait: Math.max(context.maxWait, view ? HOUR_MS : 0) };
  const base = options.base ?? lease?.base;
  let made: PullRequest | undefined;
  const existing = await passGate(context, view, options, {
    isSame: (pull) => pull.branch === branchIn(head) && (base ?? pull.base) === pull.base,
    async open(check) {
      const [{ number = 0, url = "" } = {}] = (
        await write(patient, strokeFor(head, base, access), { quiet: true, check })
      ).results;
      made = await justOpened(context, { number, url }, head);
      return [number];
    },
  });
  const pull = existing ?? made;
  if (!options.dryRun) await deliverTo(context, view, pull);
  return { number: pull?.number ?? null, url: pull?.url ?? null, created: !existing };
}
