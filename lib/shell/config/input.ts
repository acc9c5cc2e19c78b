import type { HardGate } from "../../core/gate/lanes.ts";
import type { LabelRole } from "../../core/tickets/labels.ts";

/** Settings as they are written. Durations are text with a unit, such as `"3s"`. The manual gives each default. */
export interface ConfigInput {
  /** `"github"`, `"github:OWNER/REPO"`, `"file"`, `"memory"` or a `redis://` URL. */
  store?: string;
  /** What the pipeline's labels are called here. */
  labels?: { [role in LabelRole]?: string };
  /** Labels that put a Ticket first, most urgent first. */
  priority?: string[];
  /** Logins whose comments count, beside insiders; `"*"` is everyone. */
  trust?: string[];
  /** The folder of each `OWNER/REPO`'s checkout, from that of `fleetgate.json`, else from `cwd`. */
  repos?: Record<string, string>;
  /** Keep a pinned issue that shows the fleet, and can pause it. */
  dashboard?: boolean;
  /** How fast the fleet writes. */
  pace?: {
    gap?: string;
    batchGap?: string;
    batchThreshold?: number;
    hourly?: number;
    maxWait?: string;
    lag?: string;
  };
  /** How Tickets are held. */
  claims?: { ttl?: string; settle?: string; attempts?: number; rounds?: number; coolDown?: string };
  /** How many pull requests may be open. */
  gate?: {
    mode?: "enforce" | "observe" | "off";
    cap?: number;
    authors?: string[];
    caps?: Record<string, number>;
    shared?: { repos: string[]; cap: number };
  };
  /** Which kinds of work are open. */
  lanes?: {
    scores?: Record<string, number>;
    internal?: string[];
    labels?: Record<string, string>;
    gates?: Record<string, HardGate>;
    signals?: Record<string, { label: string }>;
  };
  /** How a Run treats each Ticket. */
  run?: {
    setup?: string;
    test?: string;
    base?: string;
    checks?: string[];
    timeout?: string;
    landTimeout?: string;
    limitPattern?: string;
    mergeMethod?: "squash" | "merge" | "rebase";
  };
}
