import * as v from "valibot";
import { FleetgateError } from "../../core/errors.ts";
import { LONGEST_REFERENCE, MAX_ACTIONS, MAX_BODY, MAX_REQUEST_ID } from "../../core/strokes/marker.ts";
import {
  type Action,
  type AnyAction,
  type Field,
  type FieldKind,
  MAX_TEXT,
  type Op,
  type Stroke,
} from "../../core/strokes/op.ts";
import { OPS } from "../../core/strokes/ops.ts";
import { PLACEHOLDER, referenceFields } from "../../core/strokes/references.ts";
import {
  choice,
  issueNumber,
  list,
  matching,
  name,
  object,
  repository,
  suggest,
  validate,
  whole,
} from "../validate.ts";

const characters = (text: string) => [...text].length;

const upTo = (most: number, why = "") =>
  v.check(
    (text: string) => text.length <= most || characters(text) <= most,
    `Shorten it to ${most} characters${why}.`,
  );

const id = whole(1, Number.MAX_SAFE_INTEGER);
/** Goes into a URL's path, where `..` would name something else. */
const segment = v.pipe(name, upTo(255), v.regex(/[^.]/, "Write a name."));

const ITEM_FIX = 'Write 12, "other/repo#12" or "$name".';
const COMMENT_FIX = 'Write its id, or "$name".';

/** `"12"` and `"#12"` become 12, so that all three are the same action. */
const item = v.pipe(
  v.union(
    [issueNumber, matching(/^(\$[\w-]+|(([\w-]+\/(?!\.+#)[\w.-]+)?#)?[1-9]\d{0,8})$/, ITEM_FIX)],
    ITEM_FIX,
  ),
  v.transform((value) => Number(String(value).replace(/^#/, "")) || value),
);

const KINDS: Record<Extract<FieldKind, string>, v.GenericSchema> = {
  title: v.pipe(name, upTo(MAX_TEXT.title)),
  body: v.pipe(
    v.string("Write text, in quotes."),
    upTo(MAX_BODY, `: GitHub's ${MAX_TEXT.body}, less a hidden marker`),
  ),
  text: segment,
  names: v.pipe(list(segment), v.maxLength(100, "Name at most 100.")),
  flag: v.boolean("Write true or false."),
  inputs: v.record(
    v.string(),
    v.union([v.string(), v.number(), v.boolean()], "Write text, a number or a flag."),
    "Write an object.",
  ),
  repo: repository,
  id,
  item,
  comment: v.union([id, matching(/^\$[\w-]+$/, COMMENT_FIX)], COMMENT_FIX),
};

function fieldSchema({ kind, optional }: Field): v.GenericSchema {
  const schema = typeof kind === "string" ? KINDS[kind] : choice(kind);
  return optional ? v.optional(schema) : schema;
}

function actionSchema({ fields, creates }: Op): v.GenericSchema {
  return object<Record<string, v.GenericSchema>>({
    op: choice(Object.keys(OPS)),
    repo: v.optional(repository),
    ...(creates && { as: v.optional(matching(/^[\w-]{1,100}$/, "Use letters, digits, - and _.")) }),
    ...Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, fieldSchema(field)])),
  });
}

/** A `requestId`, which must be safe inside an HTML comment and a run's name. */
export const requestIdSchema = matching(
  new RegExp(`^(?!.*--)\\w[\\w.:/-]{0,${MAX_REQUEST_ID - 1}}$`),
  `Use up to ${MAX_REQUEST_ID} letters, digits and . : / _ -, with no "--".`,
);

const strokeSchema = object({
  requestId: v.optional(requestIdSchema),
  repo: v.optional(repository),
  actions: v.pipe(
    list(v.unknown()),
    v.minLength(1, "Give at least one action."),
    v.maxLength(MAX_ACTIONS, `Send at most ${MAX_ACTIONS} actions in one Stroke.`),
  ),
});

const opSchema = v.object({ op: choice(Object.keys(OPS)) }, 'Write an object with an "op".');

/** Checks a whole Stroke, and throws its first fault, naming the action and the field. */
export function validateStroke(input: unknown): Stroke {
  const stroke = validate(strokeSchema, input, "The Stroke");
  const created = new Map<string, Op["creates"]>();
  const actions = stroke.actions.map((raw, index) => {
    const { op } = validate(opSchema, raw, `Action ${index + 1}`);
    const subject = `Action ${index + 1} (${op})`;
    const row = OPS[op] as Op;
    const action = validate(actionSchema(row), raw, subject) as AnyAction;
    const fault = faultOf(action, row, created);
    if (fault)
      throw new FleetgateError("invalid-input", `${subject}: "${fault[0]}" ${fault[1]}`, fault[2], {
        field: fault[0],
      });
    if (action.as) created.set(action.as, row.creates);
    return action;
  });
  const early = findEarlyPlaceholder(actions, created);
  if (early) throw new FleetgateError("invalid-input", early, "Create it first.", { field: "body" });
  return { ...stroke, actions: actions as Action[] };
}

/** The faults that no single field shows: the field, what is wrong, and the fix. */
function faultOf(
  action: AnyAction,
  op: Op,
  created: Map<string, Op["creates"]>,
): [string, string, string] | undefined {
  if (action.as && created.has(action.as))
    return ["as", "is the name of an earlier action", "Choose another."];

  for (const field of referenceFields(op)) {
    const value = action[field];
    if (typeof value !== "string" || !value.startsWith("$")) continue;
    const fitting = [...created].filter(
      ([, kind]) =>
        (kind === "comment") === (field === "comment") && (field !== "pr" || kind === "pull-request"),
    );
    const names = fitting.map(([name]) => `$${name}`);
    if (names.includes(value)) continue;
    const fix = names.length > 0 ? suggest(value, names) : 'Name the action that creates it, with "as".';
    return [field, `names ${value}, but no earlier action creates such a thing by that name`, fix];
  }

  const blank = (value: unknown) =>
    Array.isArray(value) ? value.length === 0 : typeof value === "string" && value.trim() === "";
  const fields = Object.entries(op.fields);
  const [empty] = fields.find(([name, { optional }]) => !optional && blank(action[name])) ?? [];
  if (empty) return [empty, "is empty", "Fill it in, or drop the action."];

  const [first] = op.oneOf ?? [];
  if (
    first &&
    op.oneOf?.every((name) => action[name] === undefined || (name !== "body" && blank(action[name])))
  ) {
    return [first, "is missing", `Give at least one of: ${op.oneOf.join(", ")}.`];
  }

  const body = String(action.body ?? "");
  const growth =
    [...body.matchAll(PLACEHOLDER)].filter(([, name]) => created.has(name ?? "")).length * LONGEST_REFERENCE;
  if (growth > 0 && characters(body) + growth > MAX_BODY)
    return ["body", "may pass GitHub's limit once its {{names}} are filled in", "Shorten it."];
  return undefined;
}

function findEarlyPlaceholder(
  actions: readonly AnyAction[],
  all: ReadonlyMap<string, unknown>,
): string | undefined {
  const later = new Set(all.keys());
  for (const [index, { op, as, body }] of actions.entries()) {
    const [early] =
      [...String(body ?? "").matchAll(PLACEHOLDER)].find(([, name]) => later.has(name ?? "")) ?? [];
    if (early) return `Action ${index + 1} (${op}): "body" names ${early} before it is created`;
    if (as) later.delete(as);
  }
  return undefined;
}
