// Strict stand-ins for tap's `match`, and for `rejects` and `throws`, which use it. Tap takes a string
// as a substring and a list as a prefix, so "done" passes for "already-done" and `[]` for any list.
import { inspect } from "node:util";

const PRIMITIVES = new Map([
  [String, "string"],
  [Number, "number"],
  [Boolean, "boolean"],
  [Function, "function"],
]);

const isObject = (value) => typeof value === "object" && value !== null;
const show = (value) => inspect(value, { depth: 4, breakLength: Infinity });

function isKind(found, kind) {
  if (PRIMITIVES.has(kind)) return typeof found === PRIMITIVES.get(kind) && !Number.isNaN(found);
  return kind.prototype !== undefined && found instanceof kind;
}

/**
 * One line for each place where `found` departs from `pattern`. An object may have more keys than its
 * pattern. A list has its pattern's length, a RegExp tests a string, a class tests the kind of a value,
 * and everything else is equal.
 */
export function differences(found, pattern, path = "value") {
  const unless = (holds) => (holds ? [] : [`${path}: wanted ${show(pattern)}, found ${show(found)}`]);
  if (found === pattern) return [];
  if (pattern instanceof RegExp) return unless(typeof found === "string" && found.search(pattern) !== -1);
  if (typeof pattern === "function") return unless(isKind(found, pattern));
  if (!isObject(pattern) || !isObject(found)) return unless(Object.is(found, pattern));
  if (Array.isArray(pattern)) {
    if (!Array.isArray(found) || found.length !== pattern.length) return unless(false);
    return pattern.flatMap((item, index) => differences(found[index], item, `${path}[${index}]`));
  }
  // A Date, a Map or an Error has no keys to compare, so it would match anything.
  if (Object.prototype.toString.call(pattern) !== "[object Object]") return unless(false);
  return Object.entries(pattern).flatMap(([key, item]) => differences(found[key], item, `${path}.${key}`));
}

/** Asserts that `found` has no `differences` from `pattern`. */
export function matches(t, found, pattern, message = "should match") {
  const lines = differences(found, pattern);
  // Tap then reports the caller's line.
  t.currentAssert = matches;
  return t.ok(lines.length === 0, message, { differences: lines });
}

function matchesError(t, error, pattern, message) {
  matches(t, pattern instanceof RegExp ? error.message : error, pattern, message);
  return error;
}

/** Asserts that `run` throws an error that matches, and returns it. A RegExp tests the error's message. */
export function throws(t, run, pattern, message) {
  return matchesError(t, t.throws(run, message), pattern, message);
}

/** Like `throws`, for a promise or an async function. */
export async function rejects(t, promise, pattern, message) {
  return matchesError(t, await t.rejects(promise, message), pattern, message);
}
