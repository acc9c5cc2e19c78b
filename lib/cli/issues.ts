import type { CallOptions, Fleet } from "../../mod.ts";
import { FleetgateError } from "../core/errors.ts";
import { canonicalHost } from "../core/hosts.ts";
import { sameName } from "../core/names.ts";
import { numberOf } from "./call.ts";

const AS_URL =
  /^https?:\/\/(?<host>[^/@]+)\/(?<repo>[\w-]+\/[\w.-]+)\/(?:issues|pull)\/(?<number>\d+)(?:[/?#].*)?$/i;
const AS_REFERENCE = /^(?<repo>[\w-]+\/[\w.-]+)#(?<number>\d+)$/;

const partsOf = (typed: string) => (AS_URL.exec(typed) ?? AS_REFERENCE.exec(typed))?.groups;

/** The repository that an issue's URL, or `OWNER/REPO#12`, names. */
export const repoIn = (typed: string): string | undefined => partsOf(typed)?.repo;

/** The number of an issue typed as `12`, `#12`, `OWNER/REPO#12` or its URL. Throws if it is not in the fleet's repository. */
export async function issueNumberOf(typed: string, fleet: Fleet): Promise<number> {
  const { host, repo, number } = partsOf(typed) ?? {};
  if (!repo) return numberOf(typed);
  const { server, repo: own } = await fleet.settings();
  if (host && canonicalHost(host) !== server) {
    throw new FleetgateError(
      "invalid-input",
      `${repo}#${number} is on ${host}, and this command works on ${server}`,
      `Check the URL. If ${host} is your GitHub server, set GH_HOST to it.`,
    );
  }
  if (!sameName(repo, own)) {
    throw new FleetgateError(
      "invalid-input",
      `${repo}#${number} is not in ${own}, which this command works on`,
      `To work on its repository, pass --repo ${repo}`,
    );
  }
  return Number(number);
}

/** {@link issueNumberOf} for each. */
export const issueNumbersOf = (typed: readonly string[], fleet: Fleet): Promise<number[]> =>
  Promise.all(typed.map((one) => issueNumberOf(one, fleet)));

/** What the config calls the label that makes an issue a Candidate. */
export const readyLabelOf = async (fleet: Fleet, options?: CallOptions): Promise<string> =>
  (await fleet.settings(options)).labels["ready-for-agent"];
