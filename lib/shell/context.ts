import type { Board } from "../core/claims/board.ts";
import type { Config } from "./config/schema.ts";
import type { Brake } from "./pace/brake.ts";
import type { Pacer } from "./pace/pacer.ts";
import type { Platform } from "./ports/platform.ts";
import type { Store } from "./ports/store.ts";
import type { SharedRecord } from "./records/record.ts";
import type { Runtime } from "./runtime.ts";
import type { Secrets } from "./secrets.ts";

/** What a use case is handed. */
export interface Context extends Runtime {
  readonly config: Config;
  readonly platform: Platform;
  readonly pacer: Pacer;
  readonly brake: Brake;
  readonly secrets: Secrets;
  /** The store of the ledger and the journals. */
  readonly local: Store;
  /** The API's host, which keeps the records of different servers apart. */
  readonly server: string;
  /** `OWNER/REPO`. Found on first use, as not every use case needs one. */
  repo(): string;
  /** The store of the leases. */
  leases(): Store;
  board(): SharedRecord<Board>;
  /** The same fleet, whose waits and reads answer to another signal. A `patient` one ignores `maxWait`. */
  under(signal: AbortSignal | undefined, patience?: "patient"): Context;
  /** The same fleet, whose changes to the board are seen by nobody else: for dry runs. */
  rehearsal(): Context;
  /** The worker whose lock this process was started under, by `pr exec`. */
  readonly parentLock?: string;
  /** Who `pace announce` speaks for. */
  sender(): string;
}

/** An option of everything that writes. */
export interface DryRun {
  /** Say what would be done, and write nothing. */
  readonly dryRun?: boolean;
}
