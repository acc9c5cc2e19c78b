import * as v from "valibot";
import { DAY_MS } from "../../core/time.ts";
import { once } from "../once.ts";
import type { Store } from "../ports/store.ts";
import { type Format, openRecord } from "../records/record.ts";
import type { Runtime } from "../runtime.ts";

const LOGIN: Format<string | null> = {
  name: "login",
  version: 1,
  schema: v.nullable(v.string()),
  empty: null,
  recovery: "Delete it.",
  keepMs: 30 * DAY_MS,
};

/** Whose token this is. The answer is kept, so that a stop is known before anything is sent. */
export interface Identity {
  /** Stands in for the login until GitHub has told it. */
  fingerprint(): Promise<string>;
  /** The login, if it is known without asking. */
  known(): Promise<string | undefined>;
  learn(login: string): Promise<void>;
}

/** Creates the {@link Identity} of `token`, which is stored only as a hash. Any lasting name for the account will do as well. */
export function createIdentity(
  runtime: Runtime,
  store: Store,
  server: string,
  token: () => Promise<string>,
): Identity {
  const fingerprint = once(async () => `token-${runtime.digest(`${server} ${await token()}`).slice(0, 32)}`);
  const record = once(async () => openRecord(runtime, store, `login/${await fingerprint()}`, LOGIN));
  // Only a cache: where it fails, GitHub is asked.
  const stored = once(async () =>
    (await record()).read().then(
      ({ state }) => state ?? undefined,
      () => undefined,
    ),
  );
  let learnt: string | undefined;
  return {
    fingerprint,
    known: async () => learnt ?? stored(),
    async learn(login) {
      if (login === learnt) return;
      learnt = login;
      if (login !== (await stored())) await (await record()).update(() => [login, undefined]).catch(() => {});
    },
  };
}
