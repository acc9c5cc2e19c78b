import { requireClaim, requireLease } from "../../core/claims/fence.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { type ApiWrite, partlyDone } from "../../core/pace/requests.ts";
import { laterMergeRefused, mergeRefused } from "../../core/proxy/refusals.ts";
import {
  type Address,
  describeWrite,
  isMerge,
  mergesLater,
  mergesOf,
  openingOf,
} from "../../core/proxy/writes.ts";
import { requireUnpaused } from "../board/unpaused.ts";
import type { Context } from "../context.ts";
import { callerBatch } from "../pace/commands.ts";
import { viewOf } from "../pulls/open.ts";
import { reopenThroughGate } from "../pulls/reopen.ts";
import type { Exchange, GitHubReply, Locate } from "./exchange.ts";
import { type Held, pastLimits, sendOrStop, withHold } from "./hold.ts";
import { createOpenings, type SendInTurn } from "./opening.ts";
import { type Create, createRepeats } from "./repeats.ts";

/** What a Proxy holds its clients to. */
export interface ProxyRules {
  /** The Claim whose slot a pull request uses. Once it is lost, writes are refused. */
  readonly claim?: string;
  /** Refuse every way of merging. */
  readonly refuseMerges?: boolean;
  /** Hears one line for each write, with what became of it. */
  readonly onWrite?: (line: string) => void;
}

/** A client's write. */
export interface ClientWrite<A extends GitHubReply> extends Create<A> {
  readonly write: ApiWrite;
  /** What it may reopen as a pull request. */
  readonly reopenings: readonly Address[];
  /** Whether its sender is fleetgate, which has itself taken the turn, passed the Gate and heeded a pause. */
  readonly paced: boolean;
}

/** Creates the function that forwards a write by the fleet's rules, or throws its refusal. */
export function createWrites<A extends GitHubReply>(
  context: Context,
  { claim, refuseMerges, onWrite }: ProxyRules,
  locate: Locate,
): (request: ClientWrite<A>) => Promise<A> {
  const landOnce = createRepeats<A>(locate);
  const openThroughGate = createOpenings(claim, locate);

  const readBoard = async (call: Context) => (await call.boardOf(call.repo()).read(call)).state;

  async function refuseMergeIfPaused(held: Held, write: ApiWrite): Promise<void> {
    for (const address of mergesOf(write)) await requireUnpaused(held, (await locate(held, address)).repo);
  }

  function inTurn(held: Held, write: ApiWrite, exchange: Exchange<A>): SendInTurn<A> {
    const { content } = write;
    const turn = () => ({ content: content > 0, batch: callerBatch(held), maxWait: held.patience() });
    return async (checkGate) => {
      async function check(waited: boolean): Promise<void> {
        if (claim !== undefined && waited) requireClaim(await readBoard(held), held.repo(), claim);
        await refuseMergeIfPaused(held, write);
        await checkGate?.(waited);
        held.signal?.throwIfAborted();
      }
      // GitHub counts each thing that a document creates, so each takes a turn.
      for (let extra = 1; extra < content; extra++) await held.pacer.turn(held, turn(), async () => {});
      return pastLimits(
        ({ data }) => exchange.repeatable && !partlyDone(data),
        () => held.pacer.turn(held, { ...turn(), check }, () => sendOrStop(held, exchange)),
      );
    };
  }

  async function forward(request: ClientWrite<A>): Promise<A> {
    const { write } = request;
    if (refuseMerges && isMerge(write)) throw mergeRefused();
    if (claim !== undefined && mergesLater(write, request.paced)) throw laterMergeRefused();
    if (request.paced) {
      // Its sender holds the turn and any lock, so this only reads. It may be ending the Claim, as a Hand-off does.
      if (claim !== undefined) requireLease(await readBoard(context), context.repo(), claim);
      return request.send();
    }
    const opening = openingOf(request.creations, request.reopenings);
    const [reopening] = request.reopenings;
    return withHold(context, request.left, (held) => {
      async function admit(exchange: Exchange<A>): Promise<A> {
        await viewOf(held, { claim });
        const send = inTurn(held, write, exchange);
        if (opening) return openThroughGate(held, opening, send);
        if (!reopening) return send();
        const { repo, number } = await locate(held, reopening);
        return number === undefined ? send() : reopenThroughGate(held, { repo, number, claim }, send);
      }
      return write.content > 0 ? landOnce(held, request, admit) : admit(request);
    });
  }

  return async (request) => {
    let sent = false;
    const send = () => {
      sent = true;
      return request.send();
    };
    const tell = (outcome: string) =>
      onWrite?.(context.secrets.scrub(`${describeWrite(request.write)}: ${outcome}`));
    const answer = await forward({ ...request, send }).catch((error) => {
      const why = isFleetgateError(error) ? error.code : "bug";
      if (sent) tell(`sent, then ${why}`);
      else tell(request.left.aborted ? "dropped, as its client left" : `refused, ${why}`);
      throw error;
    });
    tell(sent ? `HTTP ${answer.status}` : "a repeat, not sent again");
    return answer;
  };
}
