import type { Skipped } from "../../core/tickets/frontier.ts";
import type { Outline } from "../../core/tickets/order.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import type { Update } from "../../core/watching/activity.ts";
import { bearsOn, outlastsListing, withUpdates } from "../../core/watching/candidates.ts";
import type { Context } from "../context.ts";
import { subjectsOf } from "../issues/subjects.ts";

/** Up to this many Candidates cost so little to read that nothing is gained by reading fewer. */
export const FEW_CANDIDATES = 100;

/** Where a survey gets its Candidates. */
export interface Candidates {
  outlines(): Promise<readonly Outline[]>;
  /** Less those that have gone. */
  subjects(outlines: readonly Outline[]): Promise<Subject[]>;
}

/** {@link Candidates} that are read once, and again only when there is a reason. */
export interface KeptCandidates extends Candidates {
  /** Takes in `news`. `latest` are all the latest updates, which a listing may lag behind. */
  hear(news: readonly Update[], latest: readonly Update[]): void;
  /** Has the next survey list the Candidates again. `skipped` is what the last one found. */
  relist(skipped: readonly Skipped[]): void;
  /** Has the next survey read this one again. */
  forget(number: number): void;
}

/** The Candidates of the call's repository, read afresh each time. With `only`, their outlines show who has that label. */
export function freshCandidates(context: Context, only?: string): Candidates {
  const { platform, config } = context;
  return {
    outlines: () =>
      platform.outlines(context, context.repo(), config.labels["ready-for-agent"], {
        allLabels: config.priority.length > 0 || only !== undefined,
        plainUpTo: FEW_CANDIDATES,
      }),
    subjects: async (outlines) =>
      subjectsOf(
        context,
        await platform.issuesById(
          context,
          outlines.map(({ id }) => id),
        ),
      ),
  };
}

/** Creates {@link KeptCandidates}, with nothing read yet. */
export function keepCandidates(context: Context, only?: string): KeptCandidates {
  const fresh = freshCandidates(context, only);
  const ready = context.config.labels["ready-for-agent"];
  const kept = new Map<number, Subject>();
  let outlines: readonly Outline[] | undefined;
  let latest: readonly Update[] = [];
  let skipped: readonly Skipped[] = [];

  function dropIf(isStale: (subject: Subject, number: number) => boolean): void {
    for (const [number, subject] of kept) if (isStale(subject, number)) kept.delete(number);
  }
  const byNumber = <T extends { number: number }>(items: readonly T[]) =>
    new Map(items.map((item) => [item.number, item]));

  return {
    async outlines() {
      if (outlines) return outlines;
      outlines = withUpdates(await fresh.outlines(), latest, ready);
      const listed = byNumber(outlines);
      const reasons = byNumber(skipped);
      dropIf((subject, number) => !outlastsListing(subject, listed.get(number), reasons.get(number)));
      return outlines;
    },

    async subjects(wanted) {
      const missing = wanted.filter(({ number }) => !kept.has(number));
      for (const subject of await fresh.subjects(missing)) kept.set(subject.issue.number, subject);
      return wanted.flatMap(({ number }) => kept.get(number) ?? []);
    },

    hear(news, all) {
      latest = all;
      if (news.length === 0) return;
      outlines &&= withUpdates(outlines, news, ready);
      dropIf((subject) => news.some((update) => bearsOn(update, subject)));
    },

    relist(last) {
      outlines = undefined;
      skipped = last;
    },

    forget: (number) => void kept.delete(number),
  };
}
