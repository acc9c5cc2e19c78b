import { isFleetgateError } from "../../core/errors.ts";
import { sameName } from "../../core/names.ts";
import type { Context } from "../context.ts";
import { throughGate } from "../gate/passage.ts";
import { viewOf } from "./open.ts";

/** An issue or pull request whose state a write sets to open. */
export interface Reopening {
  readonly repo: string;
  readonly number: number;
  /** The sender's Claim. Only the pull request of the Claim's own branch uses its slot. */
  readonly claim?: string;
}

async function isClosedPull(context: Context, { repo, number }: Reopening): Promise<boolean> {
  try {
    const { shown } = await context.platform.show(context, repo, `/issues/${number}`);
    return shown.state === "closed" && shown.pull_request !== undefined;
  } catch (error) {
    // There is no such thing, as GitHub will tell the sender.
    if (isFleetgateError(error, "github-refused")) return false;
    throw error;
  }
}

async function isClaimsOwn(context: Context, { repo, number, claim }: Reopening): Promise<boolean> {
  const view = claim !== undefined && sameName(repo, context.repo()) && (await viewOf(context, { claim }));
  if (!view) return false;
  const { shown } = await context.platform.show(context, repo, `/pulls/${number}`);
  return shown.head?.ref === view.entry.lease?.branch;
}

/** Calls `send`. A closed pull request takes a place in the queue as a new one does, so it passes the Gate first. */
export async function reopenThroughGate<T>(
  context: Context,
  reopening: Reopening,
  send: (check?: (waited: boolean) => Promise<void>) => Promise<T>,
): Promise<T> {
  if (!(await isClosedPull(context, reopening))) return send();
  const { repo, number, claim } = reopening;
  const options = (await isClaimsOwn(context, reopening)) ? { claim } : {};
  let sending: Promise<T> | undefined;
  await throughGate({ ...context, repo: () => repo }, options, {
    async open(check) {
      sending = send(check);
      // One whose reply was lost may be open too, so it is noted before the failure is told.
      await sending.catch((error) => {
        if (!isFleetgateError(error, "github-failed")) throw error;
      });
      return [number];
    },
  });
  return sending as Promise<T>;
}
