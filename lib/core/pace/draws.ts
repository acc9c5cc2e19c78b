/** What a host does with its grants. Its ledger keeps the count, so that all its processes share them. */
import { MINUTE_MS } from "../time.ts";
import {
  ARRIVAL_MS,
  type FleetPace,
  type Grant,
  grantAt,
  grantFrom,
  hostOf,
  isOverbooked,
  mostInGrant,
  type PaceChange,
  spareWrites,
  stopToTell,
  withChange,
} from "./grants.ts";
import { type Draws, type Ledger, memoryMs, type PaceRules } from "./ledger.ts";
import type { Ready } from "./turns.ts";

/** A host's ledger as it was at the store's time `at`. `skew` is the store's time less the ledger's. */
export interface HostView {
  readonly host: string;
  readonly ledger: Ledger;
  readonly at: number;
  readonly skew: number;
}

function drawsOf({ draws }: Ledger, { id, until }: Grant): Draws {
  return draws?.find(({ grant }) => grant === id) ?? { grant: id, until, times: [], closed: false };
}

function withDraws(ledger: Ledger, changed: Draws, now: number, rules: PaceRules): Ledger {
  // They outlast the board's memory of their grant, which would otherwise be reported as unused.
  const others = (ledger.draws ?? []).filter(
    ({ grant, until }) => grant !== changed.grant && until > now - 2 * memoryMs(rules),
  );
  return { ...ledger, draws: [...others, changed] };
}

function close({ ledger, at }: HostView, grants: readonly Grant[], rules: PaceRules): Ledger {
  return grants.reduce(
    (ledger, grant) => withDraws(ledger, { ...drawsOf(ledger, grant), closed: true }, at, rules),
    ledger,
  );
}

/** Whether a write that leaves at `now` is sure to arrive before `grant` ends. */
export const isInTime = ({ until }: Grant, now: number): boolean => now <= until - ARRIVAL_MS;

/** How many more writes can leave on `grant`, now or once it begins. */
function writesLeft(ledger: Ledger, grant: Grant, now: number): number {
  const { times, closed } = drawsOf(ledger, grant);
  return closed || !isInTime(grant, now) ? 0 : grant.writes - times.length;
}

/** The host's first grant that is good for a write of this kind. It may not have begun. */
export function usableGrant(
  pace: FleetPace,
  { host, ledger, at }: HostView,
  content: boolean,
): Grant | undefined {
  return hostOf(pace, host)
    .grants.filter((grant) => grant.content === content && writesLeft(ledger, grant, at) > 0)
    .sort((a, b) => a.from - b.from)[0];
}

/** Takes one write from `grant`, if it has one. Until {@link endDraw}, that counts as made when the grant ends. */
export function draw(ledger: Ledger, grant: Grant, now: number, rules: PaceRules): [Ledger, boolean] {
  if (writesLeft(ledger, grant, now) === 0) return [ledger, false];
  const draws = drawsOf(ledger, grant);
  return [withDraws(ledger, { ...draws, times: [...draws.times, grant.until] }, now, rules), true];
}

/** Notes that a write drawn from `grant` was answered at `now`, or gives it back if it was not `sent`. */
export function endDraw(ledger: Ledger, grant: Grant, sent: boolean, now: number, rules: PaceRules): Ledger {
  const draws = drawsOf(ledger, grant);
  const open = draws.times.indexOf(grant.until);
  const others = draws.times.filter((_, i) => i !== open);
  return withDraws(ledger, { ...draws, times: sent ? [...others, now] : others }, now, rules);
}

/**
 * Ends the host's grants that have begun, so that a swap can report them and they do not stand in the way of its
 * next. One for content stays while a write may still use it.
 *
 * @returns The ledger, and how many unused writes that gave up.
 */
export function closeGrants(pace: FleetPace, view: HostView, rules: PaceRules): [Ledger, number] {
  const left = (grant: Grant) => writesLeft(view.ledger, grant, view.at);
  const closing = hostOf(pace, view.host).grants.filter(
    (grant) => grant.from <= view.at && !(grant.content && left(grant) > 0),
  );
  return [close(view, closing, rules), closing.reduce((sum, grant) => sum + left(grant), 0)];
}

/** The host's ledger, having given up its grants for content that have begun, if to use one would make a burst. */
export function closeOverbooked(pace: FleetPace, view: HostView, rules: PaceRules): Ledger {
  const begun = hostOf(pace, view.host).grants.filter(({ content, from }) => content && from <= view.at);
  return isOverbooked(pace, view.at, rules) ? close(view, begun, rules) : view.ledger;
}

/** What the host has to tell the fleet: a new stop, and its grants from which no more can be drawn. */
export function news(pace: FleetPace, view: HostView, now: number, rules: PaceRules): PaceChange {
  const { host, ledger, at, skew } = view;
  const reports = hostOf(pace, host).grants.flatMap((grant) => {
    const { times, closed } = drawsOf(ledger, grant);
    return closed || times.length >= grant.writes || at >= grant.until ? [{ grant: grant.id, times }] : [];
  });
  const stop = stopToTell(ledger, pace, now, skew);
  return { login: pace.login, host, reports, stop, memoryMs: memoryMs(rules) };
}

/** `change`, with a grant of as many of `wanted` writes as `share` of the spare ones allows. */
function withSpare(
  pace: FleetPace,
  change: PaceChange,
  { id, wanted, share }: { id: string; wanted: number; share: number },
  now: number,
  rules: PaceRules,
): PaceChange {
  const spare = spareWrites(withChange(pace, change, now), change.host, now, rules);
  const writes = Math.min(wanted, mostInGrant(rules), Math.floor(spare * share));
  if (writes === 0) return change;
  return { ...change, grants: [...(change.grants ?? []), grantFrom(now, id, false, writes)] };
}

/** What a swap that is made anyway should carry: the host's news, and a grant for the writes that will follow it. */
export function topUp(
  pace: FleetPace,
  view: HostView,
  { id, wanted }: { id: string; wanted: number },
  now: number,
  rules: PaceRules,
): PaceChange | undefined {
  const change = withSpare(pace, news(pace, view, now, rules), { id, wanted, share: 1 }, now, rules);
  return change.grants || change.stop || change.reports?.length ? change : undefined;
}

/** A write that has no grant. */
export interface GrantRequest {
  readonly id: string;
  readonly content: boolean;
  /** How many writes that create no content are known to follow. */
  readonly following: number;
}

/**
 * Reserves the earliest time for one write. Writes that follow get up to half of what is spare, which leaves some
 * for the next host. A host that is busy with such writes is taken to go on as in the last minute.
 */
export function reserve(
  pace: FleetPace,
  view: HostView,
  { id, content, following }: GrantRequest,
  now: number,
  rules: PaceRules,
): { change: PaceChange; ready: Ready } {
  const told = news(pace, view, now, rules);
  const ready = grantAt(withChange(pace, told, now), view.host, content, now, rules);
  const change = { ...told, grants: [grantFrom(ready.at, id, content, 1)] };
  const lately = view.ledger.sent.filter((time) => time + view.skew > now - MINUTE_MS).length;
  const wanted = Math.max(following, content ? 0 : lately);
  return { change: withSpare(pace, change, { id: `${id}+`, wanted, share: 1 / 2 }, now, rules), ready };
}
