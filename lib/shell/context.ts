import type { Config } from "./config/schema.ts";
import type { FleetEvent } from "./events.ts";
import type { Clock } from "./ports/clock.ts";
import type { Platform } from "./ports/platform.ts";

/** What a use case is handed. */
export interface Context {
  readonly config: Config;
  readonly clock: Clock;
  readonly platform: Platform;
  readonly signal: AbortSignal | undefined;
  /** `OWNER/REPO`. Found on first use, as not every use case needs one. */
  repo(): string;
  emit(event: FleetEvent): void;
}
