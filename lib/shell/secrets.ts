import { MASK, mapStrings, masking, spellingsOf } from "../core/secrets.ts";

/** The secrets that a fleet knows. All that leaves it is scrubbed of them: requests, records, events, results and errors. */
export interface Secrets {
  /** A secret is never forgotten, as a token that was replaced may still be valid. */
  add(secret: string, mask?: string): void;
  /** Text, or data that holds text, with each secret masked. An error is changed in place, so it stays the same error. */
  scrub<T>(value: T): T;
}

/** Creates {@link Secrets} that hold none yet. `onSecret` hears of each new one. */
export function createSecrets(onSecret?: (secret: string) => void): Secrets {
  const known = new Set([""]);
  const masks = new Map<string, string>();
  let maskText: ((text: string) => string) | undefined;

  function scrubData<T>(value: T): T {
    maskText ??= masking(masks);
    return mapStrings(value, maskText);
  }

  function scrubError(error: Error, seen: Set<Error>): void {
    seen.add(error);
    for (const key of Object.getOwnPropertyNames(error)) {
      const value: unknown = Reflect.get(error, key);
      // A cause, or the list of an AggregateError.
      for (const inner of [value].flat())
        if (inner instanceof Error && !seen.has(inner)) scrubError(inner, seen);
      const scrubbed = scrubData(value);
      if (scrubbed !== value) Reflect.set(error, key, scrubbed);
    }
  }

  return {
    add(secret, mask = MASK) {
      if (known.has(secret)) return;
      known.add(secret);
      for (const spelling of spellingsOf(secret)) masks.set(spelling, mask);
      maskText = undefined;
      onSecret?.(secret);
    },
    scrub(value) {
      if (value instanceof Error) scrubError(value, new Set());
      return scrubData(value);
    },
  };
}
