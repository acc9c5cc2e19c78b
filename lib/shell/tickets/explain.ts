import { pastOf } from "../../core/report/past.ts";
import { type Explanation, explainIssue } from "../../core/tickets/explanation.ts";
import type { Issue } from "../../core/tickets/issue.ts";
import { ignoredPullNotes } from "../../core/tickets/stranger-pulls.ts";
import type { Context } from "../context.ts";
import { withBoard } from "../issues/observe.ts";
import { readReworks } from "../issues/reworks.ts";
import { distinctNumbers, readNumbers, subjectsOf, ticketPolicy } from "../issues/subjects.ts";

/** Each level of a chain costs a request, so one is followed only this far. */
const MAX_CHAIN_DEPTH = 100;

/** Says why one issue can or cannot be taken, following its open blockers. */
export async function explain(context: Context, number: number): Promise<Explanation> {
  const wanted = distinctNumbers([number]);
  const [subject = { kind: "nothing", number }] = await readNumbers(context, wanted);
  const policy = await ticketPolicy(context);

  const blockers: Issue[] = [];
  let level = "issue" in subject ? [subject.issue] : [];
  const seen = new Set(level.map(({ id }) => id));
  for (let depth = 0; level.length > 0 && depth < MAX_CHAIN_DEPTH; depth++) {
    const next = level
      .flatMap((issue) => issue.blockers)
      .filter(({ id, open }) => open && !seen.has(id) && seen.add(id));
    level = await context.platform.issuesById(
      context,
      next.map(({ id }) => id),
    );
    blockers.push(...level);
  }

  const board = await context.boardOf(context.repo()).read(context);
  const [own] =
    "issue" in subject
      ? await withBoard(
          context,
          [subject],
          board,
          await readReworks(context, board, (other) => other === number),
        )
      : [];
  const below = await withBoard(context, await subjectsOf(context, blockers), board);
  const explanation = explainIssue(own ?? subject, below, policy, context.platform.now());
  const goesOn = level.some((issue) => issue.blockers.some(({ id, open }) => open && !seen.has(id)));
  return {
    ...explanation,
    ...("issue" in subject && pastOf(subject.issue, board.state, policy)),
    notes: [
      ...explanation.notes,
      ...("issue" in subject ? ignoredPullNotes(subject.issue, policy) : []),
      ...(goesOn ? [`The chain goes on past ${MAX_CHAIN_DEPTH} levels.`] : []),
    ],
  };
}
