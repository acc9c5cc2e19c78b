import type { AnyAction, Op } from "./op.ts";
import { OPS } from "./ops.ts";

/** A field that points at something: by number, or by the position of the action that creates it. */
export type ItemReference = { readonly repo?: string; readonly number: number } | { readonly index: number };

/** `{{name}}` in a body. */
export const PLACEHOLDER: RegExp = /\{\{([\w-]+)\}\}/g;

/** The position of each action that has a name. */
export function namedActions(actions: readonly AnyAction[]): Map<string, number> {
  return new Map(actions.flatMap(({ as }, index) => (as === undefined ? [] : [[as, index] as const])));
}

/** Reads a valid `item` or `comment` field. */
export function referenceOf(value: unknown, names: ReadonlyMap<string, number>): ItemReference {
  if (typeof value === "number") return { number: value };
  const text = String(value);
  if (text.startsWith("$")) return { index: names.get(text.slice(1)) ?? -1 };
  const [repo, number] = text.split("#");
  return { repo, number: Number(number) };
}

/** The fields of `op` that hold a reference. The first is what the action is about. */
export function referenceFields(op: Op): string[] {
  return Object.keys(op.fields).filter(
    (name) => op.fields[name]?.kind === "item" || op.fields[name]?.kind === "comment",
  );
}

/** Every repository that valid `actions` name. */
export function reposTouched(actions: readonly AnyAction[], home: () => string): string[] {
  const repos = actions.flatMap((action) => [
    action.repo ?? home(),
    ...Object.entries(OPS[action.op]?.fields ?? {}).flatMap(([name, { kind }]) => {
      const value = action[name];
      if (typeof value !== "string") return [];
      return kind === "repo"
        ? [value]
        : kind === "item" && value.includes("/")
          ? [value.replace(/#.*/, "")]
          : [];
    }),
  ]);
  return [...new Set(repos.map((repo) => repo.toLowerCase()))];
}
