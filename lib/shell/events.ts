import type { Ending } from "../core/claims/board.ts";
import type { Transition } from "../core/claims/moves.ts";
import type { PaceRule } from "../core/pace/turns.ts";
import type { JobProgress } from "../core/run/report.ts";
import type { ActionResult } from "../core/strokes/journal.ts";
import type { StrokePacing } from "../core/strokes/pacing.ts";
import type { Reason } from "../core/tickets/reasons.ts";

/** Something worth telling whoever waits. Times are Unix milliseconds on the fleet's Clock. */
export type FleetEvent = EventBody & {
  readonly at: number;
  /** `OWNER/REPO`, unless the call has none. */
  readonly repo?: string;
};

/** An event as a use case tells it. */
export type EventBody =
  /** A read failed, and will be tried again. */
  | { readonly type: "retry"; readonly cause: string; readonly until: number }
  /** A rule of the pace holds a request. */
  | { readonly type: "wait"; readonly rule: PaceRule; readonly until: number }
  /** A Stroke is about to make its first write. */
  | { readonly type: "stroke"; readonly requestId: string; readonly pacing: StrokePacing }
  /** A batch is on the ledger. */
  | { readonly type: "batch"; readonly writes: number }
  /** A reply was lost, and its write is being looked for. */
  | { readonly type: "doubt"; readonly op: string; readonly until: number }
  /** A Job of a Run has moved on. */
  | { readonly type: "job"; readonly job: JobProgress }
  /** A Run's agent is at its limit, so the Run takes nothing for a while. */
  | { readonly type: "rest"; readonly until: number }
  /** A Run has counted the queue, and found it changed. */
  | { readonly type: "queue"; readonly message: string; readonly full: boolean }
  /** An issue was told which Guard it trips. */
  | { readonly type: "warned"; readonly number: number; readonly reason: Reason }
  /** A closed Gate is being waited for; it would have refused, in `observe` mode; or anything else. */
  | { readonly type: "gate" | "observed" | "notice"; readonly message: string }
  /** A lease has changed its phase on the board. */
  | ({ readonly type: "transition" } & Transition)
  /** A Claim has come to an end, or to review. */
  | { readonly type: "ticket"; readonly number: number; readonly outcome: Ending }
  /** An action is finished. */
  | { readonly type: "action"; readonly index: number; readonly of: number; readonly result: ActionResult };
