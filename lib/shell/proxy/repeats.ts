import { isFleetgateError } from "../../core/errors.ts";
import { ARRIVAL_MS } from "../../core/pace/grants.ts";
import { alreadyMade, mayHaveLanded, REPEAT_MS } from "../../core/proxy/refusals.ts";
import type { Creation } from "../../core/proxy/writes.ts";
import type { Item } from "../../core/strokes/journal.ts";
import { sameText } from "../../core/words.ts";
import type { Context } from "../context.ts";
import type { Exchange, GitHubReply, Locate } from "./exchange.ts";
import { createLines } from "./lines.ts";

/** By then a write has landed, or never will. */
const SETTLE_MS = ARRIVAL_MS;
/** GitHub's times are in whole seconds. */
const ROUNDING_MS = 1000;

/** A request that creates something. */
export interface Create<A extends GitHubReply> extends Exchange<A> {
  /** The same for each repeat of it. */
  readonly digest: string;
  readonly creations: readonly Creation[];
  /** The answer that GitHub would have given for `made`, an object of its REST API. */
  answerOf(made: unknown): A;
}

/** A create that was sent, and whose client never learned the outcome. */
interface Unheard<A> {
  readonly sentAt: number;
  /** GitHub's time, just before. */
  readonly since: number;
  /** Absent if the Proxy did not learn it either. */
  readonly answer?: A;
}

/** Whether an answer leaves it open that the write was carried out. */
export const isDoubtful = ({ status }: GitHubReply): boolean => status >= 500;

/** Runs `forward` for a create, unless it repeats one that has landed. `forward` is handed the exchange to send. */
export type LandOnce<A extends GitHubReply> = (
  context: Context,
  create: Create<A>,
  forward: (exchange: Exchange<A>) => Promise<A>,
) => Promise<A>;

/** Creates a {@link LandOnce}. A client that has heard the outcome and sends the same again means to make two. */
export function createRepeats<A extends GitHubReply>(locate: Locate): LandOnce<A> {
  const unheard = new Map<string, Unheard<A>>();
  const inLine = createLines();

  async function find(context: Context, creation: Creation, since: number): Promise<Item | undefined> {
    const { platform } = context;
    const { repo, number = 0 } = await locate(context, creation.at);
    const me = await platform.viewer(context);
    const posted = await (creation.kind === "comment"
      ? platform.commentsSince(context, repo, number, since)
      : platform.postedSince(context, repo, since));
    return posted.find(
      ({ author, shown, item }) =>
        author.login === me &&
        (creation.kind === "comment" ||
          /\/pull\/\d+$/.test(item?.url ?? "") === (creation.kind === "pull-request")) &&
        // The newest are read without their titles.
        (shown.title === undefined || sameText(shown.title, creation.title ?? shown.title)) &&
        sameText(shown.body, creation.body ?? ""),
    )?.item;
  }

  /** The answer to a repeat of `first`, or nothing if that never landed. */
  async function recall(context: Context, create: Create<A>, first: Unheard<A>): Promise<A | undefined> {
    if (first.answer) return first.answer;
    const [creation, another] = create.creations;
    if (!creation || another) throw mayHaveLanded(first.sentAt);
    await context.clock.sleep(first.sentAt + SETTLE_MS - context.clock.now(), context.signal);
    const item = await find(context, creation, first.since);
    if (!item) return undefined;
    // Only GitHub can give the fields that a mutation selected.
    if (creation.key) throw alreadyMade(item.url);
    const path = {
      issue: `/issues/${item.number}`,
      "pull-request": `/pulls/${item.number}`,
      comment: `/issues/comments/${item.id}`,
    }[creation.kind];
    return create.answerOf((await context.platform.show(context, item.repo, path)).shown);
  }

  return (context, create, forward) =>
    inLine(create.digest, context.signal, async () => {
      const { clock, platform } = context;
      for (const [digest, { sentAt }] of unheard)
        if (clock.now() - sentAt >= REPEAT_MS) unheard.delete(digest);
      const first = unheard.get(create.digest);
      let last = first;

      async function send(): Promise<A> {
        const sent = { sentAt: clock.now(), since: platform.now() - ROUNDING_MS };
        try {
          const answer = await create.send();
          last = isDoubtful(answer)
            ? sent
            : answer.status < 300 && !answer.limit
              ? { ...sent, answer }
              : undefined;
          return answer;
        } catch (error) {
          if (isFleetgateError(error, "github-failed")) last = sent;
          throw error;
        }
      }

      let heard = false;
      try {
        const answer =
          (first && (await recall(context, create, first))) ?? (await forward({ ...create, send }));
        heard = !create.left.aborted && !isDoubtful(answer);
        return answer;
      } finally {
        if (last && !heard) unheard.set(create.digest, last);
        else unheard.delete(create.digest);
      }
    });
}
