import pLimit from "p-limit";
import * as v from "valibot";
import { FleetgateError } from "../../core/errors.ts";
import type { Store } from "../ports/store.ts";
import { backoff, type Runtime, randomId } from "../runtime.ts";

/** How many of the latest writers a record names, so that one whose reply was lost can see that it won. */
const WRITERS = 32;
const LONGEST_BACKOFF = 2;
const LOSSES = { withBackoff: 40, without: 5000 };

/** How one kind of record is stored. */
export interface Format<State> {
  readonly name: string;
  readonly version: number;
  /** Older versions that `schema` also reads. Such a record takes `version` at its next change. */
  readonly opens?: readonly number[];
  readonly schema: v.GenericSchema<unknown, State>;
  readonly empty: State;
  /** What a person should know before deleting a damaged one. */
  readonly recovery: string;
  readonly keepMs?: number;
  /** The state less what it can best spare, for a store that is full; nothing if all of it is needed. */
  readonly shed?: (state: State) => State | undefined;
}

/** A rule: from a state and the store's time, the next state and a decision. The same state writes nothing. */
export type Rule<State, Decision> = (
  state: State,
  now: number,
) => readonly [State, Decision] | Promise<readonly [State, Decision]>;

/** A record as it was at the store's time `now`. */
export interface AsOf<State> {
  readonly state: State;
  readonly now: number;
}

/** One key of a Store, typed and versioned. */
export interface SharedRecord<State> {
  read(): Promise<AsOf<State>>;
  /** Applies `rule` atomically, as often as it takes, and returns the decision that counted. */
  update<Decision>(rule: Rule<State, Decision>): Promise<Decision>;
}

const envelopeSchema = v.object({
  format: v.string(),
  version: v.number(),
  writers: v.array(v.string()),
  state: v.unknown(),
});

/** `state`, whose lists lack the items that `before` had too. Checking those again would slow each swap of a large board. */
function withoutKeptItems(state: unknown, before: unknown): unknown {
  if (typeof state !== "object" || state === null || Array.isArray(state)) return state;
  const fields = Object.entries(state).map(([name, value]) => {
    const old: unknown = Object(before)[name];
    if (!Array.isArray(value) || !Array.isArray(old)) return [name, value];
    const kept = new Set(old);
    return [name, value.filter((item) => !kept.has(item))];
  });
  return Object.fromEntries(fields);
}

/** Opens the record at `key`. One that is damaged or newer is refused, and never overwritten. */
export function openRecord<State>(
  runtime: Runtime,
  store: Store,
  key: string,
  format: Format<State>,
): SharedRecord<State> {
  const oneAtATime = pLimit(1);
  let latest: { value?: string; writers: string[]; state: State } = { writers: [], state: format.empty };
  let recent: (typeof latest & { version: string | undefined; now: number; at: number }) | undefined;

  function decode(value: string | undefined): typeof latest {
    if (value === undefined) return { writers: [], state: format.empty };
    const place = `The ${format.name} at ${store.locate(key)}`;
    let version = format.version;
    let cause: unknown;
    try {
      const envelope = v.parse(envelopeSchema, JSON.parse(value));
      version = envelope.version;
      if (version === format.version || format.opens?.includes(version))
        return { value, writers: envelope.writers, state: v.parse(format.schema, envelope.state) };
    } catch (error) {
      cause = error;
    }
    throw version > format.version
      ? new FleetgateError(
          "store-unusable",
          `${place} was written by a newer fleetgate (format ${version})`,
          "Upgrade fleetgate here.",
        )
      : new FleetgateError("store-unusable", `${place} is damaged`, format.recovery, {}, { cause });
  }

  function encode(writers: string[], state: State): Required<typeof latest> {
    const value = JSON.stringify({
      format: `fleetgate-${format.name}`,
      version: format.version,
      writers,
      state,
    });
    const full = store.capacity !== undefined && new TextEncoder().encode(value).length > store.capacity;
    const less = full ? format.shed?.(state) : undefined;
    return less === undefined ? { value, writers, state } : encode(writers, less);
  }

  /** Refuses a state that `decode` would call damaged, such as one with NaN, which JSON stores as null. */
  function checkReadable(state: State, before: State): void {
    const faultsOf = (part: unknown) => v.safeParse(format.schema, JSON.parse(JSON.stringify(part))).issues;
    // The whole has the last word, as a list may need the items that were left out.
    const issues = faultsOf(withoutKeptItems(state, before)) && faultsOf(state);
    if (!issues) return;
    throw new FleetgateError(
      "bug",
      `The ${format.name} at ${store.locate(key)} was not changed, as its "${v.getDotPath(issues[0])}" could not have been read back`,
      "This is a bug in fleetgate. Please report it, with the call that led to it.",
    );
  }

  async function load() {
    const { value, version, now } = await store.read(key);
    if (value !== latest.value) latest = decode(value);
    recent = { ...latest, version, now, at: runtime.clock.now() };
    return recent;
  }

  /**
   * The record, and what `rule` makes of it. A snapshot younger than the store's lag is as good as a new one, but
   * only for a rule that writes, since it is the swap that proves it current.
   */
  async function decide<Decision>(rule: Rule<State, Decision>, tried: ReadonlyMap<string, Decision>) {
    const guess = recent;
    const age = runtime.clock.now() - (guess?.at ?? 0);
    if (guess && tried.size === 0 && age < store.lagMs) {
      const [next, decision] = await (async () => rule(guess.state, guess.now + age))().catch(() => []);
      if (next !== undefined && next !== guess.state)
        return { ...guess, next, decision: decision as Decision };
    }
    const read = await load();
    const winner = read.writers.find((writer) => tried.has(writer));
    const [next, decision] = winner
      ? [read.state, tried.get(winner) as Decision]
      : await rule(read.state, read.now);
    return { ...read, next, decision };
  }

  async function update<Decision>(rule: Rule<State, Decision>): Promise<Decision> {
    const tried = new Map<string, Decision>();
    while (tried.size < (store.backoffMs > 0 ? LOSSES.withBackoff : LOSSES.without)) {
      const { state, writers, version, now, at, next, decision } = await decide(rule, tried);
      if (next === state) return decision;
      const writer = randomId(runtime, 8);
      const encoded = encode([writer, ...writers].slice(0, WRITERS), next);
      checkReadable(encoded.state, state);
      recent = undefined;
      const swapped = await store.swap(key, version, encoded.value, format.keepMs);
      if (swapped !== undefined) {
        latest = encoded;
        recent = {
          ...latest,
          version: swapped,
          now: now + runtime.clock.now() - at,
          at: runtime.clock.now(),
        };
        return decision;
      }
      // Not abortable: the swap may have won, and only the next read can tell.
      if (store.backoffMs > 0) {
        await runtime.clock.sleep(
          backoff(runtime, store.backoffMs, tried.size, store.backoffMs * LONGEST_BACKOFF),
        );
      }
      tried.set(writer, decision);
    }
    throw new FleetgateError(
      "store-unavailable",
      `The ${format.name} at ${store.locate(key)} could not be changed in ${tried.size} tries`,
      'Try again. A fleet this busy is better served by a redis:// "store".',
      { passing: true },
    );
  }

  return { read: load, update: (rule) => oneAtATime(update, rule) as Promise<never> };
}
