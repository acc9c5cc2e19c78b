import type { Paused } from "./claims/pause.ts";
import type { Gate } from "./gate/gate.ts";
import type { LaneChoice } from "./gate/lanes.ts";
import type { PaceRule } from "./pace/turns.ts";
import type { RepoFailure } from "./repos.ts";
import type { JobReport, StopReason } from "./run/report.ts";
import type { ActionResult } from "./strokes/journal.ts";
import type { StrokePacing } from "./strokes/pacing.ts";
import type { Finding } from "./tickets/check.ts";
import type { Skipped, Ticket } from "./tickets/frontier.ts";

/** How far a Stroke or a Run got, which any failure that stops one carries. */
export interface WorkSoFar {
  readonly requestId?: string;
  readonly pacing?: StrokePacing;
  readonly results?: readonly ActionResult[];
  readonly relay?: { readonly ceilingMs: number; readonly url?: string };
  readonly tickets?: readonly JobReport[];
  readonly skipped?: readonly Skipped[];
  readonly untaken?: readonly Ticket[];
  readonly stopped?: StopReason;
  readonly failed?: readonly RepoFailure[];
  readonly costUsd?: number;
  readonly gate?: Gate;
}

interface Invalid {
  /** The path of the key at fault, such as `labels.0`. */
  readonly field?: string;
}

interface Refused {
  /** What refused, if no permission of the token would help. */
  readonly refusedBy?:
    | "saml"
    | "ip-allow-list"
    | "token-policy"
    | "proxy"
    | "server-rule"
    | "locked-conversation";
  /** A push to the store was refused, but it can be read. */
  readonly readOnly?: boolean;
}

interface StoreDown {
  /** Whether trying again may be enough. */
  readonly passing?: boolean;
}

/** The facts that belong to a code. A failure inside the Relay's run comes back without them. */
export interface DetailsByCode {
  "invalid-input": Invalid & {
    /** The faults of a plan. */
    readonly findings?: readonly (Finding & { readonly path: string })[];
    /** The `requestId` belongs to other actions. */
    readonly reusedId?: boolean;
    /** A command of a Run could not start, and `log` is the path of its output. */
    readonly cannotStart?: boolean;
    readonly log?: string;
  };
  "invalid-config": Invalid & {
    /** The path of what a failed setup printed. */
    readonly log?: string;
  };
  "too-complex": { readonly line?: number };
  "no-permission": Refused;
  "github-refused": Refused & { readonly status?: number };
  "store-unavailable": Refused & StoreDown;
  "pace-unrecorded": StoreDown & { readonly cause?: "store-unavailable" | "store-unusable" };
  /** It also keeps the facts of the failure that left the write in doubt. */
  unconfirmed: Refused & StoreDown;
  throttled: { readonly rule?: PaceRule; readonly retryAt?: string };
  "gate-closed": {
    /** Present if the cap closed it. */
    readonly gate?: Gate;
    /** Present if a hard gate closed the Lane. */
    readonly temporarilyUnavailable?: LaneChoice["temporarilyUnavailable"];
  };
  "claim-lost": { readonly claim: string };
  paused: { readonly paused: Paused };
  bug: { readonly stack?: string };
}
