import type { Board } from "../../core/claims/board.ts";
import { writesIntended } from "../../core/claims/costs.ts";
import type { BoardMove } from "../../core/claims/moves.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import {
  closeGrants,
  closeOverbooked,
  draw,
  endDraw,
  type HostView,
  isInTime,
  news,
  reserve,
  topUp,
  usableGrant,
} from "../../core/pace/draws.ts";
import { type Grant, grantAt, type PaceChange, paceOf, withStop } from "../../core/pace/grants.ts";
import { holdBack, type Ledger, type PaceRules } from "../../core/pace/ledger.ts";
import type { Ready } from "../../core/pace/turns.ts";
import type { SharedBoard } from "../board/board.ts";
import type { Call } from "../context.ts";
import { type Runtime, randomId } from "../runtime.ts";
import { type Brake, throttled } from "./brake.ts";
import type { Identity } from "./identity.ts";

/** The fleet's leave for one write. */
export interface Permit {
  /** Uses it up, just before the write leaves. It is false if the time has been missed. */
  draw(): Promise<boolean>;
  inTime(): boolean;
  /** Records what became of a write that was drawn. */
  end(sent: boolean): Promise<void>;
}

/** The {@link Permit} of a write that only its host's ledger paces. */
export const UNSHARED: Permit = { draw: async () => true, inTime: () => true, end: async () => {} };

/** A write that holds its host's line. */
export interface Applicant {
  readonly login: string;
  readonly content: boolean;
  /** How many writes that create no content are known to follow. */
  readonly following: number;
  /** How much longer it will wait. */
  readonly patienceMs: number;
}

/** A board, with the store's time less the Clock's. */
export interface BoardView {
  readonly board: Board;
  readonly skew: number;
}

/** The pace that the hosts of a fleet share through one board. The rules are in `core/pace/grants.ts`. */
export interface SharedPace {
  readonly board: SharedBoard;
  /** The board as it stands, if the token can read it. */
  look(call: Call): Promise<BoardView | undefined>;
  /** The leave to write now. Without it, the host's ledger has been told how long such writes must wait. */
  admit(call: Call, applicant: Applicant): Promise<Permit | undefined>;
  /** Tells the other hosts of a stop, and of what this one has written. Failing that, its next swap does. */
  tell(call: Call): Promise<void>;
  /** Runs `work`, which pushes to the store, unless the token turns out to be unable to. */
  ifAllowed<T>(call: Call, work: () => Promise<T>): Promise<T | undefined>;
}

/** A token that the store refused may be given access later, so it is tried again after this long. */
const REFUSAL_MS = 600_000;

const movesOf = (change: PaceChange | undefined): BoardMove[] => (change ? [{ type: "pace", change }] : []);

/** Creates the {@link SharedPace} of `board`, and lets it ride on the board's swaps. */
export function sharePace(
  runtime: Runtime & { readonly brake: Brake; readonly identity: Identity },
  rules: PaceRules,
  board: SharedBoard,
): SharedPace {
  const { clock, brake, identity } = runtime;
  let seen: (BoardView & { at: number }) | undefined;
  let refused: { until: number; readable: boolean } | undefined;
  /** The ledger as it was before the swap that is under way. */
  let before: { login: string; host: string; ledger: Ledger; at: number } | undefined;

  const refusal = () => (refused && refused.until > clock.now() ? refused : undefined);

  /** Applies `rule` to the ledger of `login`, which gets its host's name at first use. */
  const onLedger = <T>(login: string, skew: number, rule: (view: HostView) => readonly [Ledger, T]) =>
    brake.ledgerOf(login).update((found, now) => {
      const host = found.host ?? randomId(runtime, 10);
      return rule({ host, ledger: found.host ? found : { ...found, host }, at: now + skew, skew });
    });

  function viewAt(now: number, read = before): (HostView & { login: string }) | undefined {
    const skew = now - clock.now();
    return read && { ...read, at: read.at + skew, skew };
  }

  async function readLedger(): Promise<typeof before> {
    const login = await identity.known();
    // A ledger that cannot be used stops the write, with a better error than a swap could give.
    return login
      ? onLedger(login, 0, (view) => [view.ledger, { ...view, login }]).catch(() => undefined)
      : undefined;
  }

  board.addFollower({
    async prepare() {
      before = await readLedger();
    },
    saw(board, skew) {
      seen = { board, skew, at: clock.now() };
      if (board.paces?.some(({ stop }) => stop && stop.until > clock.now() + skew))
        brake.follow(board.paces, skew);
    },
    extraMoves(board, now) {
      const view = viewAt(now);
      if (!view) return [];
      const wish = { id: randomId(runtime, 8), wanted: writesIntended(board, now) };
      return movesOf(topUp(paceOf(board.paces, view.login), view, wish, now, rules));
    },
  });

  async function unlessRefused<T>(call: Call, readable: boolean, work: () => Promise<T>) {
    try {
      return await work();
    } catch (error) {
      if (!isFleetgateError(error, "store-unavailable", "no-permission", "store-unusable", "github-failed"))
        throw error;
      const passing = error.code === "github-failed" || ("passing" in error.details && error.details.passing);
      // The other hosts may be writing all the while, so an outage is no licence to go on alone.
      if (passing || error.code === "store-unusable") {
        const message = `The fleet's pace cannot be kept: ${error.message}`;
        const details = passing ? { passing } : { cause: "store-unusable" as const };
        throw new FleetgateError("pace-unrecorded", message, error.fix, details, { cause: error });
      }
      if (!refused) call.emit({ type: "notice", message: `pacing by this host alone. ${error.message}` });
      refused = { until: clock.now() + REFUSAL_MS, readable };
      return undefined;
    }
  }

  const ifAllowed: SharedPace["ifAllowed"] = async (call, work) =>
    refusal() ? undefined : unlessRefused(call, true, work);

  async function look(call: Call): Promise<BoardView | undefined> {
    if (refusal()?.readable === false) return undefined;
    const age = seen ? clock.now() - seen.at : -1;
    if (age >= 0 && age < board.store.lagMs) return seen;
    // Unlike `read`, a rule with no moves asks the API nothing.
    return unlessRefused(call, false, () =>
      board.commit(call, (board, now) => ({ result: { board, skew: now - clock.now() } })),
    );
  }

  async function tell(call: Call): Promise<void> {
    // The rule may join a swap that was prepared before there was anything to tell.
    const latest = await readLedger();
    const rule = (board: Board, now: number) => {
      const view = viewAt(now, latest);
      const change = view && news(paceOf(board.paces, view.login), view, now, rules);
      return { moves: movesOf(change?.stop || change?.reports?.length ? change : undefined), result: null };
    };
    await ifAllowed(call, () => board.commit(call, rule)).catch(() => {});
  }

  function permitOf(call: Call, login: string, grant: Grant, skew: number): Permit {
    return {
      draw: () => onLedger(login, skew, ({ ledger, at }) => draw(ledger, grant, at, rules)),
      inTime: () => isInTime(grant, clock.now() + skew),
      async end(sent) {
        const late = await onLedger(login, skew, ({ ledger, at }) => [
          endDraw(ledger, grant, sent, at, rules),
          at > grant.until,
        ]);
        // The others count it as made by the grant's end, which is no longer sure.
        if (sent && late) await tell(call);
      },
    };
  }

  /** Makes a swap for one write, unless its time would be too far off. */
  async function askForGrant(call: Call, applicant: Applicant, { board: last, skew }: BoardView) {
    const { login, content, patienceMs } = applicant;
    const [view, givenUp] = await onLedger(login, skew, (view) => {
      const [ledger, givenUp] = closeGrants(paceOf(last.paces, login), view, rules);
      return [ledger, [{ ...view, ledger }, givenUp] as const];
    });
    const need = { id: randomId(runtime, 8), content, following: Math.max(applicant.following, givenUp) };
    return board.commit(call, (board, now) => {
      const { change, ready } = reserve(paceOf(board.paces, login), view, need, now, rules);
      const skew = now - clock.now();
      if (ready.at - now > Math.max(patienceMs, 0)) throw throttled({ ...ready, at: ready.at - skew });
      return { moves: movesOf(change), result: { grant: change.grants?.[0] as Grant, ready, skew } };
    });
  }

  async function admit(call: Call, applicant: Applicant): Promise<Permit | undefined> {
    const { login, content } = applicant;
    const found = await look(call);
    if (!found) return UNSHARED;
    const pace = paceOf(found.board.paces, login);
    const { stopped, held } = await onLedger(login, found.skew, (view) => {
      const now = view.at - view.skew;
      const ledger = withStop(closeOverbooked(pace, view, rules), pace.stop, now, view.skew);
      const grant = usableGrant(pace, { ...view, ledger }, content);
      const ready: Ready | undefined = grant && {
        at: grant.from,
        rule: grantAt(pace, view.host, content, view.at, rules).rule,
      };
      const held = grant && ready && { grant, ready, skew: view.skew };
      return [ledger, { stopped: (ledger.stop?.until ?? now) > now, held }];
    });
    if (stopped) return undefined;

    const granted = held ?? (await ifAllowed(call, () => askForGrant(call, applicant, found)));
    if (!granted) return UNSHARED;
    const { grant, ready, skew } = granted;
    if (grant.from <= clock.now() + skew) return permitOf(call, login, grant, skew);
    return onLedger(login, skew, ({ ledger, at }) => [
      holdBack(ledger, { ...ready, content, at: ready.at - skew, since: at - skew }),
      undefined,
    ]);
  }

  return { board, look, admit, tell, ifAllowed };
}
