import * as v from "valibot";
import { REMEMBERED_MS } from "../../core/strokes/journal.ts";
import type { Context } from "../context.ts";
import { type Format, openRecord, type SharedRecord } from "../records/record.ts";
import { journalName } from "./journal.ts";
import type { Sending } from "./resolver.ts";

/** How far a Stroke has come with its steps that leave no evidence. */
interface Mark {
  readonly stroke: string;
  /** The steps before this one are done. */
  readonly done: number;
  /** Whether this one may have been sent. */
  readonly sent: boolean;
  readonly at: number;
}

/** The stored form of the fleet's marks. */
export const MARKS: Format<readonly Mark[]> = {
  name: "sendings",
  version: 1,
  empty: [],
  recovery: "Delete it. Another host may then repeat an action that leaves no evidence.",
  schema: v.array(v.object({ stroke: v.string(), done: v.number(), sent: v.boolean(), at: v.number() })),
};

/** What the other hosts must know of a Stroke's steps that leave no evidence, as they cannot see its journal. */
export interface Sendings {
  /** Records that a step is about to be sent, unless another host has `sent` it or even `done` it. */
  begin(position: number): Promise<"mine" | "sent" | "done">;
  /** Records that it was done, or else that it was not sent. Failing this it stays in doubt, which is safe. */
  end(position: number, done: boolean): Promise<void>;
  isDone(position: number): Promise<boolean>;
}

/** Creates the {@link Sendings} of one Stroke. They do nothing where hosts share the journal itself, or no store. */
export function createSendings(context: Context, { requestId, digest }: Sending): Sendings {
  let record: SharedRecord<readonly Mark[]> | undefined;

  async function change<T>(rule: (mark: Mark) => [Partial<Mark> | undefined, T]): Promise<T | undefined> {
    const shared = context.pacer.shared(context);
    if (!shared) return undefined;
    const stroke = `${await journalName(context, requestId)} ${digest}`;
    record ??= openRecord(context, shared.board.store, "sendings", MARKS);
    const { update } = record;
    return shared.ifAllowed(context, () =>
      update((marks, now) => {
        const mark = marks.find((mark) => mark.stroke === stroke) ?? {
          stroke,
          done: 0,
          sent: false,
          at: now,
        };
        const [changed, result] = rule(mark);
        const others = marks.filter((other) => other !== mark && other.at > now - REMEMBERED_MS);
        return [changed ? [...others, { ...mark, ...changed, at: now }] : marks, result];
      }),
    );
  }

  return {
    begin: async (position) =>
      (await change<"mine" | "sent" | "done">(({ done, sent }) => {
        if (done > position) return [undefined, "done"];
        return done === position && sent ? [undefined, "sent"] : [{ done: position, sent: true }, "mine"];
      })) ?? "mine",
    async end(position, done) {
      const ended = { done: position + Number(done), sent: false };
      await change((mark) => [mark.done === position ? ended : undefined, null]).catch(() => {});
    },
    isDone: async (position) =>
      (await change(({ done }) => [undefined, done > position]).catch(() => {})) ?? false,
  };
}
