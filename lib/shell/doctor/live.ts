import { type Assumption, judgeAssumption, type Observation } from "../../core/doctor/assumptions.ts";
import { checkOf, type DoctorCheck, failed } from "../../core/doctor/check.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { markerIn } from "../../core/strokes/marker.ts";
import type { Context } from "../context.ts";
import type { Posted } from "../ports/platform.ts";
import { createChecklist } from "./checklist.ts";
import { createScratch, type Scratch } from "./scratch.ts";
import type { TrialGit } from "./trial-git.ts";

/** What a live trial found, and the issues and pull requests that GitHub keeps of it. */
export interface Trial {
  readonly checks: readonly DoctorCheck[];
  readonly left: readonly number[];
}

interface Tools {
  readonly context: Context;
  readonly scratch: Scratch;
  readonly git: TrialGit;
  assume(name: Assumption, needs: Assumption[], observe: () => Promise<Observation>): Promise<void>;
}

const FIRST_PAUSE_MS = 250;

/** Looks until something shows. The last look starts at the limit, so a slow reply is not taken for lag. */
async function within(
  { clock, signal }: Context,
  limitMs: number,
  shows: () => Promise<boolean>,
  start = clock.now(),
): Promise<Observation> {
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs *= 2) {
    const afterMs = clock.now() - start;
    if (await shows()) return { afterMs, limitMs };
    if (afterMs >= limitMs) return { afterMs: undefined, limitMs };
    await clock.sleep(Math.max(0, Math.min(pauseMs, start + limitMs - clock.now())), signal);
  }
}

/** Whether GitHub refuses a write with `status`. Any other failure is thrown. */
const isRefused = (status: number, sending: Promise<unknown>): Promise<boolean> =>
  sending.then(
    () => false,
    (error) => {
      if (isFleetgateError(error, "github-refused") && error.details.status === status) return true;
      throw error;
    },
  );

async function trySwaps({ context, scratch, git, assume }: Tools): Promise<void> {
  const ref = scratch.ref("fleetgate");
  let first: string | undefined;
  let second: string | undefined;
  await assume("won swap", [], async () => {
    first = await git.swap(ref, undefined, "first");
    second = first && (await git.swap(ref, first, "second"));
    return second !== undefined;
  });
  await assume("ref lag", ["won swap"], () =>
    within(context, git.lagMs, async () => (await git.read(ref)) === "second"),
  );
  await assume(
    "lost swap",
    ["won swap"],
    async () => !(await git.swap(ref, first, "stale")) && !(await git.swap(ref, undefined, "anew")),
  );
  await assume("raced swap", ["lost swap"], async () => {
    const swaps = ["one", "other"].map((value) => git.swap(ref, second, value));
    // Neither may still be on its way when the ref is deleted.
    await Promise.allSettled(swaps);
    return (await Promise.all(swaps)).filter(Boolean).length === 1;
  });
}

async function tryIssues({ context, scratch, assume }: Tools): Promise<void> {
  const { platform, config, clock } = context;
  const { name, since, act } = scratch;
  const repo = context.repo();
  const carries = (posts: Posted[], requestId: string) =>
    posts.some(({ shown }) => markerIn(shown.body ?? "", requestId));
  let issue = 0;
  let createdAt = 0;
  let other: number | undefined;
  const second = async () => (other ??= await scratch.create((text) => act({ op: "issue_create", ...text })));
  const read = async () =>
    (await platform.issues(context, repo, [issue])).find(({ kind }) => kind === "issue");
  async function showsBlocker(wantedOpen: boolean): Promise<boolean> {
    const found = await read();
    return (
      found?.kind === "issue" &&
      found.blockers.some(({ number, open }) => number === other && open === wantedOpen)
    );
  }

  await assume("new issue", [], async () => {
    await scratch.createLabel();
    issue = await scratch.create((text) => act({ op: "issue_create", ...text, labels: [name] }, name));
    createdAt = clock.now();
    return (await read()) !== undefined;
  });
  await assume("issue marker", ["new issue"], async () =>
    carries(await platform.postedSince(context, repo, since), name),
  );
  await assume("list lag", ["new issue"], () => {
    const listed = async () =>
      (await platform.candidates(context, repo, name, () => {})).some((one) => one.issue.number === issue);
    return within(context, config.pace.lag, listed, createdAt);
  });
  await assume("comment marker", ["new issue"], async () => {
    const requestId = `${name}-comment`;
    await act({ op: "comment", issue, body: "A comment with a marker." }, requestId);
    return within(context, config.pace.lag, async () =>
      carries(await platform.commentsSince(context, repo, issue, since), requestId),
    );
  });
  await assume("blocker link", ["new issue"], async () => {
    await act({ op: "blocked_by_add", issue, blocker: await second() });
    return within(context, config.claims.settle, () => showsBlocker(true));
  });
  await assume("sub-issue link", ["new issue"], async () => {
    await act({ op: "sub_issue_add", issue, subIssue: await second() });
    return within(context, config.claims.settle, async () =>
      (await platform.subIssues(context, repo, [issue])).flat().some(({ number }) => number === other),
    );
  });
  await assume("closed blocker", ["blocker link"], async () => {
    await act({ op: "issue_patch", issue: await second(), state: "closed" });
    return within(context, config.claims.settle, () => showsBlocker(false));
  });
}

/** The pull request is between two branches of the trial's own, so its merge changes nobody's work. */
async function tryPullRequest({ context, scratch, git, assume }: Tools): Promise<void> {
  const { platform, config } = context;
  const repo = context.repo();
  const branches = { base: `${scratch.name}-base`, head: `${scratch.name}-head` };
  let pull = 0;
  let baseCommit = "";
  const read = async () => (await platform.mergeability(context, repo, [pull]))[0];
  async function merge(sha: string | undefined) {
    const [merge_method] = (await platform.repository(context, repo)).mergeMethods;
    return scratch.send(`PUT /pulls/${pull}/merge`, { sha, merge_method });
  }

  await assume("new pull request", [], async () => {
    baseCommit = await git.pushBranches(scratch.ref("heads", "-base"), scratch.ref("heads", "-head"));
    pull = await scratch.create((text) => scratch.act({ op: "pr_create", ...text, ...branches }));
    return (await platform.pulls(context, repo, [pull])).length === 1;
  });
  await assume("second pull request", ["new pull request"], () =>
    isRefused(
      422,
      scratch.create(
        async (text) => (await scratch.send("POST /pulls", { ...text, ...branches })).item?.number as number,
      ),
    ),
  );
  await assume("stale merge", ["new pull request"], async () => {
    // Until GitHub has worked out whether it can be merged, it may refuse for that reason instead.
    await within(context, config.claims.settle, async () => (await read())?.merge !== "unknown");
    return isRefused(409, merge(baseCommit));
  });
  await assume("merge", ["stale merge"], async () => {
    await merge((await read())?.sha);
    return within(context, config.pace.lag, async () => (await read())?.state === "merged");
  });
}

/** Tries each assumption in the call's repository, and cleans up. After an abort it reports how far it came. */
export async function tryAssumptions(context: Context, git: TrialGit): Promise<Trial> {
  const { checks, check } = createChecklist<Assumption>(context.signal);
  const scratch = createScratch(context, git);
  const assume: Tools["assume"] = (name, needs, observe) =>
    check(name, needs, async () => {
      context.emit({ type: "notice", message: `trying: ${name}` });
      return judgeAssumption(name, await observe());
    });
  const stopped: DoctorCheck[] = [];
  try {
    for (const trial of [trySwaps, tryIssues, tryPullRequest]) await trial({ context, scratch, git, assume });
  } catch {
    // A checklist throws nothing but the abort.
    stopped.push(checkOf("finished", failed("Interrupted before all was tried", "Run it again.")));
  }
  const { verdict, left } = await scratch.cleanUp();
  return { checks: [...checks, ...stopped, checkOf("clean-up", verdict)], left };
}
