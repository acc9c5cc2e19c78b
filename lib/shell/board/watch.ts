import { isLive } from "../../core/claims/board.ts";
import type { Activity } from "../../core/watching/activity.ts";
import type { Context } from "../context.ts";
import { poll } from "../waiting.ts";

const POLL = { firstMs: 2000, mostMs: 60_000 };
/** A paused fleet reads the board alone, and often enough to be at work within a minute of `resume`. */
const PAUSED_POLL = { firstMs: 2000, mostMs: 30_000 };
/** A new link, or a blocker that closes elsewhere, changes nothing that a cheap read shows. */
export const UNSEEN_CHANGE_MS = 300_000;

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
  mark(): Promise<Activity>;
  /** Resolves once something has changed since the mark, or enough time has passed. */
  change(patience?: Patience): Promise<void>;
}

/** Resolves once the fleet is not paused, or at `endAt`. */
export async function awaitResume(context: Context, endAt?: number): Promise<void> {
  const board = context.boardOf(context.repo());
  await poll(context, { ...PAUSED_POLL, endAt }, async () => !(await board.read(context)).state.pause);
}

/** Creates a {@link Watch}, which polls the board and the latest activity, ever more slowly while both stand still. */
export function createWatch(context: Context): Watch {
  const { clock, platform } = context;
  let marked = "";

  async function look(): Promise<{ activity: Activity; summary: string }> {
    const repo = context.repo();
    const [{ state, now }, activity] = await Promise.all([
      context.boardOf(repo).read(context),
      platform.activity(context, repo),
    ]);
    const leases = state.entries.map(({ lease, handedOff }) => [
      lease?.id,
      lease?.phase,
      isLive(lease, now),
      handedOff,
    ]);
    return { activity, summary: JSON.stringify([activity, leases, state.handovers, state.pause]) };
  }

  return {
    async mark() {
      const { activity, summary } = await look();
      marked = summary;
      return activity;
    },

    async change({ restMs = 0, dueMs = UNSEEN_CHANGE_MS, signal = context.signal } = {}) {
      const firstMs = Math.max(POLL.firstMs, restMs);
      const endAt = clock.now() + Math.max(firstMs, Math.min(dueMs, UNSEEN_CHANGE_MS));
      const changed = async () => clock.now() >= endAt || (await look()).summary !== marked;
      await poll({ clock, signal }, { firstMs, mostMs: Math.max(firstMs, POLL.mostMs), endAt }, changed);
    },
  };
}
