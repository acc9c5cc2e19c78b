// What `doctor --live` tries, and what it means when GitHub does otherwise.
import { failed, passed, REPORT_IT, type Verdict } from "./check.ts";

const USE_REDIS = 'Set "store" to a redis:// URL.';
const RAISE_LAG = 'Raise "pace.lag".';
const CHECK_DOUBLES = "After a network fault, look for a write that was made twice.";

/** Each assumption by its name: what should be so, and what to do meanwhile if it is not. */
export const ASSUMPTIONS = {
  "won swap": ["A push from a hidden ref's present commit moves it", USE_REDIS],
  "ref lag": ["A moved ref shows, with its value", USE_REDIS],
  "lost swap": ["A push from any other commit is rejected", USE_REDIS],
  "raced swap": ["Of two pushes at once, exactly one wins", USE_REDIS],
  "new issue": ["A new issue can be read by number at once", CHECK_DOUBLES],
  "issue marker": ["A new issue is found by its marker", CHECK_DOUBLES],
  "list lag": ["A new issue is listed under its label", "Expect new Tickets to be taken late."],
  "comment marker": ["A new comment is listed, with its marker", RAISE_LAG],
  "blocker link": ["A new blocker shows on its issue", 'Raise "claims.settle".'],
  "sub-issue link": ["A new sub-issue shows on its parent", 'Raise "claims.settle".'],
  "closed blocker": [
    "A closed blocker stays linked, and shows as closed",
    "Unlink blockers once they close.",
  ],
  "new pull request": ["A new pull request can be read by number at once", "Expect the cap to be passed."],
  "second pull request": ["A second pull request from one branch is refused", CHECK_DOUBLES],
  "stale merge": ["A merge that names another head is refused", "Do not use --land."],
  merge: ["A merge that names the head is made, and shows", "Do not use --land."],
} as const;

/** The name of an assumption. */
export type Assumption = keyof typeof ASSUMPTIONS;

/** Whether something was so, or how long it took to become so, if it did within the limit. */
export type Observation = boolean | { readonly afterMs: number | undefined; readonly limitMs: number };

const seconds = (ms: number) => `${Number((ms / 1000).toFixed(1))}s`;

/** The verdict on an assumption. */
export function judgeAssumption(name: Assumption, seen: Observation): Verdict {
  const [claim, meanwhile] = ASSUMPTIONS[name];
  const broken = (how: string) => failed(`${claim}: ${how}`, `${meanwhile} ${REPORT_IT}`);
  if (typeof seen === "boolean") return seen ? passed(claim) : broken("not so");
  return seen.afterMs === undefined
    ? broken(`not within ${seconds(seen.limitMs)}`)
    : passed(`${claim}: after ${seconds(seen.afterMs)}`);
}
