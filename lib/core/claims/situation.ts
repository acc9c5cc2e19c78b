import type { PullRequest, TicketPolicy } from "../tickets/issue.ts";
import type { Refusal, Subject } from "../tickets/reasons.ts";
import type { IssueChange } from "./agreement.ts";
import type { Checked, Ending, Entry, Pause, Phase, ReworkKind, Usage } from "./board.ts";
import type { Branch } from "./branch.ts";
import type { Grading } from "./grades.ts";
import type { LandingWrite } from "./landing.ts";
import type { AttemptRules, Move } from "./lifecycle.ts";
import type { Mergeability } from "./mergeability.ts";

// What goes into `reconcile`, and what comes out.

/** What GitHub shows of a Ticket. */
export interface Observed {
  /** Absent once the issue is deleted or moved. */
  readonly subject: Subject | undefined;
  /** The Claim's pull request. */
  readonly pull?: PullRequest;
  /** Read only where a landing or Rework may depend on it. */
  readonly mergeability?: Mergeability;
  /** Read only for a Claim that is being made. */
  readonly branch?: Branch;
  /** Whether a Claim that was cut short had reached its issue. Read only for such a Claim. */
  readonly reached?: boolean;
}

/** How a Run's attempt came out. With no `failure` and not `done`, it was cut short and does not count. */
export interface AttemptEnd {
  readonly done?: boolean;
  readonly failure?: string;
  readonly grading?: Grading;
  readonly usage?: Usage;
  /** The commit that was checked, and whether to merge it. */
  readonly checked?: Pick<Checked, "sha" | "land" | "by">;
  /** It failed, through no fault of the Ticket. */
  readonly excused?: boolean;
}

/** What a command wants for a Ticket. A sweep wants nothing. */
export type Wish =
  /** Show a lease that has just been taken. `before` is the entry as it was until then. */
  | {
      readonly type: "claim";
      readonly before: Entry;
      readonly slot: boolean;
      /** The label that its Lane demands. */
      readonly label?: string;
      /** Give it back instead, as something has gone wrong. */
      readonly abandon?: boolean;
    }
  /** Only make sure that the Claim is still its holder's. */
  | { readonly type: "hold" }
  | { readonly type: "renew"; readonly ttl?: number }
  | { readonly type: "grade"; readonly grading: Grading }
  | { readonly type: "deliver" }
  | ({ readonly type: "finish" } & AttemptEnd)
  | { readonly type: "land" }
  /** With `unlessOpened`, a Claim that has opened a pull request is delivered instead. */
  | { readonly type: "release"; readonly failure?: string; readonly unlessOpened?: boolean }
  | { readonly type: "hand-off"; readonly reason: string };

/** One write to GitHub. */
export type Effect =
  /** With `more`, another change must follow this one. */
  | { readonly type: "change-issue"; readonly change: IssueChange; readonly more?: boolean }
  /** However often it is asked for under one `requestId`, it is posted once. */
  | { readonly type: "comment"; readonly requestId: string; readonly body: string }
  | { readonly type: "close"; readonly pull: number }
  /** `sha` is the head that the pull request must still have. */
  | { readonly type: LandingWrite; readonly pull: number; readonly node: string; readonly sha: string };

/** An effect that this worker has sent, and what came of it. */
export interface Sent {
  readonly effect: Effect;
  /** The phase that it was sent for. */
  readonly phase: Phase;
  readonly result: "done" | "unanswered" | "refused";
  /** GitHub's words for a refusal. */
  readonly message?: string;
  /** The issue's assignees afterwards, as GitHub may drop one silently. */
  readonly assignees?: readonly string[];
  /** The node id of the label that it added. */
  readonly labelId?: string;
  /** A person's edit that fell between reading a text and writing it, and was written over. */
  readonly overwrote?: string;
}

/** All that is known about one Ticket, at the store's time `now`. */
export interface Situation {
  readonly entry: Entry;
  readonly observed: Observed;
  readonly wish?: Wish;
  /** The Claim that the wish is about. Without one, a wish overrides whoever holds the Ticket. */
  readonly claim?: string;
  /** Who asks. An intent is carried out only by the worker that the lease names. */
  readonly worker: string;
  readonly sent: readonly Sent[];
  /** The other Ticket whose turn it is to land, if there is one. */
  readonly ahead?: number;
  /** Whether the queue has no place for another pull request that is handed off. */
  readonly crowded?: boolean;
  readonly pause?: Pause;
  readonly now: number;
  /** GitHub's time, on which its own dates are judged. Default: the store's. */
  readonly githubNow?: number;
}

/** The settings that a Ticket's life depends on. */
export interface ClaimPolicy extends TicketPolicy, AttemptRules {
  /** The most rounds of Rework. */
  readonly rounds: number;
  /** The names of checks that must pass. */
  readonly checks: readonly string[];
  readonly landTimeoutMs: number;
}

/** What one rule of the reconciler says. */
export interface Choice {
  readonly moves?: readonly Move[];
  /** To carry out once the moves are on the board. */
  readonly effect?: Effect;
  readonly outcome?: Ending;
  /** Why the wish cannot be granted: the Claim is no longer the asker's. */
  readonly lost?: string;
  /** Why the wish to claim cannot be granted. */
  readonly refusal?: Refusal;
  /** Why a landing gives way to the agent. */
  readonly rework?: readonly ReworkKind[];
  /** Why a landing waits, or what is worth knowing about its end. */
  readonly why?: string;
  /** When waiting may have changed the answer. */
  readonly lookAgainAt?: number;
}

/** A Ticket as `status` shows it. `unswept` is one whose issue has moved on, or whose intent was cut short. */
export type TicketState = "held" | "in-review" | "rework" | "stranded" | "cooling-down" | "unswept" | "free";

/** What to do about a Ticket now. */
export interface Decision extends Choice {
  readonly moves: readonly Move[];
  /** The entry once the moves are made. */
  readonly entry: Entry;
  /** How long the moves may wait for a swap that is made anyway. Absent if they may not. */
  readonly canWaitMs?: number;
  /** The state that it was found in. */
  readonly state: TicketState;
}
