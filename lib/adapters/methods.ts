import * as v from "valibot";
import { sameName } from "../core/names.ts";
import { MAX_REPOS } from "../core/repos.ts";
import { type Several, together } from "../shell/repos.ts";
import type { Secrets } from "../shell/secrets.ts";
import { list, name, validate } from "../shell/validate.ts";
import type { CallOptions, ReposOption } from "./call.ts";
import type { Connection } from "./connect.ts";

/** Returns the function that gives one call of a method its context. */
export const contextsOf =
  (connection: Connection) =>
  (options?: CallOptions): Connection => ({ ...connection, ...connection.callOf(options) });

const reposSchema = v.pipe(
  list(name),
  v.minLength(1, "Name at least one."),
  v.maxLength(MAX_REPOS, `Name at most ${MAX_REPOS}.`),
);

/** The context of each repository that a call names, once however often it is named. */
export function contextsIn(
  connection: Connection,
  options: CallOptions & ReposOption = {},
): Several<Connection> {
  const contextOf = contextsOf(connection);
  if (options.repos === undefined) return [contextOf(options)];
  const named = validate(reposSchema, options.repos, '"repos"').map((repo) =>
    contextOf({ ...options, repo }),
  );
  const [first, ...others] = named.filter(
    (context, i) => named.findIndex(({ repo }) => sameName(repo(), context.repo())) === i,
  );
  return together([first as Connection, ...others]);
}

/** `methods`, whose results and errors hold no secret. What `exec` returns is the caller's own, and `proxy` returns a child's environment, so those are left alone. */
export function scrubbing<Methods extends object>(secrets: Secrets, methods: Methods): Methods {
  const wrap =
    (name: string, method: (...args: unknown[]) => unknown) =>
    async (...args: unknown[]) => {
      try {
        const result = await method(...args);
        return name === "exec" || name === "proxy" ? result : secrets.scrub(result);
      } catch (error) {
        throw secrets.scrub(error);
      }
    };
  const entries = Object.entries(methods).map(([name, member]) => [
    name,
    typeof member === "function" ? wrap(name, member) : scrubbing(secrets, member),
  ]);
  return Object.fromEntries(entries);
}
