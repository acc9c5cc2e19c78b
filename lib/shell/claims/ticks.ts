import { overwrittenEdit, type TickedText, tickedTexts } from "../../core/claims/ticks.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import { sameText } from "../../core/words.ts";
import type { Context } from "../context.ts";
import { mend } from "./mend.ts";
import type { Leased } from "./moves.ts";

/** How often one text is written while someone else keeps editing it. */
const ROUNDS = 6;

const textOf = ({ issue }: Subject, comment: string | undefined) =>
  comment ? issue.comments.find(({ id }) => id === comment)?.body : issue.body;

/**
 * Ticks the `met` criteria of a merged Ticket. GitHub has no conditional edit, so a person's edit can fall between
 * the read and the write. The edit history shows if one did, and it is then put back and ticked in its turn.
 */
export async function tick(context: Context, entry: Leased, seen: Subject): Promise<void> {
  const { platform } = context;
  const due = ({ issue, reading }: Subject) => tickedTexts(issue, reading.criteria, entry.grades);

  for (const { comment } of due(seen)) {
    /** Writes what `choose` gives, if anything, and returns what it read, wrote and wrote over. */
    async function rewrite(choose: (subject: Subject) => TickedText | undefined) {
      let last: { read: string; wrote: string } | undefined;
      const plan = (subject: Subject | undefined) => {
        const text = subject && choose(subject);
        if (!text) return undefined;
        return () => {
          last = { read: textOf(subject, comment) ?? "", wrote: text.body };
          return platform.changeIssue(context, subject.issue, { text });
        };
      };
      await mend(context, entry, plan);
      return (
        last && {
          ...last,
          lost: overwrittenEdit(
            await platform.revisions(context, comment ?? seen.issue.id),
            last.read,
            last.wrote,
          ),
        }
      );
    }

    let write: Awaited<ReturnType<typeof rewrite>>;
    for (let round = 0; round < ROUNDS; round++) {
      const { wrote, lost } = write ?? {};
      write = await rewrite((subject) => {
        if (lost === undefined) return due(subject).find((text) => text.comment === comment);
        return sameText(textOf(subject, comment), wrote ?? "") ? { comment, body: lost } : undefined;
      });
      if (lost === undefined && write?.lost === undefined) break;
    }
  }
}
