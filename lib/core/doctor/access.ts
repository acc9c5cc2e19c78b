// What the repository and the token allow.
import { describeGate, type Gate } from "../gate/gate.ts";
import { LABEL_FIXES } from "../tickets/labels.ts";
import { listOf } from "../words.ts";
import { failed, passed, unknown, type Verdict, warning } from "./check.ts";

/** A repository as REST shows it. `permissions` is the account's role, not what its token was granted. */
export interface RepositoryFacts {
  readonly full_name: string;
  readonly archived?: boolean;
  readonly has_issues?: boolean;
  readonly permissions?: { readonly pull?: boolean; readonly push?: boolean };
}

/** Whether the repository can hold Tickets. */
export function judgeRepository({ full_name: name, archived, has_issues }: RepositoryFacts): Verdict {
  if (archived) return failed(`${name} is archived`, "Unarchive it in its settings.");
  if (has_issues === false)
    return failed(`${name} has issues turned off`, "Turn on Issues in its settings, under Features.");
  return passed(name);
}

/** Whether the token may push to `repo`. `refusal` is what git's server said, if it may not. */
export function judgePush(repo: string, refusal: string | undefined): Verdict {
  if (refusal === undefined) return passed(`The token may push to ${repo}`);
  return failed(
    `The token may not push to ${repo}: ${refusal}`,
    "Give its account write access, and the token Contents: write. If a proxy refused, let git through it.",
  );
}

/** Whether a `permission` that the token can read with also lets it write. Only a role can rule that out. */
export function judgeWriting(permission: string, { permissions }: RepositoryFacts): Verdict {
  // An App has no role, and is shown as unable even to pull.
  if (permissions?.pull && !permissions.push) {
    return failed(
      "The token can read them, but its account has no write access",
      `Give the account write access, and the token ${permission}: write.`,
    );
  }
  return unknown(
    "The token can read them. Only a write can show whether it may write",
    `See that it has ${permission}: write.`,
  );
}

/** What can be said of opening pull requests in a repository that the account may only read. */
export const PROPOSING: Verdict = unknown(
  "The token can read them. Only a write can show whether it may open one",
  "Use gh's login or a classic token. A fine-grained one cannot write to a repository of another owner.",
);

/** Whether checks can be told apart, given the permissions that the token `lacks` and the checks `named` in the config. */
export function judgeCheckAccess(
  lacks: readonly string[],
  named: readonly string[],
  readsActions: boolean,
): Verdict {
  if (lacks.length === 0) return passed("The token can read checks and commit statuses");
  const found = `The token cannot read ${listOf(lacks)}`;
  const fix = `Grant it ${listOf(lacks)}: read. A fine-grained token cannot have Checks: use an App or a classic token.`;
  if (named.length === 0) return warning(`${found}, so a failed check looks like a running one`, fix);
  return readsActions && !lacks.includes("Commit statuses")
    ? warning(`${found}, so "run.checks" finds only jobs of GitHub Actions and commit statuses`, fix)
    : failed(`${found}, which "run.checks" needs`, fix);
}

/** Whether Rework's brief can quote the log of a failed job, and a check's workflow can be told. */
export const judgeLogAccess = (readable: boolean): Verdict =>
  readable
    ? passed("The token can read workflow runs")
    : warning(
        "The token cannot read workflow runs, so Rework gets no logs, and a new run of a check may not replace a failed one",
        "Grant it Actions: read.",
      );

/** Whether the pipeline's labels are among those `present`, which are in lower case. */
export function judgeLabels(
  wanted: readonly string[],
  present: readonly string[],
  readOnly = false,
): Verdict {
  const missing = wanted.filter((name) => !present.includes(name.toLowerCase()));
  return missing.length === 0
    ? passed(readOnly ? `${listOf(wanted)} exists, and no other is needed` : `All ${wanted.length} exist`)
    : failed(`The repository lacks ${listOf(missing)}`, LABEL_FIXES[readOnly ? "upstream" : "own"]);
}

/** Whether a fleet that starts now could open a pull request. */
export function judgeGate(gate: Gate): Verdict {
  const figures = describeGate(gate);
  if (!gate.open) return failed(`Closed: ${figures}`, gate.fix as string);
  return passed(gate.full ? `Full, but its mode is "${gate.mode}": ${figures}` : `Open: ${figures}`);
}
