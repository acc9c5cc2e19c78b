import { isLive } from "../../core/claims/board.ts";
import type { Context } from "../context.ts";
import { poll } from "../waiting.ts";

const POLL = { firstMs: 2000, mostMs: 60_000 };
/** A new link, or a blocker that closes elsewhere, changes nothing that a cheap read shows. */
const FULL_READ_MS = 300_000;

/** How long to wait for a change. */
export interface Patience {
  /** No change is acted on sooner. */
  readonly restMs?: number;
  /** Something is known to fall due then. */
  readonly dueMs?: number;
  readonly signal?: AbortSignal;
}

/** Waits, cheaply, for a reason to read a repository again. */
export interface Watch {
  /** Notes how things stand. Call it before reading, so that no change falls between the two. */
  mark(): Promise<void>;
  /** Resolves once something has changed since the mark, or enough time has passed. */
  change(patience?: Patience): Promise<void>;
}

/** Creates a {@link Watch}, which polls the board and the latest activity, ever more slowly while both stand still. */
export function createWatch(context: Context): Watch {
  const { clock, platform } = context;
  let marked = "";

  async function summary(): Promise<string> {
    const repo = context.repo();
    const [{ state, now }, activity] = await Promise.all([
      context.boardOf(repo).read(context),
      platform.activity(context, repo),
    ]);
    const leases = state.entries.map(({ lease }) => [lease?.id, lease?.phase, isLive(lease, now)]);
    return JSON.stringify([activity, leases, state.handovers]);
  }

  return {
    async mark() {
      marked = await summary();
    },

    async change({ restMs = 0, dueMs = FULL_READ_MS, signal = context.signal } = {}) {
      const firstMs = Math.max(POLL.firstMs, restMs);
      const endAt = clock.now() + Math.max(firstMs, Math.min(dueMs, FULL_READ_MS));
      const changed = async () => clock.now() >= endAt || (await summary()) !== marked;
      await poll({ clock, signal }, { ...POLL, firstMs, endAt }, changed);
    },
  };
}
