import type { Grading } from "../core/claims/grades.ts";
import type { Gate } from "../core/gate/gate.ts";
import type { RelayOutcome } from "../core/relay/outcome.ts";
import type { Report } from "../core/report/report.ts";
import type { Stroke } from "../core/strokes/op.ts";
import type { Diagram } from "../core/tickets/diagram.ts";
import type { Explanation } from "../core/tickets/explanation.ts";
import type { LabelNames } from "../core/tickets/labels.ts";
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
import { type LandReport, land } from "../shell/claims/land.ts";
import { type SweepReport, sweep } from "../shell/claims/sweep.ts";
import type { DryRun } from "../shell/context.ts";
import { withDashboard } from "../shell/dashboard/tend.ts";
import { type LaneOptions, type LaneReport, lanes } from "../shell/gate/lanes.ts";
import type { GateOptions } from "../shell/gate/passage.ts";
import { gate } from "../shell/gate/queue.ts";
import { type Next, type NextOptions, next } from "../shell/intake/next.ts";
import { type NoteOptions, type NoteReport, note } from "../shell/notes.ts";
import { type PauseOptions, type PauseReport, pause, resume, switchEach } from "../shell/pause.ts";
import type { PublishReport } from "../shell/plans/publish.ts";
import { type Opened, type OpenOptions, openPull } from "../shell/pulls/open.ts";
import { writeThroughGate } from "../shell/pulls/stroke.ts";
import { writeByRelay } from "../shell/relay/send.ts";
import { type ReportOptions, report } from "../shell/report.ts";
import type { Several } from "../shell/repos.ts";
import { type Status, status } from "../shell/status.ts";
import type { StrokeReport } from "../shell/strokes/write.ts";
import { explain } from "../shell/tickets/explain.ts";
import { type FrontierReport, frontier } from "../shell/tickets/frontier.ts";
import { type GuardReport, guard } from "../shell/tickets/guard.ts";
import type { CallOptions, ReposOption } from "./call.ts";
import { type Connection, connect } from "./connect.ts";
import { type DoctorOptions, type DoctorReport, doctor } from "./doctor/doctor.ts";
import { findServer } from "./host/environment.ts";
import { type InitOptions, type InitReport, init } from "./init.ts";
import { contextsIn, contextsOf, scrubbing } from "./methods.ts";
import { type Pace, paceMethods } from "./pace.ts";
import { type CheckReport, type CheckSource, checkPaths, graphOf, publishFolder } from "./plans/plans.ts";
import { execThroughGate, type FleetProxy, type ProxyOptions, proxyFor } from "./proxy/fleet-proxy.ts";
import { executeOnRunner, installRelay, type RelayInstallOptions, type RelayInstallReport } from "./relay.ts";
import { agentBranch } from "./run/agent-branch.ts";
import { type HostRunOptions, type HostRunReport, runOnHost } from "./run/run.ts";
import type { FleetOptions } from "./setup.ts";

/** Where a fleet works, and what it calls the pipeline's labels. */
export interface FleetSettings {
  /** Such as `github.com`. */
  readonly server: string;
  readonly repo: string;
  readonly labels: LabelNames;
}

/** One worker's door to the fleet. Each method returns what its command prints with `--json`. */
export interface Fleet {
  /** The Tickets that can be taken now, and why not the others: of every Candidate, or only of `numbers`. */
  frontier(numbers?: readonly number[], options?: CallOptions & ReposOption): Promise<FrontierReport>;
  /** Why one issue can or cannot be taken, down its chain of blockers. */
  explain(number: number, options?: CallOptions): Promise<Explanation>;
  /** Reads Ticket files as the Guards would, and plan folders as `publish` would. It needs no token. */
  check(paths: readonly CheckSource[], options?: CallOptions): Promise<CheckReport>;
  /** Creates what GitHub lacks of the plan in a folder: the Spec, its Tickets, their links, and last their labels. */
  publish(dir: string, options?: CallOptions & DryRun): Promise<PublishReport>;
  /** The dependency graph of a Spec, by its number; of a plan's folder; or of every Candidate and Claim. */
  graph(source?: number | string, options?: CallOptions): Promise<Diagram>;
  /** Creates the labels and writes the conventions. Safe to repeat. */
  init(options?: CallOptions & InitOptions): Promise<InitReport>;
  /** Checks the set-up, writing nothing. With `live`, it tries GitHub itself in a scratch repository. */
  doctor(options?: DoctorOptions): Promise<DoctorReport>;
  /** What the fleet has made of its options, config and environment. It needs no token. */
  settings(options?: CallOptions): Promise<FleetSettings>;

  /** Claims the best Ticket. With nothing to take, `claim` is null. */
  next(options?: CallOptions & ReposOption & NextOptions): Promise<Next>;
  /** The Claim that another process made, by its id. Throws `claim-lost` unless it is still held. */
  claim(id: string, options?: CallOptions): Promise<Claim>;
  /** Extends a Claim, by its id. */
  renew(claim: string, options?: CallOptions & DryRun & { ttl?: string }): Promise<ClaimReport>;
  /** Records how a Claim's criteria came out. */
  grade(claim: string, grading: CallOptions & Grading & DryRun): Promise<ClaimReport>;
  /** Says that a Claim's pull request is open. */
  deliver(claim: string, options?: CallOptions & DryRun): Promise<ClaimReport>;
  /** Gives a Claim back to the fleet. With `force`, name its issue by number. */
  release(claim: string | number, options?: CallOptions & ReleaseOptions): Promise<ClaimReport>;
  /** Gives a Claim to a human. With `force`, name its issue by number. */
  handOff(
    claim: string | number,
    options: CallOptions & EndOptions & { reason: string },
  ): Promise<ClaimReport>;
  /** Adds something found outside a Ticket to the repository's one Notes issue. Safe to repeat. */
  note(text: string, options?: CallOptions & NoteOptions): Promise<NoteReport>;
  /** Finishes what merges, humans and crashes have left undone. */
  sweep(options?: CallOptions & DryRun): Promise<SweepReport>;
  /** Lands every delivered Ticket that is ready, or only `numbers`, and says what the others wait for. */
  land(numbers?: readonly number[], options?: DryRun & CallOptions): Promise<LandReport>;
  /** Warns the issues that trip a Guard, once each. */
  guard(numbers?: readonly number[], options?: CallOptions & DryRun): Promise<GuardReport>;
  /** Stops new Claims and merges on every host. Work in hand finishes. */
  pause(options?: CallOptions & ReposOption & PauseOptions): Promise<PauseReport>;
  /** Ends a pause. */
  resume(options?: CallOptions & ReposOption & DryRun): Promise<PauseReport>;
  /** Who holds what, the queue and the pace. */
  status(options?: CallOptions & ReposOption): Promise<Status>;
  /** What needs a person, and what became of each Ticket on any host. */
  report(options?: CallOptions & ReposOption & ReportOptions): Promise<Report>;

  /** Drains the Frontier: claims Tickets, calls `work` and `verify` for each, and can land the result. */
  run(options: CallOptions & ReposOption & HostRunOptions): Promise<HostRunReport>;
  /** Starts a Proxy: what a client or a child process sends to GitHub through it is paced, capped and fenced. Close it when done. */
  proxy(options?: CallOptions & ProxyOptions): Promise<FleetProxy>;

  /** Whether a pull request may be opened now. */
  gate(options?: CallOptions): Promise<Gate>;
  readonly pr: {
    /** Opens a pull request, or throws `gate-closed`. Asked again, it returns the same one. */
    open(options: CallOptions & OpenOptions): Promise<Opened>;
    /** Runs `work`, which opens a pull request by its own means, or throws `gate-closed`. */
    exec<T>(
      work: (turn: { env: Record<string, string>; signal: AbortSignal }) => Promise<T>,
      options?: CallOptions & GateOptions,
    ): Promise<T | undefined>;
  };
  /** Which kind of work to do now. */
  lanes(options?: CallOptions & LaneOptions): Promise<LaneReport>;

  /** Sends a Stroke at the fleet's pace, itself or through the Relay. If it stops short, the error's `details` hold the report. */
  write(
    stroke: Stroke,
    options?: CallOptions & DryRun & { relay?: boolean; claim?: string },
  ): Promise<StrokeReport>;
  readonly relay: {
    /** Writes the Relay's workflow into the checkout. It needs no token. */
    install(options?: CallOptions & RelayInstallOptions): Promise<RelayInstallReport>;
    /** The workflow's side: checks and sends a dispatched Stroke. A refusal is returned, as its `error`. */
    execute(options?: CallOptions & DryRun & { event?: unknown }): Promise<RelayOutcome>;
  };
  readonly pace: Pace;
}

/**
 * Creates a {@link Fleet}. It never prints or exits; failures are thrown as `FleetgateError`.
 *
 * @example
 * const fleet = createFleet({ repo: "acme/shop" });
 * const { frontier, skipped } = await fleet.frontier();
 */
export function createFleet(options: FleetOptions = {}): Fleet {
  const connection = connect(options);
  const contextOf = contextsOf(connection);
  const several = (options?: CallOptions & ReposOption) => contextsIn(connection, options);
  /** Does `work` while the dashboard of each repository is looked after. */
  function tendingEach<T>(
    contexts: Several<Connection>,
    options: DryRun | undefined,
    work: (contexts: Several<Connection>) => Promise<T>,
  ): Promise<T> {
    const tended = contexts.reduce(
      (inner, context) => () => withDashboard(context, options, inner),
      () => work(contexts),
    );
    return tended();
  }
  const tending = <T>(
    options: (CallOptions & DryRun) | undefined,
    work: (context: Connection) => Promise<T>,
  ) => tendingEach([contextOf(options)], options, ([context]) => work(context));
  return scrubbing<Fleet>(connection.secrets, {
    frontier: (numbers, options) => frontier(several(options), numbers),
    explain: (number, options) => explain(contextOf(options), number),
    check: (paths, options) => checkPaths(contextOf(options), paths),
    publish: (dir, options) => publishFolder(contextOf(options), dir, options),
    graph: (source, options) => graphOf(contextOf(options), source),
    init: (options) => init(contextOf(options), connection.host, options),
    doctor: (given) => doctor(connection, options, given),
    settings: async (options) => ({
      server: findServer(connection.host).name,
      repo: contextOf(options).repo(),
      labels: { ...connection.config.labels },
    }),

    next: (options) => tendingEach(several(options), options, (contexts) => next(contexts, options)),
    claim: (id, options) => openClaim(contextOf(options), id),
    renew: (claim, options) => renew(contextOf(options), claim, options),
    grade: (claim, grading) => recordGrades(contextOf(grading), claim, grading),
    deliver: (claim, options) => deliver(contextOf(options), claim, { dryRun: options?.dryRun }),
    release: (claim, options) => release(contextOf(options), claim, options),
    handOff: (claim, options) => handOff(contextOf(options), claim, options),
    note: (text, options) => note(contextOf(options), text, options),
    sweep: (options) =>
      tending(options, (context) => sweep(context, { dryRun: options?.dryRun, thorough: true })),
    land: (numbers, options) => tending(options, (context) => land(context, numbers, options)),
    guard: (numbers, options) => guard(contextOf(options), numbers, options),
    pause: (options) =>
      tendingEach(several(options), options, (contexts) =>
        switchEach(contexts, (context) =>
          pause(context, { reason: options?.reason, dryRun: options?.dryRun }),
        ),
      ),
    resume: (options) =>
      tendingEach(several(options), options, (contexts) =>
        switchEach(contexts, (context) => resume(context, options)),
      ),
    status: (options) => status(several(options)),
    report: (options) => report(several(options), options),

    run: (options) => tendingEach(several(options), options, (contexts) => runOnHost(contexts, options)),
    proxy: (options) => proxyFor(contextOf(options), options),

    gate: (options) => gate(contextOf(options)),
    pr: {
      open: (options) =>
        openPull(contextOf(options), {
          ...options,
          head: options.head ?? agentBranch(connection.host, options.claim),
        }),
      exec: (work, options) => execThroughGate(contextOf(options), work, options),
    },
    lanes: (options) => lanes(contextOf(options), (context) => frontier([context]), options),

    async write(stroke, options = {}) {
      const { dryRun, relay, claim } = options;
      const context = contextOf(options);
      // The token must be known before the Stroke is scrubbed and hashed. A failure comes again, with the report.
      await context.tokens.current().catch(() => {});
      return (relay ? writeByRelay : writeThroughGate)(context, stroke, { dryRun, claim });
    },
    relay: {
      install: async (options) => installRelay(contextOf(options), options),
      execute: (options) => executeOnRunner(contextOf(options), options),
    },
    pace: paceMethods(connection),
  });
}
