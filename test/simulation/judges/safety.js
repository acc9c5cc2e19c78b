// 5. A person's files, branches and tokens are never put at risk, and no work is deleted.
// These Runs have no worktrees, so files are left to the tests on real git.
import { MINUTE } from "../sizes.js";
import { isOpen, postsOf } from "../world.js";

const TOKEN = /sandbox-token-\d/;
const OWN_HOSTS = ["api.github.com", "github.com"];

export function safety(world, breach) {
  const edits = [];
  const commits = [];
  const judgeText = (text, where) => {
    if (TOKEN.test(text)) breach(`a token is in ${where}`);
  };

  world.on("sent", ({ url, init }) => {
    const { host } = new URL(url);
    if (!OWN_HOSTS.includes(host) && new Headers(init.headers).has("authorization"))
      breach(`a token was sent to ${host}`);
  });
  world.on("event", (event) => judgeText(JSON.stringify(event), `an event of the type ${event.type}`));
  world.on("thrown", (error) => judgeText(`${error.message} ${error.fix}`, "an error"));

  const claimedAt = new Map();
  world.on("event", ({ to, claim }) => to === "claiming" && claimedAt.set(claim, world.clock.now()));
  world.on("start", ({ ticket, brief, branch, claim }) => {
    judgeText(brief, `the brief of ${ticket.name}`);
    const from = ticket.issue.closedBy.filter(({ head }) => head === branch);
    const rejected = from.find((pull) => !isOpen(pull) && pull.closedAt < claimedAt.get(claim) - MINUTE);
    if (branch === ticket.repo.defaultBranch) breach(`${ticket.name} was given the base branch`);
    if (rejected && !from.some(isOpen))
      breach(`${ticket.name} was given ${branch}, which holds the work of the closed #${rejected.number}`);
  });

  world.on("request", ({ method, path }, { name }) => {
    if (method === "DELETE" && path.includes("/git/refs/")) breach(`${name} deleted ${path}`);
  });

  world.on("edit", (issue, text) => edits.push({ issue, text, at: world.clock.now() }));
  // GitHub has no conditional edit. One that a tick overwrote is put back, unless the ticking process is halted first.
  const recent = () => edits.filter(({ at }) => at > world.clock.now() - MINUTE);
  world.on("request", ({ write }, process) => {
    for (const edit of write ? recent() : [])
      edit.overwriter = edit.issue.body.includes(edit.text) ? undefined : (edit.overwriter ?? process);
  });
  world.on("halted", (process) => {
    for (const edit of recent()) edit.excused ||= edit.overwriter === process;
  });
  world.on("pushed", ({ ticket: { repo }, branch, sha }) => commits.push({ repo, branch, sha }));
  world.on("person-pushed", ({ repo, head }, sha) => commits.push({ repo, branch: head, sha }));

  world.on("morning", () => {
    for (const post of postsOf(world)) judgeText(post, "a post on GitHub");
    for (const repo of world.repos)
      for (const { data } of repo.objects.values()) judgeText(Buffer.from(data).toString(), "the board");
    for (const { issue, text, excused } of edits)
      if (!excused && !issue.body.includes(text))
        breach(`a person's edit of #${issue.number} was lost: ${text}`);
    for (const { repo, branch, sha } of commits)
      if (repo.history.between(repo.tipOf(branch), sha).length > 0) breach(`${branch} has lost ${sha}`);
  });
}
