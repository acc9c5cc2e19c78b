// Seeded ways to damage an input that is sound.
import { Buffer } from "node:buffer";

/** Values of the wrong type or size, and some that mean something to JavaScript or to fleetgate. */
export const VALUES = [
  ...[null, true, 0, -1, 1.5, 1e30, [], [[]], [null], {}],
  ...["", " ", "$", "$spec", "{{spec}}", "3s", "a/b", "a:b", "../..", "__proto__", "constructor"],
  "x".repeat(70_000),
];

/** The bytes at which a length, a flag or a number of varying length changes its meaning. */
const EDGES = [0x00, 0x01, 0x30, 0x66, 0x7f, 0x80, 0xff];

/** `text` with `edits` of `pieces` put in. Now and then a piece is repeated, up to `most` times. */
export function damagedText(random, text, pieces, edits, most = 2000) {
  let damaged = text;
  for (let left = edits; left > 0; left--) {
    const at = random.below(damaged.length + 1);
    const piece = random.pick(pieces).repeat(random.chance(0.02) ? random.below(most) : 1);
    damaged = damaged.slice(0, at) + piece + damaged.slice(at + random.below(3));
  }
  return damaged;
}

/** JSON in which each value, item and key is replaced or lost at `rate`. Other strings go through `onText`. */
export function damagedValue(random, value, rate, onText = (text) => text) {
  const within = (item) => damagedValue(random, item, rate, onText);
  if (random.chance(rate)) return structuredClone(random.pick(VALUES));
  if (typeof value === "string") return onText(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.filter(() => !random.chance(rate)).map(within);
  const key = (name) => (random.chance(rate) ? String(random.pick(VALUES)) : name);
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [key(name), within(item)]));
}

/** `bytes` with one bit, byte or stretch changed, or cut short. */
export function damagedBytes(random, bytes) {
  const at = random.below(bytes.length);
  const spliced = (lost, ...added) =>
    Buffer.concat([bytes.subarray(0, at), ...added, bytes.subarray(at + lost)]);
  return random.pick([
    () => spliced(1, Buffer.of(bytes[at] ^ (1 << random.below(8)))),
    () => spliced(1, Buffer.of(random.pick(EDGES))),
    () => spliced(0, Buffer.alloc(1 + random.below(200), random.pick(EDGES))),
    () => spliced(0, bytes.subarray(random.below(at), at)),
    () => spliced(1 + random.below(30)),
    () => spliced(bytes.length),
  ])();
}
