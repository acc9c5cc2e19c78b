// A run's way from `pending` through `queued` and `in_progress` to `completed`.
import type { Repo } from "../model/records.ts";
import type { World } from "../model/world.ts";
import { envOf } from "./contexts.ts";
import { recordOutput } from "./output.ts";
import type { WorkflowRun } from "./records.ts";

type Outcome = Pick<WorkflowRun, "conclusion"> & Partial<Pick<WorkflowRun, "exitCode" | "error">>;

const MAX_PENDING = 100;

/** Ends what an active run is waiting for: its start delay, or its timeout and its runner. */
const stoppers = new WeakMap<WorkflowRun, (cancelled: boolean) => void>();

/** Adds a run, which starts, waits or is cancelled as its concurrency group allows. */
export function admitRun(world: World, repo: Repo, run: WorkflowRun): void {
  const [active, ...pending] = unfinished(repo, run.group);
  repo.runs.push(run);
  if (!active) start(world, repo, run);
  else if (!run.workflow.queues) for (const older of pending) cancelRun(world, repo, older);
  else if (pending.length >= MAX_PENDING) cancelRun(world, repo, run);
}

/** Cancels a run, unless it is completed. It completes at once, whether or not its runner ends. */
export function cancelRun(world: World, repo: Repo, run: WorkflowRun): void {
  complete(world, repo, run, { conclusion: "cancelled" });
}

function unfinished({ runs }: Repo, group: string): WorkflowRun[] {
  return group ? runs.filter((run) => run.group === group && run.status !== "completed") : [];
}

function start(world: World, repo: Repo, run: WorkflowRun): void {
  const timers = new AbortController();
  const job = new AbortController();
  // A sleep rejects only when the run has completed.
  const after = (ms: number, then: () => void) => world.clock.sleep(ms, timers.signal).then(then, () => {});
  stoppers.set(run, (cancelled) => {
    timers.abort();
    if (cancelled) job.abort();
  });
  run.status = "queued";
  after(run.workflow.startDelayMs, async () => {
    if (run.status !== "queued") return;
    run.status = "in_progress";
    run.startedAt = world.clock.now();
    after(run.workflow.timeoutMs, () => cancelRun(world, repo, run));
    complete(world, repo, run, await execute(run, job.signal));
  });
}

async function execute(run: WorkflowRun, signal: AbortSignal): Promise<Outcome> {
  const print = (line: string) => {
    if (run.status === "in_progress") recordOutput(run, line);
  };
  try {
    const exitCode = await run.workflow.runner({
      event: structuredClone(run.event),
      env: envOf(run),
      signal,
      print,
    });
    return { conclusion: exitCode === 0 ? "success" : "failure", exitCode };
  } catch (error) {
    return { conclusion: "failure", error };
  }
}

function complete(world: World, repo: Repo, run: WorkflowRun, outcome: Outcome): void {
  if (run.status === "completed") return;
  Object.assign(run, outcome, { status: "completed", endedAt: world.clock.now() });
  stoppers.get(run)?.(outcome.conclusion === "cancelled");
  const [next] = unfinished(repo, run.group);
  if (next?.status === "pending") start(world, repo, next);
}
