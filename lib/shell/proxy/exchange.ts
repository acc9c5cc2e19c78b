import type { Address, Target } from "../../core/proxy/writes.ts";
import type { Call } from "../context.ts";

/** What GitHub answered, as far as the rules need it. */
export interface GitHubReply {
  readonly status: number;
  /** The JSON body, if it was read. */
  readonly data: unknown;
  /** Present for a rate-limit reply. */
  readonly limit?: { readonly waitMs: number | undefined };
}

/** A client's request, ready to go to GitHub. */
export interface Exchange<A extends GitHubReply> {
  /** Sends it once. `github-failed` means that GitHub may have carried it out. */
  send(): Promise<A>;
  /** False for a body that is streamed, and so can be sent only once. */
  readonly repeatable: boolean;
  /** Fires when the client has left. */
  readonly left: AbortSignal;
}

/** Finds what an address stands for, or throws if it is nothing that the token can see. */
export type Locate = (call: Call, address: Address) => Promise<Target>;
