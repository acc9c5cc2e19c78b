import { hasName, refOf } from "../../core/names.ts";
import { matchOrigins, type Origin, originIn } from "../../core/plans/markers.ts";
import type { Published } from "../../core/plans/publication.ts";
import { isTrusted } from "../../core/tickets/trust.ts";
import type { Context } from "../context.ts";
import { ticketPolicy } from "../issues/subjects.ts";

/** Wider than any disagreement about GitHub's time. */
const OVERLAP_MS = 60_000;

/** What GitHub holds of one file. */
export interface Found extends Published {
  readonly url: string;
  readonly origin: Origin;
}

/**
 * Returns a function that finds the issues published from these files, by path. Nothing local remembers them, so
 * the first call reads every issue of the repository, a hundred to a request; later calls read only what is new.
 *
 * @param sameTexts Other hashes that a marker may hold for a file's text, each with the one in `origins`.
 */
export function createFinder(
  context: Context,
  origins: ReadonlyMap<string, Origin>,
  sameTexts: ReadonlyMap<string, string>,
  spec?: Origin,
): () => Promise<Map<string, Found>> {
  const { platform } = context;
  const marked = new Map<number, Origin>();
  let since = 0;

  return async () => {
    const policy = await ticketPolicy(context);
    const began = context.clock.now();
    for (const { item, shown, author } of await platform.postedSince(context, policy.repo, since)) {
      const origin = originIn(shown.body ?? "");
      // Anyone can copy a marker.
      if (item && origin && isTrusted(author, policy) && item.url.includes("/issues/"))
        marked.set(item.number, { ...origin, text: sameTexts.get(origin.text) ?? origin.text });
    }
    // GitHub's time is known only once it has answered.
    since = platform.now() - (context.clock.now() - began) - OVERLAP_MS;

    const newestFirst = [...marked].sort(([a], [b]) => b - a).map(([number, origin]) => ({ number, origin }));
    const matches = matchOrigins([...origins.values()], newestFirst, spec);
    const read = await platform.issues(
      context,
      policy.repo,
      matches.flatMap((match) => match?.number ?? []),
    );
    const issues = new Map(
      read.flatMap((issue) => (issue.kind === "issue" ? [[issue.number, issue] as const] : [])),
    );

    const isStaged = (labels: readonly string[]) =>
      Object.values(policy.labels).some((label) => hasName(labels, label));
    const bare = [...issues.values()].filter(({ open, labels }) => open && !isStaged(labels));
    const histories = await platform.histories(
      context,
      bare.map(({ id }) => id),
    );
    const never = new Set(
      histories
        .filter(({ labellings }) => !isStaged(labellings.map(({ label }) => label)))
        .map(({ id }) => id),
    );

    const found = new Map<string, Found>();
    for (const [i, path] of [...origins.keys()].entries()) {
      const match = matches[i];
      const issue = match && issues.get(match.number);
      if (!issue) continue;
      const { url, open, spec, id } = issue;
      const blockers = issue.blockers.map((blocker) => refOf(blocker, ""));
      found.set(path, {
        ...match,
        url,
        open,
        hasSpec: spec !== undefined,
        complete: !never.has(id),
        blockers,
      });
    }
    return found;
  };
}
