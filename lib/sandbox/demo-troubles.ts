// What goes wrong with the demo's pull requests, and how its scripted agent puts each right.
import type { Ticket } from "../core/tickets/frontier.ts";
import { MINUTE_MS } from "../core/time.ts";
import type { Clock } from "../shell/ports/clock.ts";
import { pullOn } from "./model/heads.ts";
import { hasConflict } from "./model/merge-state.ts";
import type { PullRequest } from "./model/records.ts";
import { FLEET, MAINTAINER } from "./model/world.ts";
import type { SandboxRepo } from "./sandbox-repo.ts";

const CHECKS_MS = 3 * MINUTE_MS;
const PERSON_MS = MINUTE_MS;
const QUESTION = "What if support clicks twice?";
const ANSWER = "The endpoint refunds once.";

/** The file that a Ticket's work changes, and what befalls its pull request, by the start of its title. */
const STORIES = [
  { title: "Totals", file: "tax.js", trouble: "red" },
  { title: "Upgrade", file: "package.json", trouble: "conflict" },
  { title: "Refund button", file: "order-page.js", trouble: "review" },
] as const;

const storyOf = (title: string) => STORIES.find((story) => title.startsWith(story.title));

/** The agent's hand in the repository. */
export interface Troubles {
  /** Pushes a Ticket's work, or deals with what stands in the way of its pull request. */
  push(ticket: Ticket, branch: string): void;
}

/** Plays CI and the maintainer. `tell` hears what each does, and what the agent does about it. */
export function playTroubles(
  shop: SandboxRepo,
  clock: Clock,
  tell: (who: string, what: string) => void,
): Troubles {
  const opened = new Set<PullRequest>();

  async function runChecks({ number }: PullRequest, sha: string, fails: boolean): Promise<void> {
    shop.setCheck(sha, "test", "pending");
    await clock.sleep(CHECKS_MS);
    if (!fails) return void shop.setCheck(sha, "test", "success");
    shop.setCheck(sha, "test", "failure", { log: "not ok 4 - VAT is rounded to whole øre" });
    tell("CI", `the check "test" fails on PR #${number}`);
  }

  async function actAsMaintainer({ number, title }: PullRequest): Promise<void> {
    const story = storyOf(title);
    await clock.sleep(PERSON_MS);
    if (story?.trouble === "conflict") {
      shop.push(shop.defaultBranch, { files: { [story.file]: "The maintainer's change" } });
      tell(MAINTAINER, `changes ${story.file} on ${shop.defaultBranch}, so PR #${number} conflicts`);
    } else if (story?.trouble === "review") {
      shop.openThread(number, QUESTION, { path: story.file });
      tell(MAINTAINER, `reviews PR #${number}: "${QUESTION}"`);
    }
  }

  shop.onPush = ({ sha, pull }) => {
    if (!pull) return;
    const isNew = !opened.has(pull);
    opened.add(pull);
    runChecks(pull, sha, isNew && storyOf(pull.title)?.trouble === "red");
    if (isNew) actAsMaintainer(pull);
  };

  return {
    push({ number, title }, branch) {
      const { file = `ticket-${number}.js`, trouble } = storyOf(title) ?? {};
      const pull = pullOn(shop, branch);
      const [thread] = pull?.threads ?? [];
      if (pull && thread) {
        shop.reply(thread, ANSWER, FLEET);
        return tell("agent", `answers the review of PR #${pull.number}: "${ANSWER}"`);
      }
      const merge = pull !== undefined && hasConflict(pull);
      shop.push(branch, { by: FLEET, merge, files: { [file]: `Written at ${clock.now()}` } });
      if (merge) tell("agent", `resolves the conflict in ${file}`);
      else if (pull && trouble === "red") tell("agent", `repairs ${file}`);
    },
  };
}
