import { failed, passed, type Verdict } from "../../core/doctor/check.ts";
import { isFleetgateError, messageOf } from "../../core/errors.ts";
import type { Action } from "../../core/strokes/op.ts";
import type { Context } from "../context.ts";
import type { Written } from "../ports/platform.ts";
import { randomId } from "../runtime.ts";
import { write } from "../strokes/write.ts";
import { type RetryOptions, retry } from "../waiting.ts";
import type { TrialGit } from "./trial-git.ts";

/** Each step of the clean-up is safe to repeat. */
const RETRIES: RetryOptions = {
  firstMs: 1000,
  mostMs: 4000,
  tries: 3,
  when: (error) => isFleetgateError(error, "github-failed"),
};

type Exists = (call: Context) => Promise<boolean>;

/** All that one live trial makes in a repository. A thing is noted before it is asked for, as a reply may be lost. */
export interface Scratch {
  /** In the name or body of all that is made. */
  readonly name: string;
  readonly since: number;
  /** A ref of the trial's own, such as `refs/heads/NAME-base`. */
  ref(folder: string, suffix?: string): string;
  /** Creates the label {@link Scratch.name}. */
  createLabel(): Promise<void>;
  /** Sends one action as a Stroke. */
  act(action: Action, requestId?: string): Promise<number>;
  /** Sends one request, at the pace. */
  send(route: string, parameters?: Record<string, unknown>): Promise<Written>;
  /** Runs `make`, which gives the number of a new issue or pull request. */
  create(make: (text: { title: string; body: string }) => Promise<number>): Promise<number>;
  /** Closes or deletes everything, even after an abort. `left` is what GitHub keeps. */
  cleanUp(): Promise<{ verdict: Verdict; left: number[] }>;
}

/** Creates a {@link Scratch} in the call's repository. */
export function createScratch(context: Context, git: TrialGit): Scratch {
  const { platform, pacer } = context;
  const repo = context.repo();
  const name = `fleetgate-doctor-${randomId(context, 8).toLowerCase()}`;
  const since = platform.now() - context.config.pace.lag;
  const body = `Made by \`fleetgate doctor --live\` as ${name}. It is safe to delete.`;
  const numbers = new Set<number>();
  const paths = new Map<string, Exists>();
  let unanswered = 0;

  const send = (call: Context, route: string, parameters?: Record<string, unknown>) =>
    pacer.turn(call, { content: route === "POST /pulls" }, () =>
      platform.send(call, { repo, route, parameters, confined: true }),
    );

  async function findUnanswered(call: Context): Promise<void> {
    const me = await platform.viewer(call);
    for (const { item, shown, author } of await platform.postedSince(call, repo, since))
      if (item && author.login === me && shown.body?.startsWith(body)) numbers.add(item.number);
  }

  async function close(call: Context, number: number): Promise<void> {
    const { shown } = await platform.show(call, repo, `/issues/${number}`);
    if (shown.state === "open") await send(call, `PATCH /issues/${number}`, { state: "closed" });
  }

  /** A refusal is no fault if the thing was never made. GitHub's 404 alone does not prove that. */
  async function remove(call: Context, path: string, exists: Exists): Promise<void> {
    try {
      await send(call, `DELETE ${path}`);
    } catch (error) {
      if (!isFleetgateError(error, "github-refused", "no-permission") || (await exists(call))) throw error;
    }
  }

  return {
    name,
    since,
    ref(folder, suffix = "") {
      const ref = `refs/${folder}/${name}${suffix}`;
      paths.set(`/git/${ref}`, async () => {
        await context.clock.sleep(git.lagMs);
        return (await git.read(ref)) !== undefined;
      });
      return ref;
    },
    async createLabel() {
      paths.set(`/labels/${name}`, async (call) =>
        (await platform.repository(call, repo, { fresh: true })).labels.has(name),
      );
      await send(context, "POST /labels", { name });
    },
    async act(action, requestId) {
      const { results } = await write(context, { requestId, actions: [action] }, { quiet: true });
      return results[0]?.number as number;
    },
    send: (route, parameters) => send(context, route, parameters),
    async create(make) {
      unanswered++;
      const number = await make({ title: name, body });
      unanswered--;
      numbers.add(number);
      return number;
    },
    async cleanUp() {
      const call = { ...context, signal: undefined };
      const undone: string[] = [];
      const attempt = (what: string, step: () => Promise<void>) =>
        retry(call, RETRIES, step).catch((error) => void undone.push(`${what} (${messageOf(error)})`));
      if (unanswered > 0) await attempt(`look for issues titled ${name}`, () => findUnanswered(call));
      for (const number of numbers) await attempt(`close #${number}`, () => close(call, number));
      for (const [path, exists] of paths)
        await attempt(`delete ${path.replace(/^\/(git\/)?/, "")}`, () => remove(call, path, exists));
      const verdict =
        undone.length === 0
          ? passed("All that was made is closed or deleted")
          : failed(`Could not ${undone.join("; ")}`, `Remove by hand what is named ${name}.`);
      return { verdict, left: [...numbers] };
    },
  };
}
