/**
 * A stand-in GitHub and a manual clock, for testing a fleet without a network or a wait.
 *
 * @module
 */
export type {
  Annotation,
  DispatchEvent,
  Job,
  Runner,
  WorkflowOptions,
  WorkflowRun,
} from "./actions/records.ts";
export type { LandingActions } from "./landing-actions.ts";
export { createManualClock, type ManualClock } from "./manual-clock.ts";
export type { CheckOptions } from "./model/checks.ts";
export type { Files, History } from "./model/history.ts";
export type { PushOptions } from "./model/pushes.ts";
export type {
  Checks,
  Comment,
  Issue,
  Label,
  MergeMethod,
  Permission,
  PullRequest,
  Repo,
} from "./model/records.ts";
export type { Check, CheckState, Push, Review, Rules, Thread } from "./model/review-records.ts";
export type { IssueSeed, PullRequestSeed, RepoSeed } from "./model/seed.ts";
export { relayRunner } from "./relay-runner.ts";
export { type Account, createSandbox, type Sandbox, type SandboxOptions } from "./sandbox.ts";
export type { SandboxRepo } from "./sandbox-repo.ts";
export type { ContentLimits } from "./transport/content-limits.ts";
export type { LoggedRequest, Reply } from "./transport/exchange.ts";
export type { Fault, Injection } from "./transport/faults.ts";
export type { Listener } from "./transport/listen.ts";
export type { Latency } from "./transport/pipeline.ts";
export { RATE_LIMITS, type RateLimitSpelling } from "./transport/rate-limits.ts";
