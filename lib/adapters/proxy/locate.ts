import { Buffer } from "node:buffer";
import { FleetgateError } from "../../core/errors.ts";
import { REPO_PATTERN } from "../../core/names.ts";
import type { Roots } from "../../core/proxy/destinations.ts";
import type { Address } from "../../core/proxy/writes.ts";
import type { Context } from "../../shell/context.ts";
import type { Locate } from "../../shell/proxy/exchange.ts";
import { forwardRead } from "../../shell/proxy/hold.ts";
import { failureOf } from "../github/failures.ts";
import { ERROR_BYTES, type Outgoing, type Received } from "./sender.ts";

const NODE = `query Place($id: ID!) { node(id: $id) {
  ... on Repository { nameWithOwner }
  ... on Issue { number repository { nameWithOwner } }
  ... on PullRequest { number repository { nameWithOwner } }
} }`;

interface Node {
  readonly nameWithOwner?: string;
  readonly number?: number;
  readonly repository?: Node;
}

/** Creates a {@link Locate} that asks GitHub for whatever a request names only by id. */
export function createLocate(
  context: Context,
  roots: Roots,
  send: (outgoing: Outgoing) => Promise<Received>,
): Locate {
  async function ask<Data>(left: AbortSignal, url: string, json?: object): Promise<Data | undefined> {
    const outgoing: Outgoing = {
      to: { kind: "api", url },
      method: json ? "POST" : "GET",
      headers: new Headers({ "content-type": "application/json", "user-agent": "fleetgate" }),
      body: json ? Buffer.from(JSON.stringify(json)) : null,
      signal: left,
      readAhead: ERROR_BYTES,
    };
    const { status, data } = await forwardRead(context, {
      left,
      repeatable: true,
      send: () => send(outgoing),
    });
    if (status !== 200) throw failureOf({ status, data, headers: {} });
    return data as Data | undefined;
  }

  async function find(left: AbortSignal, address: Address): Promise<{ repo?: string; number?: number }> {
    if ("repo" in address) return address;
    if ("id" in address) {
      const found = await ask<{ full_name?: string }>(left, `${roots.rest}/repositories/${address.id}`);
      return { repo: found?.full_name, number: address.number };
    }
    const query = { query: NODE, variables: { id: address.node } };
    const node = (await ask<{ data?: { node?: Node } }>(left, roots.graphql, query))?.data?.node;
    return { repo: (node?.repository ?? node)?.nameWithOwner, number: node?.number };
  }

  return async ({ signal = new AbortController().signal }, address) => {
    const { repo = "", number } = await find(signal, address);
    if (REPO_PATTERN.test(repo)) return { repo, number };
    throw new FleetgateError(
      "invalid-input",
      "Nothing was sent: the request names no repository that the fleet's token can see",
      "Check the name or id in it, and the syntax of its GraphQL.",
    );
  };
}
