import type { Secrets } from "../shell/secrets.ts";
import type { CallOptions } from "./call.ts";
import type { Connection } from "./connect.ts";

/** Returns the function that gives one call of a method its context. */
export const contextsOf =
  (connection: Connection) =>
  (options?: CallOptions): Connection => ({ ...connection, ...connection.callOf(options) });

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
