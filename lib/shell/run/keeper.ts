import { takenAway } from "../../core/claims/agreement.ts";
import { entryOf } from "../../core/claims/board.ts";
import { advance } from "../../core/claims/lifecycle.ts";
import type { FleetgateError } from "../../core/errors.ts";
import { claimLost, type Leased } from "../claims/moves.ts";
import { readSubjects } from "../claims/sight.ts";
import type { Context } from "../context.ts";
import { stretchMs } from "../pace/room.ts";

const CHECK_MS = { first: 5000, most: 60_000 };

/** Keeps a Run's leases alive, all in one swap, and notices those that are lost. */
export interface Keeper {
  /** Starts keeping a Claim. The signal fires if it is lost. */
  keep(entry: Leased): AbortSignal;
  drop(number: number): void;
  end(): Promise<void>;
}

/** Creates a {@link Keeper} for leases that last `ttl`. */
export function createKeeper(context: Context, ttl: number): Keeper {
  const kept = new Map<number, { entry: Leased; lost: AbortController }>();
  const ended = new AbortController();
  let pause = CHECK_MS.first;

  async function renew(claims: readonly Leased[]): Promise<FleetgateError[]> {
    const move = { type: "renew", stretch: await stretchMs(context) } as const;
    return context.board().update((board, now) => {
      const current = claims.map(({ repo, number, lease }) => {
        const entry = entryOf(board, repo, number);
        return entry?.lease?.id === lease.id && entry.lease.phase === "held" ? (entry as Leased) : undefined;
      });
      const held = current.filter((entry) => entry !== undefined);
      const due = held.some(({ lease }) => lease.expiresAt - now <= (ttl * 2) / 3);
      const next = (due ? held : []).reduce(
        (next, entry) => advance(next, entry, move, "", now, context.config.claims) ?? next,
        board,
      );
      return [
        next,
        claims
          .filter((_, i) => !current[i])
          .map(({ lease }) => claimLost(lease.id, "it was ended or taken over")),
      ];
    });
  }

  async function checkIssues(claims: readonly Leased[]): Promise<FleetgateError[]> {
    const subjects = await readSubjects(
      context,
      claims.map(({ number }) => number),
    );
    return claims.flatMap(({ number, lease }) => {
      const how = takenAway(lease, subjects.get(number)?.issue, context.config.labels);
      return how ? [claimLost(lease.id, `its issue was ${how}`)] : [];
    });
  }

  async function check(findLost: typeof renew): Promise<void> {
    const claims = [...kept.values()];
    for (const error of await findLost(claims.map(({ entry }) => entry))) {
      claims.find(({ entry }) => entry.lease.id === error.details.claim)?.lost.abort(error);
    }
  }

  const keeping = (async () => {
    for (;;) {
      await context.clock.sleep(Math.min(pause, ttl / 6), ended.signal);
      pause = Math.min(2 * pause, CHECK_MS.most);
      // A failure is tried again at the next check; a lease that lapses meanwhile is still ours until taken.
      if (kept.size > 0)
        await check(renew)
          .then(() => check(checkIssues))
          .catch(() => {});
    }
  })().catch(() => {});

  return {
    keep(entry) {
      const lost = new AbortController();
      kept.set(entry.number, { entry, lost });
      pause = CHECK_MS.first;
      return lost.signal;
    },
    drop: (number) => void kept.delete(number),
    async end() {
      ended.abort();
      await keeping;
    },
  };
}
