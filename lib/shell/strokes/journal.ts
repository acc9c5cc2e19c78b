import * as v from "valibot";
import { type Journal, REMEMBERED_MS } from "../../core/strokes/journal.ts";
import type { Context } from "../context.ts";
import { type Format, openRecord, type SharedRecord } from "../records/record.ts";

const itemSchema = v.object({
  repo: v.string(),
  number: v.number(),
  url: v.string(),
  id: v.number(),
  node: v.string(),
});

/** The stored form of a {@link Journal}. */
export const JOURNAL: Format<Journal | null> = {
  name: "journal",
  version: 1,
  empty: null,
  keepMs: REMEMBERED_MS,
  recovery: "Delete it and send the same requestId again: what was created is found by its marker.",
  schema: v.nullable(
    v.object({
      digest: v.string(),
      done: v.number(),
      sentAt: v.optional(v.number()),
      items: v.record(v.string(), itemSchema),
    }),
  ),
};

/** What one of this identity's Strokes is stored under. */
export async function journalName(context: Context, requestId: string): Promise<string> {
  return context
    .digest(`${context.server} ${await context.platform.viewer(context)} ${requestId}`)
    .slice(0, 32);
}

/** The journal of one of this identity's Strokes. */
export async function openJournal(
  context: Context,
  requestId: string,
): Promise<SharedRecord<Journal | null>> {
  return openRecord(context, context.local, `journal/${await journalName(context, requestId)}`, JOURNAL);
}
