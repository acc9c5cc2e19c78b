import * as v from "valibot";
import { numberOfClaim } from "../core/claims/ids.ts";
import { MAX_ISSUE_NUMBER } from "../core/names.ts";
import { noteComment, notesDraft } from "../core/standing-issues.ts";
import { DIGEST_LENGTH, MAX_BODY } from "../core/strokes/marker.ts";
import type { Context, DryRun } from "./context.ts";
import { ensureStanding, findStanding } from "./standing-issues.ts";
import { write } from "./strokes/write.ts";
import { trimmedName, validate } from "./validate.ts";

const LONGEST_NOTE = MAX_BODY - noteComment("", MAX_ISSUE_NUMBER).length;

const noteSchema = v.pipe(
  trimmedName,
  v.maxLength(LONGEST_NOTE, `Write at most ${LONGEST_NOTE} characters.`),
);

/** Where a note comes from. */
export interface NoteOptions extends DryRun {
  /** The Claim during which it was found. The note names its Ticket. */
  readonly claim?: string;
}

/** The Notes issue, and the note's address. A dry run has the issue's address, or nulls if one would be opened. */
export interface NoteReport {
  readonly number: number | null;
  readonly url: string | null;
}

/** Adds a comment to the Notes issue, which is opened if need be. It is safe to repeat. */
export async function note(
  context: Context,
  text: string,
  { claim, dryRun }: NoteOptions = {},
): Promise<NoteReport> {
  const ticket = claim === undefined ? undefined : numberOfClaim(claim);
  const body = noteComment(validate(noteSchema, text, "The note"), ticket);
  if (dryRun) {
    const { open } = await findStanding(context, "notes");
    return { number: open?.number ?? null, url: open?.url ?? null };
  }
  const repo = context.repo();
  const { number, url } = (await ensureStanding(context, "notes", notesDraft(context.config.labels))).issue;
  const digest = context.digest(JSON.stringify([repo.toLowerCase(), number, body])).slice(0, DIGEST_LENGTH);
  const { results } = await write(
    context,
    { requestId: `note:${digest}`, repo, actions: [{ op: "comment", issue: number, body }] },
    { quiet: true, contested: true },
  );
  return { number, url: results[0]?.url ?? url };
}
