import type { Board } from "../core/claims/board.ts";
import type { Config } from "./config/schema.ts";
import type { FleetEvent } from "./events.ts";
import type { Brake } from "./pace/brake.ts";
import type { Pacer } from "./pace/pacer.ts";
import type { Platform } from "./ports/platform.ts";
import type { Store } from "./ports/store.ts";
import type { SharedRecord } from "./records/record.ts";
import type { Runtime } from "./runtime.ts";
import type { Secrets } from "./secrets.ts";

/** What differs from one call to the next. It is plain data: `{ ...context, signal: undefined }` changes it. */
export interface Call {
  /** `OWNER/REPO`. Found on first use, as not every use case needs one. */
  repo(): string;
  /** Aborts waits and reads, but never a write that has left. */
  readonly signal: AbortSignal | undefined;
  emit(event: FleetEvent): void;
  /** The longest wait for the pace, in milliseconds, before `throttled` is thrown. */
  readonly maxWait: number;
}

/** What a fleet builds once. A service that waits or reads is handed the {@link Call} each time. */
export interface Services extends Runtime {
  readonly config: Config;
  readonly platform: Platform;
  readonly pacer: Pacer;
  readonly brake: Brake;
  readonly secrets: Secrets;
  /** The store of the ledger and the journals. */
  readonly local: Store;
  /** The API's host, which keeps the records of different servers apart. */
  readonly server: string;
  /** Where the leases of `repo` are kept. Repositories that share a board get the same object. */
  leaseStoreOf(repo: string): LeaseStore;
  /** The store of the leases. */
  leases(this: Context): Store;
  board(this: Context): SharedRecord<Board>;
  /** The same fleet, whose changes to the board are seen by nobody else: for dry runs. */
  rehearsal(this: Context): Context;
  /** The worker whose lock this process was started under, by `pr exec`. */
  readonly parentLock?: string;
  /** Who `pace announce` speaks for. */
  sender(): string;
}

/** What a use case is handed. */
export type Context = Services & Call;

/** A board's store, and its key there. */
export interface LeaseStore {
  readonly store: Store;
  readonly key: string;
}

/** An option of everything that writes. */
export interface DryRun {
  /** Say what would be done, and write nothing. */
  readonly dryRun?: boolean;
}
