import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { completed, type Item, type Journal, REMEMBERED_MS } from "../../core/strokes/journal.ts";
import { markerIn } from "../../core/strokes/marker.ts";
import type { Step } from "../../core/strokes/pacing.ts";
import type { Context } from "../context.ts";
import type { Posted } from "../ports/platform.ts";
import type { Resolver, ValidStroke } from "./resolver.ts";

/** Whether a step has taken effect, and what it made. */
type Sighting = { readonly found: false } | { readonly found: true; readonly item?: Item };

/** Whether GitHub can show that a step was done. */
export const leavesEvidence = ({ creates, leg }: Step): boolean => Boolean(creates ?? leg.evidence);

/** The refusal of a `requestId` that was used for other actions. */
export function reusedId(requestId: string): FleetgateError {
  return new FleetgateError(
    "invalid-input",
    `The requestId "${requestId}" was already used for other actions`,
    "Give new actions a new requestId; to resume, send the same ones.",
    { reusedId: true },
  );
}

/** Looks on GitHub for steps sent since `since`. Each listing is read once, so make a new one to look again. */
export function createLook(
  context: Context,
  sending: ValidStroke,
  resolver: Resolver,
  since: number,
): (step: Step, items: Journal["items"]) => Promise<Sighting> {
  const { platform } = context;
  const listings = new Map<string, Promise<Map<number, Item | undefined>>>();

  async function marked(posted: Promise<Posted[]>): Promise<Map<number, Item | undefined>> {
    const [all, me] = await Promise.all([posted, platform.viewer(context)]);
    const found = new Map<number, Item | undefined>();
    // Anyone can copy a marker; only the fleet's own count.
    for (const { shown, item } of all.filter(({ author }) => author.login === me)) {
      const marker = markerIn(shown.body ?? "", sending.requestId);
      if (marker && marker.digest !== sending.digest) throw reusedId(sending.requestId);
      if (marker) found.set(marker.index, item);
    }
    return found;
  }

  function listing(repo: string, number?: number): Promise<Map<number, Item | undefined>> {
    const key = `${repo}#${number}`;
    const read =
      listings.get(key) ??
      marked(
        number
          ? platform.commentsSince(context, repo, number, since)
          : platform.postedSince(context, repo, since),
      );
    listings.set(key, read);
    return read;
  }

  async function created(step: Step, items: Journal["items"]): Promise<Item | undefined> {
    if (step.creates === "comment") {
      const issue = resolver.subjectOf(step, items);
      return issue && (await listing(issue.repo, issue.number)).get(step.index);
    }
    const moves = sending.actions.filter(
      ({ op, issue }) => op === "transfer" && issue === `$${step.action.as}`,
    );
    for (const repo of [step.action.repo, ...moves.map(({ to }) => to)]) {
      const item = (await listing(String(repo))).get(step.index);
      if (item) return item;
    }
    return undefined;
  }

  return async (step, items) => {
    try {
      if (step.creates) {
        const item = await created(step, items);
        return item ? { found: true, item } : { found: false };
      }
      const { request, evidence, values } = await resolver.resolve(step, items);
      if (!evidence) return { found: false };
      const { shown, item } = await platform.show(context, request.repo, evidence);
      return step.leg.evidence?.shows(shown as never, values) ? { found: true, item } : { found: false };
    } catch (error) {
      // What does not exist shows nothing; the write itself will say so better.
      if (isFleetgateError(error, "github-refused")) return { found: false };
      throw error;
    }
  };
}

/** Rebuilds from GitHub the journal of a Stroke that another host may have begun. */
export async function survey(context: Context, sending: ValidStroke, resolver: Resolver): Promise<Journal> {
  const look = createLook(context, sending, resolver, context.platform.now() - REMEMBERED_MS);
  let journal: Journal = { digest: sending.digest, done: 0, items: {} };

  // Steps go in order, so a marker vouches for every step before it.
  for (const [position, step] of sending.steps.entries()) {
    const seen = step.creates && (await look(step, journal.items));
    if (seen?.found) journal = completed(journal, position, step.index, seen.item);
  }
  const resent = journal.done > 0;

  for (const [position, step] of [...sending.steps.entries()].slice(journal.done)) {
    if (!leavesEvidence(step)) return resent ? { ...journal, sentAt: 0 } : journal;
    const seen = await look(step, journal.items);
    if (!seen.found) break;
    journal = completed(journal, position, step.index, seen.item);
  }
  return journal;
}
