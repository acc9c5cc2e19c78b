// Plain records of GitHub Actions. Times are Unix milliseconds.
import type { Definition } from "./definition.ts";

/** The `repository_dispatch` event, as a job finds it in `github.event`. */
export interface DispatchEvent {
  readonly action: string;
  readonly client_payload: Record<string, unknown>;
  readonly sender: { readonly login: string; readonly type: "User" | "Bot" };
  readonly repository: { readonly full_name: string };
}

/** What a {@link Runner} is given. */
export interface Job {
  readonly event: DispatchEvent;
  /** The workflow's evaluated `env`, with `GITHUB_REPOSITORY` and `GITHUB_RUN_ID`. */
  readonly env: Record<string, string>;
  /** Fires at the job's timeout, or when the run is cancelled. */
  readonly signal: AbortSignal;
  /** Writes to the job's output, where a workflow command becomes an annotation. */
  print(line: string): void;
}

/** Stands in for the last step of a workflow's job, and gives its exit code. */
export type Runner = (job: Job) => number | Promise<number>;

/** What a workflow is installed with. */
export interface WorkflowOptions {
  secrets?: Readonly<Record<string, string>>;
  vars?: Readonly<Record<string, string>>;
  /** How long a run stays `queued` once its concurrency group is free. The default is 5 seconds. */
  startDelayMs?: number;
}

/** An installed workflow. */
export interface Workflow extends Definition, Required<WorkflowOptions> {
  readonly id: number;
  readonly path: string;
  readonly runner: Runner;
  /** The value of `github.token`. */
  readonly token: string;
}

/** A note that a job left. As on GitHub, `::error` has the level `failure`. */
export interface Annotation {
  readonly level: "notice" | "warning" | "failure";
  readonly title: string;
  readonly message: string;
}

/** One run of a workflow, which has one job. */
export interface WorkflowRun {
  readonly id: number;
  /** Also the id of the job's check run. */
  readonly jobId: number;
  readonly workflow: Workflow;
  readonly event: DispatchEvent;
  readonly displayTitle: string;
  /** The concurrency group, in lower case. Empty for none. */
  readonly group: string;
  status: "pending" | "queued" | "in_progress" | "completed";
  conclusion: "success" | "failure" | "cancelled" | null;
  readonly createdAt: number;
  /** When the runner was called. */
  startedAt: number | null;
  endedAt: number | null;
  readonly annotations: Annotation[];
  /** The printed lines that were not annotations. */
  readonly log: string[];
  /** Null unless the runner returned before the run completed. */
  exitCode: number | null;
  /** What the runner threw. */
  error?: unknown;
}
