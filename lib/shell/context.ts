import type { SharedBoard } from "./board/board.ts";
import type { Config } from "./config/schema.ts";
import type { EventBody } from "./events.ts";
import type { Brake } from "./pace/brake.ts";
import type { Pacer } from "./pace/pacer.ts";
import type { Platform } from "./ports/platform.ts";
import type { Store } from "./ports/store.ts";
import type { Runtime } from "./runtime.ts";
import type { Secrets } from "./secrets.ts";

/** What differs from one call to the next. It is plain data: `{ ...context, signal: undefined }` changes it. */
export interface Call {
  /** `OWNER/REPO`. Found on first use, as not every use case needs one. */
  repo(): string;
  /** If the call works on several repositories together, all of them. They share one pace. */
  readonly repos?: readonly string[];
  /** Aborts waits and reads, but never a write that has left. */
  readonly signal: AbortSignal | undefined;
  /** Tells the listeners, adding the time and, unless the event names another, the call's repository. */
  emit(event: EventBody & { readonly repo?: string }): void;
  /** The longest wait for the pace, in milliseconds, before `throttled` is thrown. */
  readonly maxWait: number;
  /** The caller stays, and flushes the board before it ends, so a move that can wait may join a later swap. */
  readonly defersMoves?: boolean;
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
  /** The board that holds the leases of `repo`. Repositories that share a store get the same object. */
  boardOf(repo: string): SharedBoard;
  /** The worker whose lock this process was started under, by `pr exec`. */
  readonly parentLock?: string;
  /** Who `pace announce` speaks for. */
  sender(): string;
  /** What the board and reports call this host. */
  hostName(): string;
}

/** What a use case is handed. */
export type Context = Services & Call;

/** An option of everything that writes. */
export interface DryRun {
  /** Say what would be done, and write nothing. */
  readonly dryRun?: boolean;
}
