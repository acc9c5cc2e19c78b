/**
 * Admission control for fleets of coding agents on GitHub.
 *
 * @module
 */

export type { CallOptions, ReposOption } from "./lib/adapters/call.ts";
export type { DoctorOptions, DoctorReport } from "./lib/adapters/doctor/doctor.ts";
export { createFleet, type Fleet, type FleetSettings } from "./lib/adapters/fleet.ts";
export type { InitOptions, InitReport } from "./lib/adapters/init.ts";
export { pacedOctokit } from "./lib/adapters/paced-octokit.ts";
export type { CheckedFile, CheckReport, CheckSource } from "./lib/adapters/plans/plans.ts";
export type { FleetProxy, ProxyOptions } from "./lib/adapters/proxy/fleet-proxy.ts";
export type { RelayInstallOptions, RelayInstallReport } from "./lib/adapters/relay.ts";
export type { HostJob as Job } from "./lib/adapters/run/commands.ts";
export type { HostRunOptions as RunOptions, HostRunReport as RunReport } from "./lib/adapters/run/run.ts";
export type { FleetOptions } from "./lib/adapters/setup.ts";
export { createMemoryStore } from "./lib/adapters/stores/memory.ts";
export type { Grading } from "./lib/core/claims/grades.ts";
export type { Paused } from "./lib/core/claims/pause.ts";
export type { DoctorCheck } from "./lib/core/doctor/check.ts";
export {
  type ErrorCode,
  type ErrorDetails,
  EXIT,
  FleetgateError,
  isFleetgateError,
} from "./lib/core/errors.ts";
export type { Gate } from "./lib/core/gate/gate.ts";
export { readBlockedBy } from "./lib/core/markdown/blocked-by.ts";
export { parseCriteria } from "./lib/core/markdown/criteria.ts";
export type { RelayOutcome } from "./lib/core/relay/outcome.ts";
export type { Need } from "./lib/core/report/needs.ts";
export type { Report } from "./lib/core/report/report.ts";
export type { TicketStatus } from "./lib/core/report/status.ts";
export type { TicketReport } from "./lib/core/report/tickets.ts";
export type { RepoFailure } from "./lib/core/repos.ts";
export type { JobOutcome, JobReport } from "./lib/core/run/report.ts";
export type { ActionResult } from "./lib/core/strokes/journal.ts";
export type { Action, Stroke } from "./lib/core/strokes/op.ts";
export { type StrokePacing, strokePacing } from "./lib/core/strokes/pacing.ts";
export { checkTicket, type Finding, type Note, type TicketCheck } from "./lib/core/tickets/check.ts";
export { type Diagram, mermaidOf } from "./lib/core/tickets/diagram.ts";
export type { ChainLink, Explanation } from "./lib/core/tickets/explanation.ts";
export type { Frontier, RankedTicket, Skipped, Ticket } from "./lib/core/tickets/frontier.ts";
export type { TicketCriterion } from "./lib/core/tickets/reading.ts";
export type { Reason, Refusal } from "./lib/core/tickets/reasons.ts";
export type { Claim } from "./lib/shell/claims/claim.ts";
export type { ClaimReport, ReleaseOptions } from "./lib/shell/claims/commands.ts";
export type { LandReport } from "./lib/shell/claims/land.ts";
export type { SweepReport } from "./lib/shell/claims/sweep.ts";
export type { ConfigInput } from "./lib/shell/config/input.ts";
export type { FleetEvent } from "./lib/shell/events.ts";
export type { LaneOptions, LaneReport } from "./lib/shell/gate/lanes.ts";
export type { GateOptions } from "./lib/shell/gate/passage.ts";
export type { Next, NextOptions } from "./lib/shell/intake/next.ts";
export type { NoteOptions, NoteReport } from "./lib/shell/notes.ts";
export type { Announcement, PaceStatus } from "./lib/shell/pace/commands.ts";
export type { PauseOptions, PauseReport } from "./lib/shell/pause.ts";
export type { PublishedFile, PublishReport } from "./lib/shell/plans/publish.ts";
export type { Clock } from "./lib/shell/ports/clock.ts";
export type { Snapshot, Store } from "./lib/shell/ports/store.ts";
export type { Opened, OpenOptions } from "./lib/shell/pulls/open.ts";
export type { ReportOptions } from "./lib/shell/report.ts";
export type { RepoStatus, Status } from "./lib/shell/status.ts";
export type { StrokeReport } from "./lib/shell/strokes/write.ts";
export type { FrontierReport } from "./lib/shell/tickets/frontier.ts";
export type { GuardReport } from "./lib/shell/tickets/guard.ts";
