import { type Board, reposOn, withRenames } from "../../core/claims/board.ts";
import type { Holding } from "../../core/claims/holdings.ts";
import { applyMoves, type BoardMove } from "../../core/claims/moves.ts";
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
  /** Renews something that this process holds, until it is dropped. */
  keep(call: Call, holding: Holding): Kept;
  /** Lets `passenger` follow the board, and add moves to the swaps that this process makes anyway. */
  carry(passenger: Passenger): void;
}

/** Something that rides on a board's swaps. */
export interface Passenger {
  /** Tells it of the board as it is now stored. `skew` is the store's time less the Clock's. */
  saw(board: Board, skew: number): void;
  /** The moves that are worth adding to a swap, though not worth one of their own. It may run many times. */
  riders(board: Board, now: number): readonly BoardMove[];
}

interface Waiting {
  readonly call: Call;
  readonly rule: BoardRule<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Opens the board at `key`. */
export function openBoard(
  services: Pick<Services, keyof Runtime | "config" | "platform">,
  store: Store,
  key: string,
): SharedBoard {
  const record = openRecord(services, store, key, BOARD);
  const rules = services.config.claims;
  const keeper = createKeeper(services, commit);
  const passengers: Passenger[] = [keeper];
  const show = (board: Board, skew: number) => {
    for (const passenger of passengers) passenger.saw(board, skew);
  };
  /** The present names of repositories, by the names that the board has for them. */
  const renames = new Map<string, string>();
  const asked = new Set<string>();
  let waiting: Waiting[] = [];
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
    // A read that a swap overtook would show passengers a board that is already out of date.
    if (swaps === before && !swapping) show(state, now - readAt);
    await learnRenames(call, state);
    return { state: withRenames(state, renames), now };
  }

  /** Runs each rule on what the ones before it left. One that throws fails alone. */
  function applyAll(batch: readonly Waiting[], stored: Board, now: number) {
    const start = withRenames(stored, renames);
    let board = start;
    const answers = batch.map(({ call, rule, resolve, reject }) => {
      try {
        const { moves = [], result } = rule(board, now);
        const applied = applyMoves(board, moves, now, rules);
        board = applied.board;
        return () => {
          for (const transition of applied.transitions) call.emit({ type: "transition", ...transition });
          resolve(result);
        };
      } catch (error) {
        return () => reject(error);
      }
    });
    const ride = (board: Board, { riders }: Passenger) =>
      applyMoves(board, riders(board, now), now, rules).board;
    const next = board === start ? stored : passengers.reduce(ride, board);
    return [next, { next, answers, skew: now - services.clock.now() }] as const;
  }

  async function swapAll(): Promise<void> {
    swapping = true;
    // Rules that are handed in together then share the swap.
    await Promise.resolve();
    while (waiting.length > 0) {
      const batch: Waiting[] = [];
      try {
        const { next, answers, skew } = await record.update((stored, now) => {
          batch.push(...waiting);
          waiting = [];
          return applyAll(batch, stored, now);
        });
        show(next, skew);
        for (const answer of answers) answer();
      } catch (error) {
        for (const { reject } of batch.length > 0 ? batch : waiting.splice(0)) reject(error);
      }
      swaps++;
    }
    swapping = false;
  }

  function commit<Result>(call: Call, rule: BoardRule<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      waiting.push({ call, rule, resolve: resolve as Waiting["resolve"], reject });
      if (!swapping) swapAll();
    });
  }

  return { store, read, commit, keep: keeper.keep, carry: (passenger) => void passengers.push(passenger) };
}
