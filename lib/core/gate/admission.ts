import { type Board, type Entry, isLive } from "../claims/board.ts";
import { hasName, isListed, sameName } from "../names.ts";
import type { PullRequest } from "../tickets/issue.ts";

/** The ways to run the Gate: refuse; say what would be refused; neither. */
export const GATE_MODES = ["enforce", "observe", "off"] as const;

/** The settings of the Gate. */
export interface GateRules {
  readonly mode: (typeof GATE_MODES)[number];
  readonly cap: number;
  readonly authors: readonly string[];
  readonly caps: Readonly<Record<string, number>>;
  readonly shared?: { readonly repos: readonly string[]; readonly cap: number };
}

/** An open pull request. */
export interface OpenPull extends PullRequest {
  readonly title: string;
  readonly base: string;
  readonly draft: boolean;
  readonly createdAt: number;
  /** The issues of its own repository that it closes. */
  readonly closes: readonly number[];
}

/** Every open pull request of some repositories, as they were at the store's time `at`, or later. */
export interface Queue {
  readonly pulls: readonly OpenPull[];
  readonly me: string;
  readonly at: number;
}

/** Some repositories, and the cap on them together. */
export interface Scope {
  readonly repos: readonly string[];
  readonly cap: number;
}

/** How full a {@link Scope} is. */
export interface Occupancy extends Scope {
  /** Oldest first. */
  readonly queue: readonly OpenPull[];
  /** The Claims, and the pull requests being opened, that keep a place. */
  readonly slots: readonly string[];
  /** Places left; below zero when the cap is passed. */
  readonly room: number;
}

/** The caps that hold for `repo`: its own, and the one that it shares. */
export function scopesOf(repo: string, { cap, caps, shared }: GateRules): Scope[] {
  const own = Object.entries(caps).find(([name]) => sameName(name, repo))?.[1] ?? cap;
  return [{ repos: [repo], cap: own }, ...(shared && hasName(shared.repos, repo) ? [shared] : [])];
}

/** The most pull requests that the queues of `repos` can hold together. */
export function totalCap(repos: readonly string[], rules: GateRules): number {
  const scopes = repos.map((repo) => scopesOf(repo, rules));
  const sumOwn = (shares: boolean) =>
    scopes.reduce((sum, [own, shared]) => sum + (Boolean(shared) === shares ? (own?.cap ?? 0) : 0), 0);
  return sumOwn(false) + Math.min(sumOwn(true), rules.shared?.cap ?? 0);
}

/** Every repository whose queue bears on `repo`'s Gate. */
export function gatedWith(repo: string, rules: GateRules): string[] {
  return [...new Set(scopesOf(repo, rules).flatMap(({ repos }) => repos.map((name) => name.toLowerCase())))];
}

/** The lease under which a pull request is opened in `repo`. */
export const openingLock = (repo: string): string => `pr-open:${repo.toLowerCase()}`;

/** The fleet's open pull request for an entry's Ticket, if it has one. The one on record may be another identity's. */
export function openPullOf(entry: Entry, { pulls, me }: Omit<Queue, "at">): OpenPull | undefined {
  const isOwn = ({ author, branch, closes }: OpenPull) =>
    author === (entry.lease?.login ?? me) &&
    (branch === entry.lease?.branch || closes.includes(entry.number));
  return pulls.find((pull) => sameName(pull.repo, entry.repo) && (pull.number === entry.pull || isOwn(pull)));
}

/**
 * Those of the open pull requests that count toward a cap: by `gate.authors`, or of any Claim on the board or in its
 * history. `@me` is also each identity that holds a slot, as that one will count its own when it uses the slot.
 */
export function countedPulls(board: Board, listed: Queue, { authors }: GateRules): OpenPull[] {
  const holders = board.entries.flatMap(({ lease }) => (lease?.slot ? [lease.login] : []));
  const logins = [...new Set([listed.me, ...holders])];
  const byAuthors = ({ author }: OpenPull) => logins.some((me) => isListed(authors, author, me));
  const others = { ...listed, pulls: listed.pulls.filter((pull) => !byAuthors(pull)) };
  const claimed = new Set(board.entries.map((entry) => openPullOf(entry, others)));
  const wasClaimed = ({ repo, number }: OpenPull) =>
    board.ended?.some((ended) => ended.pull === number && sameName(ended.repo, repo));
  return listed.pulls.filter((pull) => byAuthors(pull) || claimed.has(pull) || wasClaimed(pull));
}

/** What to leave out of the count: the asker's own Claim, and pull requests that are being opened. */
export interface Asker {
  readonly claim?: string;
  /** For one who holds, or is in line for, the opening lock, and so has no opener to race. */
  readonly opener?: boolean;
}

/** The fullest of the scopes that hold for `repo`. There is room for one more if its `room` is above zero. */
export function occupancyOf(
  board: Board,
  listed: Queue,
  repo: string,
  rules: GateRules,
  asker: Asker = {},
): Occupancy {
  const counted = { ...listed, pulls: countedPulls(board, listed, rules) };
  const occupancies = scopesOf(repo, rules).map(({ repos, cap }) => {
    const queue = counted.pulls
      .filter((pull) => hasName(repos, pull.repo))
      .sort((a, b) => a.createdAt - b.createdAt);
    // Judged as of the listing: what has lapsed since may have opened its pull request first.
    const claims = board.entries.flatMap((entry) => {
      const { lease } = entry;
      const keeps =
        lease?.slot && lease.id !== asker.claim && hasName(repos, entry.repo) && isLive(lease, listed.at);
      return keeps && !openPullOf(entry, counted) ? [lease.id] : [];
    });
    const openings = board.locks.filter(
      ({ name, slot, expiresAt }) =>
        !asker.opener && slot && expiresAt > listed.at && repos.map(openingLock).includes(name),
    );
    const slots = [...claims, ...openings.map(({ name }) => name)];
    return { repos, cap, queue, slots, room: cap - queue.length - slots.length };
  });
  return occupancies.reduce((fullest, other) => (other.room < fullest.room ? other : fullest));
}
