/**
 * The pace of a fleet whose hosts share nothing but the board.
 *
 * A host sends a write only on a grant: leave to send some writes between two of the store's times. Until the
 * host reports what it did with a grant, all of its writes count as made at its very end. A new grant begins
 * when the rules allow one more write after all that is counted, grants that have not yet begun included. So the
 * rules hold wherever in its grant a write falls, a host that dies breaks none, and hosts are served in the
 * order in which they asked.
 *
 * A wrapped command may write after its grant has ended. Its host reports that at once, and a host whose grant was
 * reserved on the earlier time gives it up and asks again.
 */
import { HOUR_MS, MINUTE_MS } from "../time.ts";
import { burstWindow, type Ledger, memoryMs, type PaceRules, type Stop } from "./ledger.ts";
import type { PaceRule, Ready } from "./turns.ts";

/** GitHub gives up on a request after this long, so a write leaves at least this long before its grant ends. */
export const ARRIVAL_MS = 10_000;
/** How long a grant's writes have to leave. Content has little, as every host's next one waits for it. */
const LEAVE_MS = { content: 15_000, other: 80_000 };
/** Each host knows the store's time to within a second, so two may differ by this much. */
export const CLOCK_DOUBT_MS = 2000;
const WRITES_A_MINUTE = 60;

/** Leave for one host to send `writes` that reach GitHub between `from` and `until`. */
export interface Grant {
  readonly id: string;
  readonly content: boolean;
  readonly writes: number;
  readonly from: number;
  readonly until: number;
}

/** One host's part in the pace. */
export interface HostPace {
  readonly id: string;
  /** The writes that it has reported, and those of them that created content. */
  readonly sent: readonly number[];
  readonly content: readonly number[];
  readonly grants: readonly Grant[];
}

/** One identity's pace on the board. Times are the store's. */
export interface FleetPace {
  readonly login: string;
  readonly hosts: readonly HostPace[];
  readonly stop?: Stop;
}

/** When the writes of a grant were made. The rest of the grant goes back. */
export interface GrantUse {
  readonly grant: string;
  readonly times: readonly number[];
}

/** What one host changes in one swap. */
export interface PaceChange {
  readonly login: string;
  readonly host: string;
  readonly reports?: readonly GrantUse[];
  readonly grants?: readonly Grant[];
  readonly stop?: Stop;
  /** How long a write still matters to the rules. */
  readonly memoryMs: number;
}

/** The pace of `login` among those of a board. */
export function paceOf(paces: readonly FleetPace[] | undefined, login: string): FleetPace {
  return paces?.find((pace) => pace.login === login) ?? { login, hosts: [] };
}

/** The part of host `id`. */
export function hostOf({ hosts }: FleetPace, id: string): HostPace {
  return hosts.find((host) => host.id === id) ?? { id, sent: [], content: [], grants: [] };
}

/** `pace` after `change`, less what no rule can see any more. */
export function withChange(pace: FleetPace, change: PaceChange, now: number): FleetPace {
  const { reports = [], grants = [] } = change;
  const own = hostOf(pace, change.host);
  const reportOf = ({ id }: Grant) => reports.find(({ grant }) => grant === id);
  const reported = (grants: readonly Grant[]) => grants.flatMap((grant) => reportOf(grant)?.times ?? []);
  const changed: HostPace = {
    id: own.id,
    sent: [...own.sent, ...reported(own.grants)],
    content: [...own.content, ...reported(own.grants.filter(({ content }) => content))],
    grants: [...own.grants.filter((grant) => !reportOf(grant)), ...grants],
  };
  const stop = change.stop ?? pace.stop;
  return recent(
    { login: pace.login, hosts: [...pace.hosts.filter((host) => host !== own), changed], stop },
    now - change.memoryMs - CLOCK_DOUBT_MS,
  );
}

function recent({ login, hosts, stop }: FleetPace, since: number): FleetPace {
  const matters = (time: number) => time > since;
  const pruned = hosts.map(({ id, sent, content, grants }) => ({
    id,
    sent: sent.filter(matters),
    content: content.filter(matters),
    grants: grants.filter(({ until }) => matters(until)),
  }));
  return {
    login,
    hosts: pruned.filter(({ sent, grants }) => sent.length + grants.length > 0),
    ...(stop && matters(stop.until) && { stop }),
  };
}

/** The paces of a board after `change`. */
export function changePaces(
  paces: readonly FleetPace[] | undefined,
  change: PaceChange,
  now: number,
): FleetPace[] {
  const others = (paces ?? []).filter(({ login }) => login !== change.login);
  return [...others, withChange(paceOf(paces, change.login), change, now)].filter(
    ({ hosts, stop }) => hosts.length > 0 || stop,
  );
}

const inOrder = (times: readonly number[]) => times.toSorted((a, b) => a - b);

/** The latest moment at which each write of `hosts` can have reached GitHub, plus `shift`, oldest first. */
function latest(hosts: readonly HostPace[], shift: number): Pick<Ledger, "sent" | "content"> {
  const ends = (grants: readonly Grant[]) =>
    grants.flatMap(({ writes, until }) => Array<number>(writes).fill(until));
  const all = (timesOf: (host: HostPace) => number[]) =>
    inOrder(hosts.flatMap(timesOf)).map((time) => time + shift);
  return {
    sent: all(({ sent, grants }) => [...sent, ...ends(grants)]),
    content: all(({ content, grants }) => [...content, ...ends(grants.filter((grant) => grant.content))]),
  };
}

/** The writes that a grant to `host` must allow for. A host that is alone has no other clock to doubt. */
const counted = ({ hosts }: FleetPace, host: string) =>
  latest(hosts, hosts.some(({ id }) => id !== host) ? CLOCK_DOUBT_MS : 0);

/** A gap of under a second asks for more than the fleet's usual ceiling, and gets it. */
const writesAMinute = ({ gap }: PaceRules) => Math.max(WRITES_A_MINUTE, Math.ceil(MINUTE_MS / gap));

/** The earliest moment from `now` at which a new grant of one write can begin. */
export function grantAt(
  pace: FleetPace,
  host: string,
  content: boolean,
  now: number,
  rules: PaceRules,
): Ready {
  const times = counted(pace, host);
  const limits: [PaceRule, number | undefined, number][] = [
    ["gap", times.sent.at(-writesAMinute(rules)), MINUTE_MS],
    ["hour", times.sent.at(-rules.hourly), HOUR_MS],
    ["burst", content ? times.content.at(1 - rules.batchThreshold) : undefined, burstWindow(rules)],
  ];
  let ready: Ready = { at: now, rule: "gap" };
  for (const [rule, inTheWay, window] of limits)
    if (inTheWay !== undefined && inTheWay + window > ready.at) ready = { at: inTheWay + window, rule };
  return ready;
}

/** Whether the grants for content that have begun would make a burst, which only a write reported late can cause. */
export function isOverbooked({ hosts }: FleetPace, now: number, rules: PaceRules): boolean {
  const begun = hosts.map((host) => ({ ...host, grants: host.grants.filter(({ from }) => from <= now) }));
  const { content } = latest(begun, 0);
  return content.filter((time) => time > now - burstWindow(rules)).length >= rules.batchThreshold;
}

/** How many writes that create no content can be granted from `now`. */
export function spareWrites(pace: FleetPace, host: string, now: number, rules: PaceRules): number {
  const { sent } = counted(pace, host);
  const within = (window: number) => sent.filter((time) => time > now - window).length;
  return Math.max(0, Math.min(writesAMinute(rules) - within(MINUTE_MS), rules.hourly - within(HOUR_MS)));
}

/** A grant that begins at `from`. */
export function grantFrom(from: number, id: string, content: boolean, writes: number): Grant {
  return { id, content, writes, from, until: from + LEAVE_MS[content ? "content" : "other"] + ARRIVAL_MS };
}

/** How many writes one host can send before a grant of them ends. */
export const mostInGrant = ({ gap }: PaceRules): number => Math.ceil(LEAVE_MS.other / gap);

/** A host's `ledger` at `now`, with the other hosts' writes and grants. `skew` is the store's time less the ledger's. */
export function withFleet(
  ledger: Ledger,
  pace: FleetPace,
  now: number,
  skew: number,
  rules: PaceRules,
): Ledger {
  const others = latest(
    pace.hosts.filter(({ id }) => id !== ledger.host),
    CLOCK_DOUBT_MS - skew,
  );
  const since = (window: number, times: readonly number[]) =>
    inOrder(times.filter((time) => time > now - window));
  return {
    ...withStop(ledger, pace.stop, now, skew),
    sent: since(HOUR_MS, [...ledger.sent, ...others.sent]),
    content: since(memoryMs(rules), [...ledger.content, ...others.content]),
  };
}

/** `ledger` under the fleet's `stop`, if that is in force and is not the one that the ledger has. */
export function withStop(ledger: Ledger, stop: Stop | undefined, now: number, skew: number): Ledger {
  if (!stop) return ledger;
  const until = stop.until - skew + CLOCK_DOUBT_MS;
  const known = ledger.stop ? ledger.stop.until + 2 * CLOCK_DOUBT_MS : now;
  const ended = stop.until - skew <= now;
  return ended || until <= known ? ledger : { ...ledger, stop: { until, strikes: stop.strikes } };
}

/** The stop on `ledger` in the store's time, if it is in force at the store's `now` and news to the fleet. */
export function stopToTell({ stop }: Ledger, pace: FleetPace, now: number, skew: number): Stop | undefined {
  // A stop that came from the board was lengthened by the doubt, and must not go back to it as a new one.
  const known = pace.stop ? pace.stop.until + 2 * CLOCK_DOUBT_MS : now;
  return stop && stop.until + skew > Math.max(now, known) ? { ...stop, until: stop.until + skew } : undefined;
}
