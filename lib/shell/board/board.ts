import { type Board, reposOn, withRenames } from "../../core/claims/board.ts";
import type { Holding } from "../../core/claims/holdings.ts";
import { applyMoves, type BoardMove, type Transition } from "../../core/claims/moves.ts";
import { sameName } from "../../core/names.ts";
import type { Call, Services } from "../context.ts";
import type { Store } from "../ports/store.ts";
import { type AsOf, openRecord } from "../records/record.ts";
import type { Runtime } from "../runtime.ts";
import { BOARD } from "./format.ts";
import { createKeeper, type Kept } from "./keeper.ts";

/** From the board and the store's time, the moves to make and what to tell the caller. It may run many times. */
export type BoardRule<Result> = (
  board: Board,
  now: number,
) => { readonly moves?: readonly BoardMove[]; readonly result: Result };

/** The one way to the board of a store. */
export interface SharedBoard {
  readonly store: Store;
  read(call: Call): Promise<AsOf<Board>>;
  /** Makes the moves that `rule` chooses, atomically. Rules that wait at the same time share one swap. */
  commit<Result>(call: Call, rule: BoardRule<Result>): Promise<Result>;
  /**
   * Leaves the moves of `rule` for the next swap, which comes within `withinMs`. Until then this process alone sees
   * them, and a crash loses them, so no write to GitHub may depend on them.
   */
  defer(call: Call, rule: BoardRule<unknown>, withinMs: number): void;
  /** Stores whatever was deferred. If that fails it is forgotten, and left for a sweep to find again. */
  flush(call: Call): Promise<void>;
  /** Renews something that this process holds, until it is dropped. */
  keep(call: Call, holding: Holding): Kept;
  /** Lets `follower` follow the board, and add moves to the swaps that this process makes anyway. */
  addFollower(follower: Follower): void;
}

/** Something that is told of each change to a board, and may add moves to its swaps. */
export interface Follower {
  /** Runs before the rules of a swap, to read what `extraMoves` will need. It must not fail. */
  prepare?(): Promise<void>;
  /** Tells it of the board as it is now stored. `skew` is the store's time less the Clock's. */
  saw(board: Board, skew: number): void;
  /** The moves that are worth adding to a swap, though not worth one of their own. It may run many times. */
  extraMoves(board: Board, now: number): readonly BoardMove[];
}

interface Deferred {
  readonly call: Call;
  readonly rule: BoardRule<unknown>;
  /** Ends its wait for a swap. */
  readonly timer: AbortController;
}

interface Waiting extends Omit<Deferred, "timer"> {
  /** Whether it needs the deferred moves stored, even with none of its own. */
  readonly flushes: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Opens the board at `key`. */
export function openBoard(
  services: Pick<Services, keyof Runtime | "config"> & {
    platform: Pick<Services["platform"], "presentNames">;
  },
  store: Store,
  key: string,
): SharedBoard {
  const record = openRecord(services, store, key, BOARD);
  const rules = services.config.claims;
  const keeper = createKeeper(services, commit);
  const followers: Follower[] = [keeper];
  const show = (board: Board, skew: number) => {
    for (const follower of followers) follower.saw(board, skew);
  };
  /** The present names of repositories, by the names that the board has for them. */
  const renames = new Map<string, string>();
  const asked = new Set<string>();
  let waiting: Waiting[] = [];
  const deferred = new Set<Deferred>();
  let swapping = false;
  let swaps = 0;

  /** Leases go by name, so those of a repository that was renamed would otherwise be found by nobody. */
  async function learnRenames(call: Call, board: Board): Promise<void> {
    const others = reposOn(board).filter((repo) => !asked.has(repo) && !sameName(repo, call.repo()));
    if (others.length === 0) return;
    const names = await services.platform.presentNames(call, others);
    for (const [i, repo] of others.entries()) {
      const name = names[i];
      asked.add(repo);
      if (name && !sameName(name, repo)) renames.set(repo, name);
    }
  }

  async function read(call: Call): Promise<AsOf<Board>> {
    const before = swaps;
    const { state, now } = await record.read();
    const readAt = services.clock.now();
    // A read that a swap overtook would show followers a board that is already out of date.
    if (swaps === before && !swapping) show(state, now - readAt);
    await learnRenames(call, state);
    return { state: withDeferred(state, now).board, now };
  }

  /** The board as this process sees it, and what to do once that is stored. */
  function withDeferred(stored: Board, now: number) {
    let board = withRenames(stored, renames);
    const onStored = [...deferred].map((item) => {
      const applied = applyMoves(board, item.rule(board, now).moves ?? [], now, rules);
      board = applied.board;
      return () => {
        forget(item);
        announce(item.call, applied.transitions);
      };
    });
    return { board, onStored };
  }

  function forget(item: Deferred): void {
    deferred.delete(item);
    item.timer.abort();
  }

  /** Runs each rule on what the ones before it left. One that throws fails alone. */
  function applyAll(batch: readonly Waiting[], stored: Board, now: number) {
    const { board: start, onStored } = withDeferred(stored, now);
    let board = start;
    const answers = batch.map(({ call, rule, resolve, reject }) => {
      try {
        const { moves = [], result } = rule(board, now);
        const applied = applyMoves(board, moves, now, rules);
        board = applied.board;
        return () => {
          announce(call, applied.transitions);
          resolve(result);
        };
      } catch (error) {
        return () => reject(error);
      }
    });
    const withExtraMoves = (board: Board, { extraMoves }: Follower) =>
      applyMoves(board, extraMoves(board, now), now, rules).board;
    const stores = board !== start || batch.some(({ flushes }) => flushes);
    const next = stores && board !== stored ? followers.reduce(withExtraMoves, board) : stored;
    return [
      next,
      { next, answers, onStored: stores ? onStored : [], skew: now - services.clock.now() },
    ] as const;
  }

  async function swapAll(): Promise<void> {
    swapping = true;
    // Rules that are handed in together then share the swap.
    await Promise.resolve();
    while (waiting.length > 0) {
      const batch: Waiting[] = [];
      try {
        await Promise.all(followers.map((follower) => follower.prepare?.()));
        const { next, answers, onStored, skew } = await record.update((stored, now) => {
          batch.push(...waiting);
          waiting = [];
          return applyAll(batch, stored, now);
        });
        // An earlier try may turn out to have won, without the rules that joined since.
        waiting.unshift(...batch.splice(answers.length));
        show(next, skew);
        for (const finish of [...onStored, ...answers]) finish();
      } catch (error) {
        for (const { reject } of batch.length > 0 ? batch : waiting.splice(0)) reject(error);
      }
      swaps++;
    }
    swapping = false;
  }

  function commit<Result>(call: Call, rule: BoardRule<Result>, flushes = false): Promise<Result> {
    return new Promise((resolve, reject) => {
      waiting.push({ call, rule, flushes, resolve: resolve as Waiting["resolve"], reject });
      if (!swapping) swapAll();
    });
  }

  async function flush(call: Call): Promise<void> {
    const items = [...deferred];
    if (items.length > 0)
      await commit(call, () => ({ result: null }), true).finally(() => items.forEach(forget));
  }

  function defer(call: Call, rule: BoardRule<unknown>, withinMs: number): void {
    const timer = new AbortController();
    deferred.add({ call, rule, timer });
    // After a failure it goes on waiting, for the keeper's next try or for `flush`.
    services.clock
      .sleep(withinMs, timer.signal)
      .then(() => commit(call, () => ({ result: null }), true))
      .catch(() => {});
  }

  return {
    store,
    read,
    commit,
    defer,
    flush,
    keep: keeper.keep,
    addFollower: (follower) => void followers.push(follower),
  };
}

function announce(call: Call, transitions: readonly Transition[]): void {
  for (const transition of transitions) call.emit({ type: "transition", ...transition });
}
