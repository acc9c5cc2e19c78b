import { sameName } from "../names.ts";
import type { FleetPace } from "../pace/grants.ts";
import { REMEMBERED_MS } from "../strokes/journal.ts";
import type { LabelNames } from "../tickets/labels.ts";
import { DAY_MS } from "../time.ts";

/** How a criterion came out. */
export const GRADES = ["met", "unmet", "unverifiable"] as const;
/** One of {@link GRADES}. */
export type Grade = (typeof GRADES)[number];

/**
 * Where a lease is in its life. `held` and `delivered` are at rest. The others are intents: one worker is
 * changing GitHub to match, and whoever finds one lapsed finishes it.
 */
export const PHASES = [
  "claiming",
  "held",
  "delivered",
  "landing",
  "releasing",
  "handing-off",
  "merging",
  "withdrawing",
] as const;
/** One of {@link PHASES}. */
export type Phase = (typeof PHASES)[number];

/** What can become of a Claim. */
export const ENDINGS = ["released", "handed-off", "merged", "withdrawn", "delivered"] as const;
/** One of {@link ENDINGS}. */
export type Ending = (typeof ENDINGS)[number];

/** Why a pull request needs its agent again. `requested` is a person putting `ready-for-agent` back. */
export const REWORK_KINDS = ["checks", "conflict", "review", "requested"] as const;
/** One of {@link REWORK_KINDS}. */
export type ReworkKind = (typeof REWORK_KINDS)[number];

/** Names a Ticket among all repositories. */
export interface TicketKey {
  readonly repo: string;
  readonly number: number;
}

/** The commit that a delivery vouches for. */
export interface Checked {
  /** Empty if the delivery named no commit. It then vouches for a head that was committed by `at`. */
  readonly sha: string;
  /** When it was delivered, or last written to by a landing. */
  readonly at: number;
  /** What passed it on its host, beside the repository's own checks. */
  readonly by?: "verify" | "test";
  /** Whether its Run was asked to merge it. */
  readonly land: boolean;
  /** A write that GitHub has accepted, and carries out later. */
  readonly sent?: "update" | "enqueue";
  /** Its branch is being brought up to date, and no other pull request lands until then. */
  readonly turnUntil?: number;
  /** Its checks failed while they failed on the base too. */
  readonly baseWasRed?: boolean;
  /** GitHub's refusal to merge it, and the state of the pull request that it refused. */
  readonly refused?: { readonly state: string; readonly message: string };
}

/** One holder's hold on a Ticket. Times are the store's. */
export interface Lease {
  /** The Claim's id. */
  readonly id: string;
  readonly phase: Phase;
  /** Who is carrying out the intent. */
  readonly worker: string;
  readonly login: string;
  /** The other identity whose lease it replaced. That one stays the assignee until the issue shows this Claim. */
  readonly formerLogin?: string;
  /** The name of the host that took it. */
  readonly host?: string;
  readonly since: number;
  readonly expiresAt: number;
  readonly ttl: number;
  /** Whether the issue shows `login` as its assignee. An App cannot be one. */
  readonly assigned: boolean;
  /** The fingerprints of the criteria, as the brief numbered them. */
  readonly criteria: readonly string[];
  readonly branch: string;
  /** Whether it keeps a place in the pull request queue. */
  readonly slot: boolean;
  /** Under a Run, an open pull request is no delivery until it is verified. */
  readonly managed: boolean;
  /** What a Hand-off will say. */
  readonly reason?: string;
  /** The pull request that a Hand-off closes, to free its place in the queue. */
  readonly closes?: number;
  /** The labels that its fleet has renamed, so that a worker with another config reads its issue rightly. */
  readonly labels?: Partial<LabelNames>;
  /** The node id of `in-progress`, which tells a label that was deleted from one that a person took off. */
  readonly labelId?: string;
  readonly checked?: Checked;
  /** The branch that its work goes into, if not the default. */
  readonly base?: string;
  /**
   * The fork that its work is pushed to, as `OWNER/REPO`, where the fleet may only read the Ticket's repository.
   * The lease alone is then the Claim: its issue is never written to, and its pull request is never landed.
   */
  readonly fork?: string;
  /** Why it was taken, if it is a round of Rework. */
  readonly rework?: readonly ReworkKind[];
  /** The ids of the feedback that its brief had, which its delivery answers. */
  readonly answering?: readonly string[];
  /** What its agent has used. */
  readonly usage?: Usage;
}

/** What the fleet remembers of one Ticket. */
export interface Entry extends TicketKey {
  readonly lease?: Lease;
  readonly attempts: number;
  readonly lastFailure?: string;
  readonly coolsUntil?: number;
  /** When an attempt at it first failed, whether that counted or not. */
  readonly failedAt?: number;
  /** Whether it has had the one attempt back that it can. */
  readonly refunded?: boolean;
  /** How many rounds of Rework it has had. */
  readonly rounds?: number;
  /** The ids of the feedback on its pull request that has had its round. */
  readonly answered?: readonly string[];
  /** By fingerprint. */
  readonly grades: Readonly<Record<string, Grade>>;
  /** The fleet's own pull request for it, which never stops it being taken again. */
  readonly pull?: number;
  /** With a human. If it comes back, it starts afresh. */
  readonly handedOff?: boolean;
  /** A Hand-off that its issue cannot show. It holds while `handedOff` is set, and is then kept for the next brief. */
  readonly handOff?: { readonly reason: string; readonly answer?: string };
  readonly touchedAt: number;
}

/** An entry that has a lease. */
export type Leased = Entry & { readonly lease: Lease };

/** A Claim whose agent has stopped. */
export interface Ended extends TicketKey {
  readonly claim: string;
  /** Absent until its lease is freed, and for good if another Claim took its place. */
  readonly outcome?: Ending;
  readonly at: number;
  readonly host?: string;
  /** How long its agent had it. Absent if it never reached one. */
  readonly workedMs?: number;
  readonly usage?: Usage;
  /** Why it failed, or was handed off. */
  readonly why?: string;
  readonly pull?: number;
}

/** Why, since when and by whom the fleet is paused. */
export interface Pause {
  readonly reason?: string;
  readonly at: number;
  readonly by: string;
}

/** What an agent says that it has used. */
export interface Usage {
  readonly costUsd?: number;
  readonly tokens?: number;
}

/** A lease on something other than a Ticket. */
export interface Lock {
  readonly name: string;
  /** Whether it keeps a place in the pull request queue. */
  readonly slot: boolean;
  readonly worker: string;
  readonly expiresAt: number;
}

/** Every lease in a store. It is one record, so that a Claim and the cap are decided by one swap. */
export interface Board {
  readonly entries: readonly Entry[];
  readonly locks: readonly Lock[];
  /** Pull requests opened so lately that a listing may not show them. */
  readonly opened: readonly (TicketKey & { readonly at: number })[];
  /** Counts each slot or lock that is given up. A reading of the queue is good only while this stands still. */
  readonly handovers: number;
  /** When a slot or lock was last given out. */
  readonly admittedAt: number;
  /** While it is set, nothing new is claimed or merged. */
  readonly pause?: Pause;
  /** When an agent last delivered work. */
  readonly deliveredAt?: number;
  /** The history, oldest first. Reports are made from it, and a holder learns from it what became of its Claim. */
  readonly ended?: readonly Ended[];
  /** The pace of each identity, where the hosts share no ledger. */
  readonly paces?: readonly FleetPace[];
}

/** A store that has never held a lease. */
export const EMPTY_BOARD: Board = { entries: [], locks: [], opened: [], handovers: 0, admittedAt: 0 };

/** Longer than any listing lags. */
const LISTING_LAG_MS = 120_000;

/** An entry with no lease is forgotten after this long. */
const FORGET_MS = 2 * REMEMBERED_MS;

/** How much of {@link Board.ended} is kept. Every swap carries all of it. */
export const HISTORY: { readonly most: number; readonly forMs: number } = { most: 1000, forMs: 14 * DAY_MS };

/** The entry of one issue. */
export function entryOf(board: Board, repo: string, number: number): Entry | undefined {
  return board.entries.find((entry) => entry.number === number && sameName(entry.repo, repo));
}

/** One repository's entries, by number. */
export function entriesOf(board: Board, repo: string): Map<number, Entry> {
  return new Map(
    board.entries.filter((entry) => sameName(entry.repo, repo)).map((entry) => [entry.number, entry]),
  );
}

/** Whether an entry has a lease. */
export const isLeased = (entry: Entry | undefined): entry is Leased => entry?.lease !== undefined;

/** Whether an agent may be at work under a lease. A Run's may be while it is `claiming`, as `shown` waits for a later swap. */
export const isHeld = ({ phase, managed }: Lease): boolean =>
  phase === "held" || (phase === "claiming" && managed);

/** Whether a lease's work is handed in, and waits to be merged. */
export const isDelivered = ({ phase }: Lease): boolean => phase === "delivered" || phase === "landing";

/** Whether a lease still keeps others out. A delivered one does without renewal. */
export function isLive(lease: Lease | undefined, now: number): boolean {
  return lease !== undefined && (isDelivered(lease) || lease.expiresAt > now);
}

/** `entry` without a slot that it has lost: while its lease was lapsed the slot was free, and may have gone to another. */
export function withoutLostSlot(board: Board, entry: Entry, now: number): Entry {
  const { lease } = entry;
  const lost = lease?.slot && !isLive(lease, now) && board.admittedAt >= lease.expiresAt;
  return lost ? { ...entry, lease: { ...lease, slot: false } } : entry;
}

/** Claimed, never delivered, and the lease has lapsed. */
export function isStranded({ lease }: Entry, now: number): boolean {
  return lease !== undefined && isHeld(lease) && !isLive(lease, now);
}

/** The Tickets of `repo` whose work was begun and left. Only they can have their pull request, and so need no slot. */
export function resumable(board: Board, repo: string, now: number): number[] {
  return [...entriesOf(board, repo).values()]
    .filter((entry) => (entry.lease ? isStranded(entry, now) : entry.pull !== undefined))
    .map(({ number }) => number);
}

/** Resting after a failed attempt. A person who hands it back ends that. */
export function isCooling({ coolsUntil = 0, handedOff }: Entry, now: number): boolean {
  return coolsUntil > now && !handedOff;
}

/** Why a Ticket is with a person, where only the board says so. Such an entry never ages off the board. */
export const boardHandOff = ({ handedOff, handOff }: Entry): string | undefined =>
  handedOff ? handOff?.reason : undefined;

/** Whether an entry is all that keeps workers off its Ticket. */
export const isBinding = (entry: Entry): boolean => isLeased(entry) || boardHandOff(entry) !== undefined;

/** Whether an attempt has failed since a person last had the Ticket. */
export function hasFailed({ attempts, failedAt, handedOff }: Entry): boolean {
  return !handedOff && (attempts > 0 || failedAt !== undefined);
}

/** Whether a Ticket is known to be hard: it has failed, and an agent has delivered other work since. */
export function isHard({ deliveredAt = 0 }: Board, { failedAt }: Entry): boolean {
  return failedAt !== undefined && deliveredAt > failedAt;
}

/** The board with `entry` in place of its issue's last, and without whatever has nothing left to say. */
export function put(board: Board, entry: Entry, now: number): Board {
  const before = entryOf(board, entry.repo, entry.number);
  const remembers = (entry: Entry) =>
    hasFailed(entry) ||
    entry.pull !== undefined ||
    entry.handOff !== undefined ||
    Object.keys(entry.grades).length > 0;
  const entries = [...board.entries.filter((other) => other !== before), { ...entry, touchedAt: now }];
  const { repo, pull } = entry;
  return {
    ...(pull === undefined || pull === before?.pull ? board : withOpened(board, { repo, number: pull }, now)),
    entries: entries.filter(
      (other) => isBinding(other) || (remembers(other) && other.touchedAt > now - FORGET_MS),
    ),
    handovers: board.handovers + Number(Boolean(before?.lease?.slot) && !entry.lease?.slot),
  };
}

/** An entry that remembers nothing, and so leaves the board. */
export function blankEntry({ repo, number }: TicketKey): Entry {
  return { repo, number, attempts: 0, grades: {}, touchedAt: 0 };
}

/** The board, noting a pull request that has just been opened. */
export function withOpened(board: Board, { repo, number }: TicketKey, now: number): Board {
  const others = board.opened.filter(
    (pull) => pull.at > now - LISTING_LAG_MS && !(pull.number === number && pull.repo === repo),
  );
  return { ...board, opened: [...others, { repo, number, at: now }] };
}

/** The board, with `ended` added to what its history says of that Claim. */
export function withEnded(board: Board, ended: Ended): Board {
  const before = board.ended?.find(({ claim }) => claim === ended.claim);
  const others = (board.ended ?? []).filter(
    (other) => other !== before && other.at > ended.at - HISTORY.forMs,
  );
  return { ...board, ended: [...others, { ...before, ...ended }].slice(-HISTORY.most) };
}

/** Every repository that the board has an entry for, once each. */
export function reposOn(board: Board): string[] {
  return [...new Set(board.entries.map(({ repo }) => repo.toLowerCase()))];
}

/** The board with each repository under its present name. `names` is keyed by the old one, in lower case. */
export function withRenames(board: Board, names: ReadonlyMap<string, string>): Board {
  if (!reposOn(board).some((repo) => names.has(repo))) return board;
  const rename = <T extends TicketKey>(items: readonly T[]) =>
    items.map((item) => ({ ...item, repo: names.get(item.repo.toLowerCase()) ?? item.repo }));
  // A Ticket may have an entry under each name. The one with a lease stands, or else the later.
  const entries = new Map<string, Entry>();
  for (const entry of rename(board.entries)) {
    const key = `${entry.repo.toLowerCase()}#${entry.number}`;
    if (entry.lease || !entries.get(key)?.lease) entries.set(key, entry);
  }
  return {
    ...board,
    entries: [...entries.values()],
    opened: rename(board.opened),
    ended: rename(board.ended ?? []),
  };
}

/** The pull requests of `repo` that must be read directly if a listing lacks them. */
export function lateToList({ opened }: Board, repo: string, now: number): number[] {
  return opened
    .filter((pull) => sameName(pull.repo, repo) && pull.at > now - LISTING_LAG_MS)
    .map(({ number }) => number);
}

/** The board without the history that has lain idle longest, or nothing if only binding entries are left. */
export function shed(board: Board): Board | undefined {
  if (board.ended?.length) return { ...board, ended: board.ended.slice(Math.ceil(board.ended.length / 2)) };
  // An entry goes to the end whenever it is touched.
  const oldest = board.entries.findIndex((entry) => !isBinding(entry));
  return oldest < 0 ? undefined : { ...board, entries: board.entries.toSpliced(oldest, 1) };
}
