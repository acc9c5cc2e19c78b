import * as v from "valibot";
import { REMEMBERED_MS } from "../../core/strokes/journal.ts";
import type { Context } from "../context.ts";
import { type Format, openRecord, type SharedRecord } from "../records/record.ts";
import { journalName } from "./journal.ts";
import type { ValidStroke } from "./resolver.ts";

/** How far a Stroke has come with the steps that two hosts must not both send. */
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

/** What the other hosts must know of a Stroke's steps, as they cannot see its journal. */
export interface Sendings {
  /** Records that a step is about to be sent, unless another host has `sent` it or even `done` it. */
  begin(position: number): Promise<"mine" | "sent" | "done">;
  /**
   * The same for a step that creates something, which can be looked for. Another host's sending is reported once,
   * as `sent`. A caller that asks again has looked in vain, and takes the step over.
   */
  beginCreating(position: number): Promise<"mine" | "sent">;
  /** Records that it was done, or else that it was not sent. Failing this it stays in doubt, which is safe. */
  end(position: number, done: boolean): Promise<void>;
  isDone(position: number): Promise<boolean>;
}

/** Creates the {@link Sendings} of one Stroke. They do nothing where hosts share the journal itself, or no store. */
export function createSendings(context: Context, { requestId, digest }: ValidStroke): Sendings {
  let record: SharedRecord<readonly Mark[]> | undefined;
  /** The mark that this sender last made or reported, and for which step. */
  let known: (Pick<Mark, "done" | "at"> & { position: number }) | undefined;

  async function change<T>(
    rule: (mark: Mark, now: number) => [Partial<Mark> | undefined, T],
  ): Promise<T | undefined> {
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
        const [changed, result] = rule(mark, now);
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
    async beginCreating(position) {
      const found = await change<{ done: number; at: number; state: "mine" | "sent" }>(
        ({ done, sent, at }, now) => {
          const isKnown = known?.position === position && known.done === done && known.at === at;
          const isBegun = done > position || (done === position && sent);
          if (isBegun && !isKnown) return [undefined, { done, at, state: "sent" }];
          // The mark never goes back, as it vouches for the steps before it.
          if (done > position) return [undefined, { done, at, state: "mine" }];
          return [
            { done: position, sent: true },
            { done: position, at: now, state: "mine" },
          ];
        },
      );
      known = found && { ...found, position };
      return found?.state ?? "mine";
    },
    async end(position, done) {
      const ended = { done: position + Number(done), sent: false };
      await change((mark) => [mark.done === position ? ended : undefined, null]).catch(() => {});
    },
    isDone: async (position) =>
      (await change(({ done }) => [undefined, done > position]).catch(() => {})) ?? false,
  };
}
