import { Refusal } from "../model/writes/rules.ts";
import type { RestRequest } from "./route.ts";

type Guard<T> = (value: unknown) => value is T;

/** A field of the request's body, or a 422 if it is of the wrong kind. Null counts as missing. */
export function optional<T>({ body }: RestRequest, name: string, fits: Guard<T>): T | undefined {
  const value = object(body) ? body[name] : undefined;
  if (value == null) return undefined;
  if (fits(value)) return value;
  throw new Refusal(
    422,
    `Invalid request.\n\nFor 'properties/${name}', ${JSON.stringify(value)} is not valid.`,
  );
}

/** As {@link optional}, but a missing field is a 422 too. */
export function required<T>(request: RestRequest, name: string, fits: Guard<T>): T {
  const value = optional(request, name, fits);
  if (value === undefined) throw new Refusal(422, `Invalid request.\n\n"${name}" wasn't supplied.`);
  return value;
}

/** Accepts a string. */
export function text(value: unknown): value is string {
  return typeof value === "string";
}

/** Accepts a list of strings. */
export function texts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every(text);
}

/** Accepts a whole number. */
export function integer(value: unknown): value is number {
  return Number.isInteger(value);
}

/** Accepts a boolean. */
export function flag(value: unknown): value is boolean {
  return typeof value === "boolean";
}

/** Accepts a JSON object. */
export function object(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Accepts a list of JSON objects. */
export function objects(value: unknown): value is Record<string, unknown>[] {
  return Array.isArray(value) && value.every(object);
}

/** Accepts any of some words. */
export function oneOf<const T extends string>(...words: T[]): Guard<T> {
  return (value): value is T => words.some((word) => word === value);
}
