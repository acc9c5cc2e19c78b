import type { Grading } from "../core/claims/grades.ts";
import type { Gate } from "../core/gate/verdict.ts";
import type { RelayOutcome } from "../core/relay/outcome.ts";
import type { Stroke } from "../core/strokes/op.ts";
import type { Diagram } from "../core/tickets/diagram.ts";
import type { Explanation } from "../core/tickets/explanation.ts";
import type { Frontier } from "../core/tickets/frontier.ts";
import { type Claim, openClaim } from "../shell/claims/claim.ts";
import {
  type ClaimReport,
  deliver,
  type EndOptions,
  handOff,
  type ReleaseOptions,
  recordGrades,
  release,
  renew,
} from "../shell/claims/commands.ts";
import { type SweepReport, sweep } from "../shell/claims/sweep.ts";
import type { DryRun } from "../shell/context.ts";
import { type LaneOptions, type LaneReport, lanes } from "../shell/gate/lanes.ts";
import type { GateOptions } from "../shell/gate/passage.ts";
import { gate } from "../shell/gate/queue.ts";
import { type Next, type NextOptions, next } from "../shell/intake/next.ts";
import {
  type Announcement,
  announceWrites,
  execPaced,
  type PaceStatus,
  paceStatus,
} from "../shell/pace/commands.ts";
import type { PublishReport } from "../shell/plans/publish.ts";
import { execOpening, type Opened, type OpenOptions, openPull } from "../shell/pulls/open.ts";
import { writeByRelay } from "../shell/relay/send.ts";
import type { RunReport } from "../shell/run/run.ts";
import type { Secrets } from "../shell/secrets.ts";
import { type Status, status } from "../shell/status.ts";
import { type StrokeReport, write } from "../shell/strokes/write.ts";
import { explain } from "../shell/tickets/explain.ts";
import { frontier } from "../shell/tickets/frontier.ts";
import { type GuardReport, guard } from "../shell/tickets/guard.ts";
import { connect } from "./connect.ts";
import type { InstallOptions } from "./host/install.ts";
import { type InitReport, init } from "./init.ts";
import { type CheckReport, checkPaths, graphOf, publishFolder } from "./plans/plans.ts";
import { executeOnRunner, installRelay, type RelayInstallOptions, type RelayInstallReport } from "./relay.ts";
import { setupCommand } from "./run/commands.ts";
import { type HostRunOptions, runOnHost } from "./run/run.ts";
import type { FleetOptions } from "./setup.ts";

/** One worker's door to the fleet. Each method returns what its command prints with `--json`. */
export interface Fleet {
  /** The Tickets that can be taken now, and why not the others: of every Candidate, or only of `numbers`. */
  frontier(numbers?: readonly number[]): Promise<Frontier>;
  /** Why one issue can or cannot be taken, down its chain of blockers. */
  explain(number: number): Promise<Explanation>;
  /** Reads Ticket files as the Guards would, and plan folders as `publish` would. It needs no token. */
  check(paths: readonly string[]): Promise<CheckReport>;
  /** Creates what GitHub lacks of the plan in a folder: the Spec, its Tickets, their links, and last their labels. */
  publish(dir: string, options?: DryRun): Promise<PublishReport>;
  /** The dependency graph of a Spec, by its number; of a plan's folder; or of every Candidate and Claim. */
  graph(source?: number | string): Promise<Diagram>;
  /** Creates the labels and writes the conventions. Safe to repeat. */
  init(options?: InstallOptions): Promise<InitReport>;

  /** Claims the best Ticket. With nothing to take, `claim` is null. */
  next(options?: NextOptions): Promise<Next>;
  /** The Claim that another process made, by its id. Throws `claim-lost` unless it is still held. */
  claim(id: string): Promise<Claim>;
  /** Extends a Claim, by its id. */
  renew(claim: string, options?: DryRun & { ttl?: string }): Promise<ClaimReport>;
  /** Records how a Claim's criteria came out. */
  grade(claim: string, grading: Grading & DryRun): Promise<ClaimReport>;
  /** Says that a Claim's pull request is open. */
  deliver(claim: string, options?: DryRun): Promise<ClaimReport>;
  /** Gives a Claim back to the fleet. With `force`, name its issue by number. */
  release(claim: string | number, options?: ReleaseOptions): Promise<ClaimReport>;
  /** Gives a Claim to a human. With `force`, name its issue by number. */
  handOff(claim: string | number, options: EndOptions & { reason: string }): Promise<ClaimReport>;
  /** Finishes what merges, humans and crashes have left undone. */
  sweep(options?: DryRun): Promise<SweepReport>;
  /** Warns the issues that trip a Guard, once each. */
  guard(numbers?: readonly number[], options?: DryRun): Promise<GuardReport>;
  /** Who holds what, the queue and the pace. */
  status(): Promise<Status>;

  /** Drains the Frontier: claims Tickets, calls `work` and `verify` for each, and can land the result. */
  run(options: HostRunOptions): Promise<RunReport>;

  /** Whether a pull request may be opened now. */
  gate(): Promise<Gate>;
  readonly pr: {
    /** Opens a pull request, or throws `gate-closed`. Asked again, it returns the same one. */
    open(options: OpenOptions): Promise<Opened>;
    /** Runs `work`, which opens a pull request by its own means, or throws `gate-closed`. */
    exec<T>(
      work: (turn: { env: Record<string, string>; signal: AbortSignal }) => Promise<T>,
      options?: GateOptions,
    ): Promise<T | undefined>;
  };
  /** Which kind of work to do now. */
  lanes(options?: LaneOptions): Promise<LaneReport>;

  /** Sends a Stroke at the fleet's pace, itself or through the Relay. If it stops short, the error's `details` hold the report. */
  write(stroke: Stroke, options?: DryRun & { relay?: boolean }): Promise<StrokeReport>;
  readonly relay: {
    /** Writes the Relay's workflow into the checkout. It needs no token. */
    install(options?: RelayInstallOptions): Promise<RelayInstallReport>;
    /** The workflow's side: checks and sends a dispatched Stroke. A refusal is returned, as its `error`. */
    execute(options?: DryRun & { event?: unknown }): Promise<RelayOutcome>;
  };
  readonly pace: {
    status(): Promise<PaceStatus>;
    /** Makes this caller's next `writes` a batch. */
    announce(writes: number, options?: DryRun): Promise<Announcement>;
    /** Runs `work` as one write. Pass `env` to a child process that may call fleetgate. */
    exec<T>(
      work: (turn: { env: Record<string, string> }) => Promise<T>,
      options?: { content?: boolean },
    ): Promise<T>;
    /** Stops the fleet after a rate-limit reply that fleetgate did not see, for `waitMs` if GitHub named it. */
    stop(waitMs?: number): Promise<void>;
  };
}

/**
 * Creates a {@link Fleet}. It never prints or exits; failures are thrown as `FleetgateError`.
 *
 * @example
 * const fleet = createFleet({ repo: "acme/shop" });
 * const { frontier, skipped } = await fleet.frontier();
 */
export function createFleet(options: FleetOptions = {}): Fleet {
  const context = connect(options);
  return scrubbing<Fleet>(context.secrets, {
    frontier: (numbers) => frontier(context, numbers),
    explain: (number) => explain(context, number),
    check: (paths) => checkPaths(context, paths),
    publish: (dir, options) => publishFolder(context, dir, options),
    graph: (source) => graphOf(context, source),
    init: (options) => init(context, context.host, options),

    next: (options) => next(context, options),
    claim: (id) => openClaim(context, id),
    renew: (claim, options) => renew(context, claim, options),
    grade: (claim, grading) => recordGrades(context, claim, grading),
    deliver: (claim, { dryRun } = {}) => deliver(context, claim, { dryRun }),
    release: (claim, options) => release(context, claim, options),
    handOff: (claim, options) => handOff(context, claim, options),
    sweep: ({ dryRun } = {}) => sweep(context, { dryRun, thorough: true }),
    guard: (numbers, options) => guard(context, numbers, options),
    status: () => status(context),

    run: (options) => runOnHost(context, { setup: setupCommand(context), ...options }),

    gate: () => gate(context),
    pr: {
      open: (options) => openPull(context, options),
      exec: (work, options) => execOpening(context, work, options),
    },
    lanes: (options) => lanes(context, frontier, options),

    async write(stroke, { dryRun, relay } = {}) {
      // The token must be known before the Stroke is scrubbed and hashed. A failure comes again, with the report.
      await context.tokens.current().catch(() => {});
      return (relay ? writeByRelay : write)(context, stroke, { dryRun });
    },
    relay: {
      install: async (options) => installRelay(context, options),
      execute: (options) => executeOnRunner(context, options),
    },
    pace: {
      status: () => paceStatus(context),
      announce: (writes, options) => announceWrites(context, writes, options),
      exec: (work, options) => execPaced(context, work, options),
      stop: (waitMs) => context.platform.viewer(context).then(() => context.brake.pull(waitMs)),
    },
  });
}

/** `methods`, whose results and errors hold no secret. What `exec` returns is the caller's own, and is left alone. */
function scrubbing<Methods extends object>(secrets: Secrets, methods: Methods): Methods {
  const wrap =
    (name: string, method: (...args: unknown[]) => unknown) =>
    async (...args: unknown[]) => {
      try {
        const result = await method(...args);
        return name === "exec" ? result : secrets.scrub(result);
      } catch (error) {
        throw secrets.scrub(error);
      }
    };
  const entries = Object.entries(methods).map(([name, member]) => [
    name,
    typeof member === "function" ? wrap(name, member) : scrubbing(secrets, member),
  ]);
  return Object.fromEntries(entries);
}
