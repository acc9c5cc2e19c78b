import { FleetgateError } from "../../core/errors.ts";
import { refOf, sameName } from "../../core/names.ts";
import type { Item, Journal } from "../../core/strokes/journal.ts";
import { withMarker } from "../../core/strokes/marker.ts";
import type { Action, AnyAction, Values } from "../../core/strokes/op.ts";
import type { Step } from "../../core/strokes/pacing.ts";
import { namedActions, PLACEHOLDER, referenceFields, referenceOf } from "../../core/strokes/references.ts";
import type { Context } from "../context.ts";
import type { GitHubRequest } from "../ports/platform.ts";

/** A valid Stroke whose every action names its repository. */
export interface ValidStroke {
  /** Whether another host may be sending the same Stroke at this moment. */
  readonly contested?: boolean;
  readonly requestId: string;
  readonly digest: string;
  readonly actions: readonly (Action & AnyAction & { readonly repo: string })[];
  readonly steps: readonly Step[];
  /** Do not follow an issue that has moved: its new repository is not one that the sender was checked for. */
  readonly confined?: boolean;
}

/** A step made concrete. */
export interface Resolved {
  readonly request: GitHubRequest;
  readonly values: Values;
  /** The path of its evidence, if it leaves any to read. */
  readonly evidence: string | undefined;
}

/** Where a reference points. Only what this Stroke created is known in full. */
type ItemTarget = Pick<Item, "repo" | "number"> & Partial<Item> & { readonly index?: number };

/** Turns steps into requests, looking up the ids that GitHub wants in place of numbers. */
export interface Resolver {
  /** The issue, pull request or comment that an action is about, if it names one that exists by now. */
  subjectOf(step: Step, items: Journal["items"]): ItemTarget | undefined;
  resolve(step: Step, items: Journal["items"]): Promise<Resolved>;
}

const PATH = /\{([\w.]+)\}/g;

/** Creates the {@link Resolver} of one Stroke. */
export function createResolver(
  context: Context,
  { requestId, digest, actions, confined }: ValidStroke,
): Resolver {
  const { platform } = context;
  const names = namedActions(actions);
  const looked = new Map<string, Item | undefined>();

  function targetOf({ index }: Step, field: string, items: Journal["items"]): ItemTarget | undefined {
    const action = actions[index] as ValidStroke["actions"][number];
    const reference = field === "created" ? { index } : referenceOf(action[field], names);
    if (!("index" in reference)) return { repo: reference.repo ?? action.repo, number: reference.number };
    const item = items[reference.index];
    return item && { ...item, index: reference.index };
  }

  function subjectOf(step: Step, items: Journal["items"]): ItemTarget | undefined {
    const [field] = referenceFields(step.op);
    return field ? targetOf(step, field, items) : undefined;
  }

  async function idsOf(target: ItemTarget): Promise<Partial<Item> | undefined> {
    if (target.node) return target;
    const key = refOf(target, "");
    if (!looked.has(key))
      looked.set(key, (await platform.show(context, target.repo, `/issues/${target.number}`)).item);
    const item = looked.get(key);
    if (confined && item && !sameName(item.repo, target.repo)) {
      throw new FleetgateError(
        "github-refused",
        `${key} has moved to another repository`,
        "Name it where it is now.",
      );
    }
    return item;
  }

  function bodyOf(step: Step, repo: string, items: Journal["items"]): string | undefined {
    const body = (step.action.body as string | undefined)?.replace(PLACEHOLDER, (text, name) => {
      const index = names.get(name);
      if (index === undefined) return text;
      const item = items[index] ?? lost(step, text);
      return item.url.includes("#") ? item.url : refOf(item, repo);
    });
    // An edit of something that this Stroke created keeps its marker.
    const index = step.creates ? step.index : body === undefined ? undefined : subjectOf(step, items)?.index;
    return index === undefined ? body : withMarker(body ?? "", { requestId, index, digest });
  }

  async function lookUp(step: Step, path: string, repo: string, items: Journal["items"]): Promise<unknown> {
    const [field = "", part] = path.split(".");
    const kind = field === "created" ? "item" : step.op.fields[field]?.kind;
    const value = step.action[field];
    if (kind === "item" || kind === "comment") {
      const target = targetOf(step, field, items) ?? lost(step, String(value));
      if (part) return (await idsOf(target))?.[part as "id" | "node"];
      return kind === "comment" ? (target.id ?? target.number) : target.number;
    }
    if (field === "each") return step.each;
    if (kind === "body") return bodyOf(step, repo, items);
    if (part === "node") return (await platform.repository(context, String(value))).node;
    // Fresh, as a pull request against the old default branch would land its work there.
    if (part === "orDefaultBranch")
      return value ?? (await platform.repository(context, repo, { fresh: true })).defaultBranch;
    if (part === "upperCase") return (value as string | undefined)?.toUpperCase();
    return value;
  }

  async function resolve(step: Step, items: Journal["items"]): Promise<Resolved> {
    const { route, send = {}, evidence } = step.leg;
    const repo = subjectOf(step, items)?.repo ?? String(step.action.repo);
    const paths = [...`${route} ${evidence?.path}`.matchAll(PATH)].map(([, path]) => path as string);
    const values: Record<string, unknown> = { ...step.action };
    for (const path of new Set([...paths, ...Object.values(send)]))
      values[path] = await lookUp(step, path, repo, items);

    const fill = (template: string) =>
      template.replace(PATH, (_, path) => encodeURIComponent(String(values[path])));
    const parameters = Object.fromEntries(Object.entries(send).map(([name, path]) => [name, values[path]]));
    return {
      request: { repo, route: fill(route), parameters, confined },
      values,
      evidence: evidence && fill(evidence.path),
    };
  }

  return { subjectOf, resolve };
}

function lost({ index }: Step, name: string): never {
  throw new FleetgateError(
    "github-refused",
    `Action ${index + 1} needs ${name}, which an earlier sending created, but its marker is gone`,
    "Send the remaining actions with the real number, under a new requestId.",
  );
}
