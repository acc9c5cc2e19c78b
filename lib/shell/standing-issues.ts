import * as v from "valibot";
import { FleetgateError } from "../core/errors.ts";
import {
  type IssueDraft,
  STANDING_ROLES,
  type StandingIssue,
  type StandingRole,
  standingIn,
  standingMarker,
  withStandingIssue,
} from "../core/standing-issues.ts";
import { DIGEST_LENGTH } from "../core/strokes/marker.ts";
import { withLock } from "./board/lock.ts";
import type { Context } from "./context.ts";
import { upstreamOf } from "./issues/repository.ts";
import type { IssueText } from "./ports/platform.ts";
import { type Format, openRecord, type SharedRecord } from "./records/record.ts";
import { write } from "./strokes/write.ts";

/** The stored form of the standing issues. */
const STANDING_ISSUES: Format<readonly StandingIssue[]> = {
  name: "standing-issues",
  version: 1,
  empty: [],
  recovery: "Delete it. The fleet finds its Notes issue and its dashboard again by their markers.",
  schema: v.array(
    v.object({
      repo: v.string(),
      role: v.picklist(STANDING_ROLES),
      number: v.number(),
      edit: v.optional(v.object({ worker: v.optional(v.string()), at: v.number() })),
      basis: v.optional(v.string()),
      tick: v.optional(v.object({ id: v.string(), at: v.number() })),
    }),
  ),
};

const IN_PLACE_OF: Record<StandingRole, string> = {
  notes: "Mention what you found in your pull request.",
  dashboard: 'Turn "dashboard" off, and use "fleetgate report".',
};

/** The record of the standing issues, beside the board. */
export function standingIssues(context: Context): SharedRecord<readonly StandingIssue[]> {
  const { store } = context.boardOf(context.repo());
  return openRecord(context, store, `standing-issues/${context.server}`, STANDING_ISSUES);
}

/** The number of the issue that was last made for `role`, and the issue itself if it is still open. */
export async function findStanding(
  context: Context,
  role: StandingRole,
): Promise<{ number?: number; open?: IssueText }> {
  const repo = context.repo();
  const number = standingIn((await standingIssues(context).read()).state, repo, role)?.number;
  const issue = number === undefined ? undefined : await context.platform.issueText(context, repo, number);
  return { number, open: issue?.open ? issue : undefined };
}

/** The number of the fleet's own open issue with the marker of `role`. Anyone can copy a marker. */
async function findByMarker(context: Context, role: StandingRole): Promise<number | undefined> {
  const { platform } = context;
  const own = await platform.openedBy(context, context.repo(), await platform.viewer(context));
  return own.find(({ shown }) => shown.body?.startsWith(standingMarker(role)))?.item?.number;
}

/**
 * The open issue for `role`, which is made from `draft` if there is none. A lock keeps racing hosts apart. The Stroke
 * is named after the issue that it succeeds, so whoever takes over from a dead host finds what that host has made.
 */
export async function ensureStanding(
  context: Context,
  role: StandingRole,
  draft: IssueDraft,
): Promise<{ issue: IssueText; created: boolean }> {
  const repo = context.repo();
  const found = await findStanding(context, role);
  if (found.open) return { issue: found.open, created: false };

  if (await upstreamOf(context))
    throw new FleetgateError(
      "no-permission",
      `The fleet may not push to ${repo}, so it opens no issue of its own there`,
      IN_PLACE_OF[role],
    );

  const name = `${role}:${repo.toLowerCase()}`;
  const digest = context.digest(JSON.stringify([name, draft])).slice(0, DIGEST_LENGTH);
  return withLock(context, { name }, async ({ confirm }) => {
    let { number, open } = await findStanding(context, role);
    if (open) return { issue: open, created: false };
    let marked = await findByMarker(context, role);
    let created = false;
    // An earlier Stroke of that name may have made an issue that has been closed since.
    while (!open) {
      const requestId = `${role}:${digest}:after-${number ?? 0}`;
      const stroke = { requestId, repo, actions: [{ op: "issue_create", ...draft } as const] };
      const made = marked
        ? undefined
        : (await write(context, stroke, { quiet: true, check: confirm })).results[0];
      created = made?.status === "done";
      const next = (marked ?? made?.number) as number;
      const issue = await context.platform.issueText(context, repo, next);
      if (created && !issue) throw vanished(repo, next);
      // A listing lags, so a marked issue that turns out closed must not rename the Stroke.
      if (issue?.open || made) number = next;
      open = issue?.open || created ? issue : undefined;
      marked = undefined;
    }
    const standing = { repo, role, number: open.number };
    await standingIssues(context).update((issues) => [withStandingIssue(issues, standing), null]);
    return { issue: open, created };
  });
}

function vanished(repo: string, number: number): FleetgateError {
  return new FleetgateError(
    "github-failed",
    `GitHub made ${repo}#${number}, and does not show it`,
    "Try again.",
  );
}
