import type { Action } from "./action.ts";

export type { Action };

/** GitHub's limits on text, in characters. */
export const MAX_TEXT = { title: 256, body: 65_536 } as const;

/** The ways to merge a pull request, in order of preference. */
export const MERGE_METHODS = ["squash", "merge", "rebase"] as const;

/** What a field holds. An `item` is an issue or pull request: `12`, `"other/repo#12"`, or `"$name"`. */
export type FieldKind =
  | "title"
  | "body"
  | "text"
  | "names"
  | "flag"
  | "inputs"
  | "repo"
  | "id"
  | "item"
  | "comment"
  | readonly string[];

/** One field of an op. */
export interface Field {
  readonly kind: FieldKind;
  readonly optional?: boolean;
}

/** An action's fields with their references resolved, by the paths that a {@link Leg} names. */
export type Values = Readonly<Record<string, unknown>>;

/** The parts of GitHub's REST objects that evidence is read from. */
export interface Shown {
  readonly id?: number;
  readonly title?: string;
  readonly body?: string | null;
  readonly state?: string;
  readonly state_reason?: string | null;
  readonly draft?: boolean;
  readonly merged?: boolean;
  readonly auto_merge?: unknown;
  /** Present on an issue that is a pull request. */
  readonly pull_request?: unknown;
  readonly head?: { readonly ref: string };
  readonly repository_url?: string;
  readonly labels?: readonly { readonly name: string }[];
  readonly assignees?: readonly { readonly login: string }[];
  readonly requested_reviewers?: readonly { readonly login: string }[];
  readonly requested_teams?: readonly { readonly slug: string }[];
}

/** A read that shows whether a write has taken effect. */
export interface WriteProof {
  readonly path: string;
  shows(shown: Shown & readonly Shown[], values: Values): boolean;
}

/**
 * One request of an op. Paths name values: a field, `FIELD.id` or `FIELD.node` for an item's ids,
 * `created` for what the op's first request made, and `each` for the current entry of a list.
 */
export interface Leg {
  /** `METHOD /path` under the repository, with `{paths}`; or `mutation NAME`. */
  readonly route: string;
  /** GitHub's parameters, each with the path of its value. */
  readonly send?: Readonly<Record<string, string>>;
  /** Sent only if this field is given. */
  readonly when?: string;
  /** Sent once for each entry of this field. */
  readonly each?: string;
  readonly evidence?: WriteProof;
  /** What GitHub's reply shows that it silently left out. */
  readonly ignored?: (reply: Shown, values: Values) => string[];
}

/** One row of the op table. */
export interface Op {
  readonly summary: string;
  readonly fields: Readonly<Record<string, Field>>;
  /** Optional fields, of which at least one is needed. */
  readonly oneOf?: readonly string[];
  readonly legs: readonly [Leg, ...Leg[]];
  /** What its first request makes, which then carries a marker. */
  readonly creates?: "issue" | "pull-request" | "comment";
  readonly moves?: "issue";
  /** Whether it merges a pull request, now or once the checks pass. */
  readonly merges?: boolean;
}

/** An {@link Action} as the code that goes by the op table reads it: with its fields by name. */
export interface AnyAction {
  readonly op: string;
  readonly repo?: string;
  readonly as?: string;
  readonly [field: string]: unknown;
}

/** An ordered list of write actions, sent as one. */
export interface Stroke {
  /** Sending the same id again finishes what is missing and repeats nothing. */
  readonly requestId?: string;
  readonly repo?: string;
  readonly actions: readonly Action[];
}

/** Whether a request is a POST that carries prose. */
function postsProse(method: string, parameters: readonly string[]): boolean {
  return method === "POST" && parameters.some((name) => name === "title" || name === "body");
}

/** Whether an op's first request is one that GitHub's content limits count. */
export function isContentCreating({ legs: [{ route, send = {} }], creates, moves }: Op): boolean {
  const method = route.startsWith("mutation ") ? "POST" : route.replace(/ .*/, "");
  return postsProse(method, Object.keys(send)) || creates === "issue" || moves === "issue";
}
