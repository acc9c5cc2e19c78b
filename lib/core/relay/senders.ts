import { FleetgateError } from "../errors.ts";
import { hasName, isListed } from "../names.ts";

/** Whom and what a Relay serves. It is set in the workflow; no payload has a say. */
export interface Service {
  /** Logins; `*` is everyone who can write to the repositories touched. */
  readonly senders: readonly string[];
  readonly repos: readonly string[];
}

/** The refusal of a sender. */
export function senderRefused(sender: string, why: string): FleetgateError {
  return new FleetgateError(
    "sender-refused",
    `The Relay refused ${sender}: ${why}`,
    "Ask its owner for write access, or for a place in the workflow's lists.",
  );
}

/** Throws unless the workflow serves this sender, and every repository that it touches. */
export function requireServed({ senders, repos }: Service, sender: string, touched: readonly string[]): void {
  if (!isListed(senders, sender, "")) throw senderRefused(sender, "it is not among the senders served");
  const outside = touched.find((repo) => !hasName(repos, repo));
  if (outside) throw senderRefused(sender, `${outside} is not among the repositories served`);
}

/** GitHub tells no App's permissions, so an App that the workflow names is taken at the workflow's word. */
export function isVouchedFor({ senders }: Service, sender: string): boolean {
  return (
    sender.endsWith("[bot]") &&
    isListed(
      senders.filter((login) => login !== "*"),
      sender,
      "",
    )
  );
}
