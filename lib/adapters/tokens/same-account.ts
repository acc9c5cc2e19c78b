import { FleetgateError } from "../../core/errors.ts";
import { canonicalLogin } from "../../core/names.ts";
import type { Identity } from "../../shell/pace/identity.ts";
import { failureOf } from "../github/failures.ts";
import type { Http } from "../github/http.ts";
import { graphqlUrlOf, VIEWER } from "../github/transport.ts";

/**
 * Throws if `token` is another account's than the fleet's, as after `gh auth switch`. The ledger, the Claims and
 * the markers that keep a write from landing twice all belong to one login.
 */
export async function requireSameAccount(
  { http, apiUrl, identity }: { http: Http; apiUrl: string; identity: Identity },
  token: string,
): Promise<void> {
  const before = await identity.known();
  if (!before) return;
  const reply = await http("POST", graphqlUrlOf(apiUrl), { token, body: { query: VIEWER } });
  if (reply.status >= 500) throw failureOf(reply);
  // Any other refusal will meet the request itself, which knows what to do about it.
  const login = (reply.data as { data?: { viewer?: { login?: string } } } | null)?.data?.viewer?.login;
  if (!login || canonicalLogin(login) === before) return;
  throw new FleetgateError(
    "bad-token",
    `GitHub rejected the token of ${before}, and the new one belongs to ${login}`,
    `Supply a token of ${before}, or start again as ${login}.`,
  );
}
