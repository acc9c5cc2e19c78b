// Where the fleet may only read a repository, its work goes through a fork. `Lease.fork` is that one fact.

import { FleetgateError } from "../errors.ts";
import { hasName, ownerOf, sameName } from "../names.ts";
import type { Lease } from "./board.ts";

/** What GitHub says of a repository that the fleet may only read. */
export interface Upstream {
  readonly repo: string;
  /** Its forks that the fleet may push to, oldest first. */
  readonly forks: readonly string[];
  /** The fleet's own login. */
  readonly me: string;
}

/** The fork to work in: the one that holds the store, else the fleet's own, else the oldest. */
function chooseFork({ forks, me }: Upstream, store: string): string | undefined {
  return (
    forks.find((fork) => sameName(`github:${fork}`, store)) ??
    forks.find((fork) => sameName(ownerOf(fork), me)) ??
    forks[0]
  );
}

/** The fork to work in. It throws, with every step that is left, unless there is one and the store can be written. */
export function requireFork(upstream: Upstream, store: string): string {
  const { repo, me } = upstream;
  const fork = chooseFork(upstream, store);
  const needsStore = hasName(["github", `github:${repo}`], store);
  if (fork && !needsStore) return fork;
  const steps = [
    ...(fork ? [] : [`run "gh repo fork ${repo} --clone=false"`]),
    ...(needsStore
      ? [`set "store" to "github:${fork ?? repo.replace(ownerOf(repo), me)}" in fleetgate.json`]
      : []),
  ];
  throw new FleetgateError(
    "no-permission",
    `${me} may not push to ${repo}, ${fork ? "so leases cannot be kept there" : "and has no fork of it"}`,
    `To contribute through a fork, ${steps.join(", and ")}. Or give ${me} write access.`,
  );
}

/** Why the fleet merges nothing there. */
export const neverLands = (repo: string): string =>
  `the fleet may not push to ${repo}, so only its maintainers can merge`;

/** `head` as GitHub needs it for a Claim's pull request. It looks for a bare branch in the Ticket's repository. */
export const headFor = ({ fork }: Pick<Lease, "fork">, head: string): string =>
  fork && !head.includes(":") ? `${ownerOf(fork)}:${head}` : head;
