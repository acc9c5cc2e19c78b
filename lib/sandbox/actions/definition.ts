import * as v from "valibot";
import { parse } from "yaml";
import { MINUTE_MS } from "../../core/time.ts";
import { compileTemplate, type Template } from "./template.ts";

/** What the sandbox reads of a workflow file. */
export interface Definition {
  readonly name: string;
  readonly runName: Template | undefined;
  /** Whether a repository dispatch of this type starts it. */
  readonly listensTo: (type: string) => boolean;
  readonly group: Template | undefined;
  /** Whether `queue: max` lets more than one run wait. */
  readonly queues: boolean;
  readonly timeoutMs: number;
  /** Of the workflow, the job and its last step. */
  readonly env: readonly (readonly [name: string, value: Template])[];
}

const template = v.pipe(
  v.nullable(v.union([v.string(), v.number(), v.boolean()])),
  v.transform(compileTemplate),
);
const env = v.optional(v.record(v.string(), template), {});
const names = v.union([
  v.array(v.string()),
  v.pipe(
    v.string(),
    v.transform((name) => [name]),
  ),
]);
const concurrency = v.optional(
  v.union([
    v.pipe(
      v.string(),
      v.transform((group) => ({ group: compileTemplate(group), queue: undefined })),
    ),
    v.object({ group: template, queue: v.optional(v.picklist(["single", "max"])) }),
  ]),
);
const JOB = v.object({
  concurrency,
  env,
  "timeout-minutes": v.optional(v.number(), 360),
  steps: v.optional(v.array(v.object({ env: v.optional(v.unknown()) })), []),
});
const FILE = v.object({
  name: v.optional(v.string()),
  "run-name": v.optional(template),
  on: v.union([names, v.object({ repository_dispatch: v.nullish(v.object({ types: v.optional(names) })) })]),
  concurrency,
  env,
  jobs: v.record(v.string(), JOB),
});

/** Reads a workflow file. Throws if it is malformed, or needs more than the sandbox models. */
export function readDefinition(path: string, yamlText: string): Definition {
  const file = v.parse(FILE, parse(yamlText));
  const [job, ...others] = Object.values(file.jobs);
  if (!job || others.length > 0) throw new RangeError(`Cannot install ${path}: expected exactly one job`);
  const { group, queue } = file.concurrency ?? job.concurrency ?? {};
  return {
    name: file.name ?? path,
    runName: file["run-name"],
    listensTo: (type) => listensTo(file.on, type),
    group,
    queues: queue === "max",
    timeoutMs: job["timeout-minutes"] * MINUTE_MS,
    env: Object.entries({ ...file.env, ...job.env, ...v.parse(env, job.steps.at(-1)?.env) }),
  };
}

function listensTo(on: v.InferOutput<typeof FILE>["on"], type: string): boolean {
  if (Array.isArray(on)) return on.includes("repository_dispatch");
  return on.repository_dispatch !== undefined && (on.repository_dispatch?.types?.includes(type) ?? true);
}
