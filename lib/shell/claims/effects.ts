import type { TicketKey } from "../../core/claims/board.ts";
import type { LandingWrite } from "../../core/claims/landing.ts";
import type { Effect, Sent } from "../../core/claims/situation.ts";
import { overwrittenEdit, textOf } from "../../core/claims/ticks.ts";
import { type FleetgateError, isFleetgateError } from "../../core/errors.ts";
import type { Issue } from "../../core/tickets/issue.ts";
import type { Context } from "../context.ts";
import { NoLongerDue } from "../no-longer-due.ts";
import type { GitHubRequest } from "../ports/platform.ts";
import { write } from "../strokes/write.ts";

/** What is due once a write's turn has come, and the issue as it then stands. */
export interface Due {
  readonly effect: Effect | undefined;
  readonly issue: Issue | undefined;
}

type Outcome = Omit<Sent, "phase"> & { readonly error?: FleetgateError };

const isRefusal = (error: unknown) => isFleetgateError(error, "github-refused", "no-permission");

/**
 * Takes a turn in the pace, calls `checkAgain`, and sends what is then due, if that is still of the same kind as
 * `planned`. So nothing is written from a view that is older than the wait. It returns nothing if nothing was sent.
 */
export async function carryOut(
  context: Context,
  ticket: TicketKey,
  planned: Effect,
  checkAgain: () => Promise<Due>,
): Promise<Outcome | undefined> {
  let due: { effect: Effect; issue: Issue } | undefined;
  async function check(): Promise<void> {
    // Its ids are read first, as a read between the check and the write could outlast the turn.
    await context.platform.repository(context, ticket.repo);
    const { effect, issue } = await checkAgain();
    due = issue && effect?.type === planned.type ? { effect, issue } : undefined;
  }
  if (planned.type === "comment")
    return comment(context, ticket, planned, () => check().then(() => Boolean(due)));

  const outcome = await context.pacer.turn(context, { content: false, check }, async (turn) =>
    due ? send(context, due.effect, due.issue) : (turn.pass() as undefined),
  );
  const text = outcome?.effect.type === "change-issue" ? outcome.effect.change.text : undefined;
  if (!outcome || !text || !due) return outcome;
  const edits = await context.platform.revisions(context, text.comment ?? due.issue.id);
  const revisions = edits.map((edit) => edit.text);
  return { ...outcome, overwrote: overwrittenEdit(revisions, textOf(due.issue, text.comment), text.body) };
}

/** Each names the head that it is for, where GitHub lets it, so that a push in between is never acted on. */
function requestFor(
  { type, pull, node, sha }: Effect & { type: LandingWrite },
  method?: string,
): Omit<GitHubRequest, "repo"> {
  switch (type) {
    case "mark-ready":
      return { route: "mutation markPullRequestReadyForReview", parameters: { pullRequestId: node } };
    case "update":
      return { route: `PUT /pulls/${pull}/update-branch`, parameters: { expected_head_sha: sha } };
    case "enqueue":
      return {
        route: "mutation enqueuePullRequest",
        parameters: { pullRequestId: node, expectedHeadOid: sha },
      };
    case "dequeue":
      return { route: "mutation dequeuePullRequest", parameters: { id: node } };
    case "merge":
      return { route: `PUT /pulls/${pull}/merge`, parameters: { sha, merge_method: method } };
  }
}

async function send(context: Context, effect: Effect, issue: Issue): Promise<Outcome> {
  const { platform, config } = context;
  const { repo } = issue;
  try {
    if (effect.type === "change-issue")
      return { effect, result: "done", ...(await platform.changeIssue(context, issue, effect.change)) };
    if (effect.type === "close")
      await platform.send(context, {
        repo,
        route: `PATCH /pulls/${effect.pull}`,
        parameters: { state: "closed" },
      });
    else if (effect.type !== "comment") {
      const method = config.run.mergeMethod ?? (await platform.repository(context, repo)).mergeMethods[0];
      await platform.send(context, { repo, ...requestFor(effect, method) });
    }
    return { effect, result: "done" };
  } catch (error) {
    if (isFleetgateError(error, "github-failed")) return { effect, result: "unanswered", error };
    // A pull request may be refused for reasons of its own, but an issue that cannot be changed stops its Claim.
    if (!isRefusal(error) || effect.type === "change-issue") throw error;
    return { effect, result: "refused", message: error.message };
  }
}

/** A comment creates something, so it goes as a Stroke, whose journal and marker keep it from landing twice. */
async function comment(
  context: Context,
  { repo, number }: TicketKey,
  effect: Effect & { type: "comment" },
  isDue: () => Promise<boolean>,
): Promise<Outcome | undefined> {
  const { requestId, body } = effect;
  const check = async () => {
    if (!(await isDue())) throw new NoLongerDue();
  };
  try {
    await write(
      context,
      { requestId, repo, actions: [{ op: "comment", issue: number, body }] },
      { quiet: true, check },
    );
    return { effect, result: "done" };
  } catch (error) {
    if (error instanceof NoLongerDue) return undefined;
    // Another worker sent it in other words, as before the repository was renamed.
    if (isFleetgateError(error, "invalid-input") && error.details.reusedId) return { effect, result: "done" };
    if (!isRefusal(error)) throw error;
    return { effect, result: "refused", message: error.message, error };
  }
}
