import * as v from "valibot";
import { Refusal } from "../model/writes/rules.ts";
import type { RestRequest } from "./route.ts";

/** A string. */
export const text: v.GenericSchema<string> = v.string();
/** A list of strings. */
export const texts: v.GenericSchema<string[]> = v.array(text);
/** A whole number. */
export const integer: v.GenericSchema<number> = v.pipe(v.number(), v.integer());
/** A boolean. */
export const flag: v.GenericSchema<boolean> = v.boolean();
/** A JSON object, which to valibot a list would be too. */
export const object: v.GenericSchema<Record<string, unknown>> = v.pipe(
  v.custom<Record<string, unknown>>((value) => !Array.isArray(value)),
  v.record(text, v.unknown()),
);

/** A field of the request's body, or a 422 if it is of the wrong kind. Null counts as missing. */
export function optional<T>({ body }: RestRequest, name: string, kind: v.GenericSchema<T>): T | undefined {
  const value = v.is(object, body) ? body[name] : undefined;
  if (value == null) return undefined;
  if (v.is(kind, value)) return value;
  throw new Refusal(
    422,
    `Invalid request.\n\nFor 'properties/${name}', ${JSON.stringify(value)} is not valid.`,
  );
}

/** As {@link optional}, but a missing field is a 422 too. */
export function required<T>(request: RestRequest, name: string, kind: v.GenericSchema<T>): T {
  const value = optional(request, name, kind);
  if (value === undefined) throw new Refusal(422, `Invalid request.\n\n"${name}" wasn't supplied.`);
  return value;
}
