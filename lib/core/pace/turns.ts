import { HOUR_MS } from "../time.ts";
import {
  burstWindow,
  FLIGHT_LEASE_MS,
  type Flight,
  type Ledger,
  type PaceRules,
  stamp,
  type Waiter,
  type Write,
} from "./ledger.ts";

/** The five rules, by name. */
export const PACE_RULES = ["gap", "hour", "stop", "burst", "batch"] as const;
/** One of {@link PACE_RULES}. */
export type PaceRule = (typeof PACE_RULES)[number];

/** The moment a write may leave, and the rule that holds it until then. */
export interface Ready {
  readonly at: number;
  readonly rule: PaceRule;
}

/** Either the write leaves now, or it asks again at `checkAt`. */
export type Turn =
  | { readonly kind: "go"; readonly flight: Flight }
  | { readonly kind: "wait"; readonly checkAt: number; readonly ready: Ready };

/** A waiter that lets its turn pass by this long is taken for dead, once for each of the first few in line. */
const GRACE_MS = 250;
const GRACES = 4;
/** Nobody knows when a write in flight will end, so waiters look this often, within the gap. */
const POLL_MS = { least: 5, most: 1000 };

/** The five rules as one decision: the earliest moment from `since` at which every one lets `write` leave. */
export function readyAt(ledger: Ledger, write: Write, since: number, rules: PaceRules): Ready {
  const after = (time: number | undefined, wait: number) => (time === undefined ? since : time + wait);
  const limits: Record<PaceRule, number> = {
    gap: after(ledger.lastAt, rules.gap),
    hour: after(ledger.sent.at(-rules.hourly), HOUR_MS),
    stop: after(ledger.stop?.until, 0),
    batch: after(ledger.batches.find(({ id }) => id === write.batch)?.lastAt, rules.batchGap),
    burst: write.content ? after(ledger.content.at(1 - rules.batchThreshold), burstWindow(rules)) : since,
  };
  let ready: Ready = { at: since, rule: "gap" };
  for (const [rule, at] of Object.entries(limits)) if (at > ready.at) ready = { at, rule: rule as PaceRule };
  const hold = ledger.holds?.find(({ content }) => content === write.content);
  return hold && hold.at > ready.at ? { at: hold.at, rule: hold.rule } : ready;
}

/** Gives `me` the line if it is the oldest waiter that the rules allow; else puts it in line. */
export function takeTurn(ledger: Ledger, me: Waiter, now: number, rules: PaceRules): [Ledger, Turn] {
  const readyOf = (waiter: Waiter) => readyAt(ledger, waiter, waiter.since, rules);
  const listed = ledger.waiters.some(({ id }) => id === me.id);
  const waiters = listed
    ? ledger.waiters
    : [
        ...ledger.waiters.filter((waiter) => ledger.flight || readyOf(waiter).at + GRACES * GRACE_MS > now),
        me,
      ].sort((a, b) => a.since - b.since);
  const ready = readyOf(me);
  const wait = (checkAt: number): [Ledger, Turn] => [
    listed ? ledger : { ...ledger, waiters },
    { kind: "wait", checkAt, ready },
  ];

  const poll = now + Math.min(Math.max(rules.gap, POLL_MS.least), POLL_MS.most);
  if (ready.at > now) return wait(ready.at);
  if (ledger.flight) return wait(Math.min(poll, ledger.flight.expiresAt));

  const older = waiters.slice(
    0,
    waiters.findIndex(({ id }) => id === me.id),
  );
  const ahead = older.filter((waiter) => readyOf(waiter).at <= now);
  const lastCall =
    Math.max(...ahead.map((waiter) => readyOf(waiter).at)) + Math.min(ahead.length, GRACES) * GRACE_MS;
  if (lastCall > now) return wait(Math.min(poll, lastCall));

  const flight = {
    id: me.id,
    content: me.content,
    batch: me.batch,
    leftAt: now,
    expiresAt: now + FLIGHT_LEASE_MS,
  };
  const rest = waiters.filter((waiter) => waiter.id !== me.id && !ahead.includes(waiter));
  return [
    { ...ledger, flight, waiters: rest },
    { kind: "go", flight },
  ];
}

/** Takes waiter `id` out of the line. */
export function leaveLine(ledger: Ledger, id: string): Ledger {
  return { ...ledger, waiters: ledger.waiters.filter((waiter) => waiter.id !== id) };
}

/** When each of `writes` would leave, sent one after another from `now` behind those already in line. */
export function timetable(ledger: Ledger, writes: readonly Write[], now: number, rules: PaceRules): Ready[] {
  let state = ledger.flight ? stamp(ledger, ledger.flight, now, rules) : ledger;
  let clock = now;
  const line: Write[] = [...ledger.waiters];
  return writes.map((write) => {
    const mine = { ...write };
    line.push(mine);
    for (;;) {
      const times = line.map((waiter) => readyAt(state, waiter, clock, rules));
      const next = times.reduce((best, ready) => (ready.at < best.at ? ready : best));
      const [leaving = mine] = line.splice(times.indexOf(next), 1);
      state = stamp(state, leaving, next.at, rules);
      clock = next.at;
      if (leaving === mine) return next;
    }
  });
}

/** When `me` will leave if all who are ahead of it take their turns. */
export function forecast(ledger: Ledger, me: Waiter, now: number, rules: PaceRules): Ready {
  const ahead = ledger.waiters.filter(({ id, since }) => id !== me.id && since <= me.since);
  return timetable({ ...ledger, waiters: ahead }, [me], now, rules)[0] as Ready;
}

/** When the hour has room for `writes` more, or is empty if it can never hold so many. */
export function roomAt({ sent }: Ledger, writes: number, now: number, { hourly }: PaceRules): number {
  const inTheWay = sent.at(Math.min(writes, hourly) - hourly - 1);
  return inTheWay === undefined ? now : Math.max(now, inTheWay + HOUR_MS);
}
