import { type ErrorCode, FleetgateError, isFleetgateError } from "../errors.ts";
import { RULE_WORDS } from "../pace/rule-words.ts";
import { MINUTE_MS, minutes, timeOf } from "../time.ts";

/** The longest that a request is held. Agents give up on a command soon after. */
export const HOLD_MS: number = 2 * MINUTE_MS;

/** How long a create whose reply was lost is remembered, so that a repeat of it does not land too. */
export const REPEAT_MS: number = 10 * MINUTE_MS;

const FORBIDDEN = 403;
/** Any other refusal is a 403. A 401 would make gh advise logging in. */
const STATUSES: Partial<Record<ErrorCode, number>> = {
  "invalid-input": 400,
  "too-complex": 413,
  bug: 500,
  "github-failed": 502,
  unconfirmed: 502,
};

/** The refusal of a merge, where merging is the Run's work. */
export function mergeRefused(): FleetgateError {
  return new FleetgateError(
    "no-permission",
    "This Job may not merge, by any means, as its work is checked first",
    "Leave the pull request open, and finish.",
  );
}

/** The refusal of auto-merge and of a merge queue, for a Claim. */
export function laterMergeRefused(): FleetgateError {
  return new FleetgateError(
    "no-permission",
    "A Claim's work is not left for GitHub to merge later, as a pause or a person could not then stop it",
    'Leave the pull request open, and finish. "fleetgate land" and "run --land" merge it when it is ready.',
  );
}

/** The refusal of a request that was held for as long as one may be. */
export function heldTooLong(now: number): FleetgateError {
  return new FleetgateError(
    "throttled",
    `Nothing was sent: its turn did not come within ${minutes(HOLD_MS)}`,
    `Do other work, and send it again at ${timeOf(now + MINUTE_MS)} or later.`,
  );
}

/** The refusal of a create that has landed already, at `url`. */
export function alreadyMade(url: string): FleetgateError {
  return new FleetgateError(
    "github-refused",
    `It exists already, at ${url}`,
    "Use that one, and do not send it again.",
  );
}

/** The refusal of a repeat, when nothing shows whether the first, sent at `sentAt`, has landed. */
export function mayHaveLanded(sentAt: number): FleetgateError {
  return new FleetgateError(
    "github-refused",
    "The same request was sent before and its reply was lost, so it may have landed",
    `Look for it on GitHub. If it is not there, send it again at ${timeOf(sentAt + REPEAT_MS)} or later.`,
  );
}

/** The cause and the fix. The pace's own words name a setting that does not apply to a held request. */
function wordsOf(error: FleetgateError): string {
  const { rule, retryAt } = isFleetgateError(error, "throttled") ? error.details : {};
  if (!rule) return `${error.message}. ${error.fix}`;
  return `Nothing was sent: waiting for ${RULE_WORDS[rule]} would take over ${minutes(HOLD_MS)}. Do other work, and send it again at ${retryAt} or later.`;
}

/** A refusal as an HTTP reply, in the form that gh and Octokit print cleanly. */
export function refusalOf(error: FleetgateError, graphql: boolean): { status: number; body: object } {
  const message = `fleetgate: ${wordsOf(error)}`;
  const status = STATUSES[error.code] ?? FORBIDDEN;
  return graphql && status < 500
    ? { status: 200, body: { errors: [{ type: "UNPROCESSABLE", message }] } }
    : { status, body: { message } };
}

/** The refusal of a pull request that found no room while it was held. `why` is what the Gate said. */
export function gateClosedTooLong(why: string): FleetgateError {
  return new FleetgateError(
    "gate-closed",
    `${why}. It stayed so for ${minutes(HOLD_MS)}, and nothing was sent`,
    'Push your branch, and send it again, or run "fleetgate pr open --wait".',
  );
}
