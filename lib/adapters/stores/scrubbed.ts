import { mapStrings, withoutTokens } from "../../core/secrets.ts";
import type { Store } from "../../shell/ports/store.ts";
import type { Secrets } from "../../shell/secrets.ts";

/** A view of `store` through which no secret is stored. */
export function scrubbed(store: Store, secrets: Secrets): Store {
  // Behind a Proxy the process does not know the real token, which an agent may still have found and quoted.
  const mask = (text: string) => withoutTokens(secrets.scrub(text));
  // Masked as data, not as text, so that the record is still JSON whatever a secret looks like.
  const clean = (value: string) =>
    mask(value) === value ? value : JSON.stringify(mapStrings(JSON.parse(value), mask));
  return {
    reach: store.reach,
    lagMs: store.lagMs,
    capacity: store.capacity,
    get backoffMs() {
      return store.backoffMs;
    },
    locate: (key) => store.locate(key),
    read: (key) => store.read(key),
    swap: (key, version, value, keepMs) => store.swap(key, version, clean(value), keepMs),
  };
}
