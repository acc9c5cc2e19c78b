import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Claim, FleetgateError } from "../../../mod.ts";
import { messageOf } from "../../core/errors.ts";
import { ownCommand } from "../own-command.ts";

const STDERR = 2;

/** A Claim that was taken from the client, and what to do about it. */
export interface Loss {
  readonly claim: string;
  readonly message: string;
  readonly fix: string;
}

/** The Claims that one client has made through the server. */
export interface ClientClaims {
  /** Keeps a Claim alive until it is settled, given back or lost. */
  keep(claim: Claim, repo: string): void;
  repoOf(id: string | undefined): string | undefined;
  /** Runs a call after which the Claim needs no renewing. If the call fails, the Claim is kept as before. */
  settle<T>(id: string | undefined, call: () => Promise<T>): Promise<T>;
  /** Ends a Claim whose client cannot end it. */
  giveBack(id: string): void;
  /** Gives back every Claim but those in `except`, and waits for that. */
  leave(except?: readonly unknown[]): Promise<void>;
  /** The losses since this was last asked. */
  takeLosses(): Loss[];
}

/**
 * A client kills its server within seconds of leaving, and a Release may have to wait for its turn in the pace.
 * So it is made by a process of its own, which outlives this one.
 */
async function releaseApart(id: string, repo: string): Promise<void> {
  const [program = "", ...args] = [...ownCommand(), "release", id, "--unless-opened", "--repo", repo];
  await once(
    spawn(program, args, { detached: true, windowsHide: true, stdio: ["ignore", STDERR, STDERR] }),
    "exit",
  );
}

/** Creates {@link ClientClaims}. `warn` hears at once of each loss, and of each Claim that cannot be given back. */
export function createClientClaims(warn: (message: string) => void): ClientClaims {
  const repos = new Map<string | undefined, string>();
  const kept = new Map<string | undefined, { claim: Claim; stop: () => void }>();
  const settling = new Set<string | undefined>();
  const releases: Promise<void>[] = [];
  const losses: Loss[] = [];

  function drop(id: string | undefined): Claim | undefined {
    const held = kept.get(id);
    kept.delete(id);
    held?.stop();
    return held?.claim;
  }

  function tellIfLost(id: string | undefined): void {
    const claim = kept.get(id)?.claim;
    // To its keeper, a Claim that the client is ending looks like one that is lost.
    if (!claim?.signal.aborted || settling.has(id)) return;
    drop(id);
    const { message, fix } = claim.signal.reason as FleetgateError;
    losses.push({ claim: claim.id, message, fix });
    warn(`${message}. ${fix}`);
  }

  function keep(claim: Claim, repo: string): void {
    repos.set(claim.id, repo);
    kept.set(claim.id, { claim, stop: claim.keepAlive() });
    claim.signal.addEventListener("abort", () => tellIfLost(claim.id));
    tellIfLost(claim.id);
  }

  function giveBack(id: string): void {
    if (!drop(id)) return;
    const failed = (error: unknown) => warn(`The Claim ${id} is left to lapse: ${messageOf(error)}`);
    releases.push(releaseApart(id, repos.get(id) ?? "").catch(failed));
  }

  return {
    keep,
    repoOf: (id) => repos.get(id),
    async settle(id, call) {
      settling.add(id);
      try {
        const result = await call();
        drop(id);
        return result;
      } finally {
        settling.delete(id);
        tellIfLost(id);
      }
    },
    giveBack,
    async leave(except = []) {
      for (const { claim } of [...kept.values()]) if (!except.includes(claim.id)) giveBack(claim.id);
      await Promise.all(releases);
    },
    takeLosses: () => losses.splice(0),
  };
}
