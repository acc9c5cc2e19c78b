import type { CommandCall, Handler } from "./call.ts";
import type { CommandSpec } from "./command-spec.ts";
import type { FlagsIn } from "./flag-types.ts";

/** A command, with what was typed after it. */
export interface Invocation extends Pick<CommandCall, "args" | "command" | "flags" | "repos"> {
  readonly spec: CommandSpec;
}

/** The flags of every command. */
export const COMMON_FLAGS = {
  "-R, --repo <OWNER/REPO>": "the repository (default: GH_REPO, then the git remote)",
  "--json": "print one JSON document, errors too",
};

const NUMBER = { type: "integer", minimum: 1 } as const;
const NUMBERS = { type: "array", items: NUMBER } as const;
const ISSUES = { name: "numbers", help: "only these issues", schema: NUMBERS };
const CLAIM = { name: "claim", help: "the Claim's id, such as 12-k3f9x2", tool: "required" } as const;

const TTL = { "--ttl <DURATION>": "how long the Claim lasts from now, such as 2h" };
const LANE = { "--lane <LANE>": "the kind of work; an internal Lane needs no slot" };
const LABEL = { "--label <NAME>": "take only Tickets with this label" };
const FORCE = {
  "--force": { help: "for humans: give the issue's number, and end whatever Claim it has", tool: "never" },
} as const;
const DRY_RUN = { "--dry-run": "say what would be done, and change nothing" };
const THROUGH_GATE = {
  "--claim <CLAIM>": "the Claim that it closes and delivers (default: FLEETGATE_CLAIM)",
  "--wait": "wait for a closed Gate to open",
  ...DRY_RUN,
};

const AGENT_CONTRACT = `The agent:
  starts in its own worktree, on the Ticket's branch, with the brief on stdin
  commits, pushes, and opens a pull request with gh or "fleetgate pr open"
  exits 0 once that is open, or 75 to try later; all else is a failed attempt
  asks a person with: fleetgate hand-off --reason "QUESTION"

Its variables:
  FLEETGATE_TICKET, FLEETGATE_CLAIM   the issue's number, and the Claim's id
  FLEETGATE_BRANCH, FLEETGATE_BASE    its branch, and the one to aim at
  FLEETGATE_BRIEF                     the path of the brief
  FLEETGATE_USAGE                     a file for its cost: {"costUsd":0.42}`;

const pause = () => import("./commands/pause.ts");
const gate = () => import("./commands/gate.ts");
const claims = () => import("./commands/claims.ts");
const plans = () => import("./commands/plans.ts");
const relay = () => import("./commands/relay.ts");
const pace = () => import("./commands/pace.ts");
const tickets = () => import("./commands/tickets.ts");

const TABLE = {
  "What may I work on?": [
    {
      name: "frontier",
      several: true,
      args: "[N...]",
      summary: "List the Tickets that can be taken now, and why not the others",
      tool: { effect: "reads", argument: ISSUES },
      examples: ["frontier", "frontier 12 14 --repo acme/shop", "frontier --json | jq '.frontier[0].number'"],
      load: async () => (await tickets()).frontier,
    },
    {
      name: "explain",
      args: "<N|URL>",
      summary: "Say why an issue can or cannot be taken, down its chain of blockers",
      tool: {
        effect: "reads",
        argument: { name: "number", help: "the issue", schema: NUMBER, tool: "required" },
      },
      examples: ["explain 14", "explain https://github.com/acme/shop/issues/14"],
      load: async () => (await tickets()).explain,
    },
    {
      name: "guard",
      args: "[N...]",
      summary: "Warn the issues that trip a Guard, once each",
      flags: DRY_RUN,
      examples: ["guard", "guard 14 --dry-run"],
      load: async () => (await tickets()).guard,
    },
    {
      name: "check",
      args: "[PATH...]",
      summary: "Check Ticket files or plan folders, offline; exit 1 on findings",
      tool: {
        effect: "reads",
        summary: "Check whether a text would do as a Ticket's body, offline",
        file: { name: "text", help: "the body, as Markdown", tool: "required" },
      },
      examples: ["check ticket.md", "check .scratch/refunds", "check - < ticket.md"],
      load: async () => (await import("./commands/check.ts")).check,
    },
  ],
  Claims: [
    {
      name: "run",
      several: true,
      args: "[N...]",
      usage: "[N...] -- CMD",
      summary: "Drain the Frontier with an agent, in parallel worktrees",
      flags: {
        "-j, --jobs <N>": "how many Tickets at once (default: 1)",
        "--setup <CMD>": "a shell command that prepares each new worktree, such as npm ci",
        "--test <CMD>": "a shell command that the commit must pass, such as npm test",
        "--verify <CMD>": 'a shell command that prints grades, as in {"met":[1],"unmet":[2]}',
        "--land": "merge the verified commit once its checks are green",
        "--base <BRANCH>": "start from and land on this branch, not the default one",
        "--watch": "wait for more Tickets instead of ending",
        "--max-tickets <N>": "take no more after this many Tickets",
        "--for <DURATION>": "take no more after this long, such as 8h",
        "--max-cost <USD>": "take no more once the agents have reported this cost",
        "--timeout <DURATION>": "stop an agent after this long (default: 60m)",
        "--no-worktrees": "run every Job in this folder, as it is",
        "--no-proxy": "give agents the real token, and leave their own calls to GitHub unpaced",
        ...LANE,
        ...LABEL,
        ...DRY_RUN,
      },
      notes: AGENT_CONTRACT,
      examples: ["run -j 4 --land -- my-agent", "run 3 7 --verify ./scripts/verify -- my-agent"],
      load: async () => (await import("./commands/run.ts")).run,
    },
    {
      name: "next",
      several: true,
      args: "[N...]",
      summary: "Claim the best Ticket and print its brief; exit 1 with nothing to take",
      flags: {
        ...TTL,
        ...LANE,
        ...LABEL,
        "--wait": "wait until there is something to take",
        ...DRY_RUN,
      },
      tool: {
        effect: "adds",
        summary: "Claim the best Ticket and get its brief; claim is null with nothing to take",
        argument: ISSUES,
      },
      examples: ["next", "next 12 --ttl 30m", "next --wait --json | jq -r .claim"],
      load: async () => (await claims()).next,
    },
    {
      name: "renew",
      args: "[CLAIM]",
      summary: "Extend a Claim; exit 12 if it is lost",
      flags: { ...TTL, ...DRY_RUN },
      tool: { effect: "adds", summary: "Extend a Claim, or learn that it is lost", argument: CLAIM },
      examples: ["renew 12-k3f9x2"],
      load: async () => (await claims()).renew,
    },
    {
      name: "grade",
      args: "[CLAIM]",
      summary: "Record how the criteria came out; met ones are ticked at merge",
      flags: {
        "--met <LIST>": { help: "numbers as in the brief, such as 1,3", schema: NUMBERS },
        "--unmet <LIST>": { help: "those that do not hold", schema: NUMBERS },
        "--unverifiable <LIST>": { help: "those that cannot be checked", schema: NUMBERS },
        ...DRY_RUN,
      },
      tool: { effect: "adds", argument: CLAIM },
      examples: ["grade 12-k3f9x2 --met 1,3 --unmet 2"],
      load: async () => (await claims()).grade,
    },
    {
      name: "deliver",
      args: "[CLAIM]",
      summary: "Say that the Claim's pull request is open, so it needs no renewing",
      flags: DRY_RUN,
      tool: { effect: "adds", argument: CLAIM, settles: true },
      examples: ["deliver 12-k3f9x2"],
      load: async () => (await claims()).deliver,
    },
    {
      name: "land",
      args: "[N...]",
      summary: "Merge the delivered Tickets that are ready; exit 1 if a named one is not",
      flags: DRY_RUN,
      examples: ["land", "land 12 14 --dry-run"],
      load: async () => (await claims()).land,
    },
    {
      name: "release",
      args: "[CLAIM]",
      summary: "Give a Claim back to the fleet",
      flags: {
        "--failed": "count an attempt, and start a cool-down",
        "--reason <TEXT>":
          "for the next brief: why it failed or, with --force, the answer to a fork's Hand-off",
        "--unless-opened": { help: "deliver it instead, if it has opened a pull request", tool: "never" },
        ...FORCE,
        ...DRY_RUN,
      },
      tool: { effect: "changes", argument: CLAIM, settles: true },
      examples: [
        "release 12-k3f9x2",
        'release 12-k3f9x2 --failed --reason "the tests time out"',
        "release --force 12",
      ],
      load: async () => (await claims()).release,
    },
    {
      name: "hand-off",
      args: "[CLAIM]",
      summary: "Give a Claim to a human, with a comment that says why",
      required: { "--reason <TEXT>": "what the human needs to know" },
      flags: { ...FORCE, ...DRY_RUN },
      tool: { effect: "changes", argument: CLAIM, settles: true },
      examples: ['hand-off 12-k3f9x2 --reason "needs a product decision"'],
      load: async () => (await claims()).handOff,
    },
    {
      name: "note",
      args: "<TEXT...>",
      usage: "TEXT",
      summary: "Add something found outside the Ticket to the Notes issue",
      flags: { "--claim <CLAIM>": "the Claim whose Ticket it names (default: FLEETGATE_CLAIM)", ...DRY_RUN },
      tool: { effect: "adds", argument: { name: "text", help: "what was found", tool: "required" } },
      examples: ['note "the tests of the cart depend on the time zone"'],
      load: async () => (await import("./commands/note.ts")).note,
    },
    {
      name: "sweep",
      summary: "Finish what merges, humans and crashes have left undone",
      flags: DRY_RUN,
      examples: ["sweep"],
      load: async () => (await claims()).sweep,
    },
    {
      name: "pause",
      several: true,
      summary: "Stop new Claims and merges on every host; work in hand finishes",
      flags: { "--reason <TEXT>": "why, for whoever meets the pause", ...DRY_RUN },
      examples: ['pause --reason "release day"'],
      load: async () => (await pause()).pause,
    },
    {
      name: "resume",
      several: true,
      summary: "End a pause",
      flags: DRY_RUN,
      examples: ["resume"],
      load: async () => (await pause()).resume,
    },
    {
      name: "status",
      several: true,
      summary: "Show who holds what, the queue and the pace",
      tool: { effect: "reads" },
      examples: ["status"],
      load: async () => (await claims()).status,
    },
    {
      name: "report",
      several: true,
      summary: "Say what needs a person, and what became of each Ticket",
      flags: {
        "--since <DURATION>": "how far back to look, up to 14d (default: 24h)",
        "--markdown": { help: "print it as Markdown", tool: "never" },
      },
      tool: { effect: "reads" },
      examples: ["report", "report --since 7d --markdown"],
      load: async () => (await import("./commands/report.ts")).report,
    },
  ],
  "May I open a pull request?": [
    {
      name: "gate",
      summary: "Say whether the queue has room; exit 11 when it has none",
      examples: ["gate"],
      load: async () => (await gate()).gate,
    },
    {
      name: "pr open",
      summary: "Open a pull request if the Gate has room; safe to repeat",
      required: { "--title <TITLE>": "its title" },
      flags: {
        "--head <BRANCH>": "the pushed branch (default: the Claim's)",
        "--base <BRANCH>": "the branch to merge into (default: the repository's)",
        "--body <TEXT>": "its body",
        "--body-file <FILE>": { help: "its body, from a file", tool: "never" },
        "--draft": "open it as a draft",
        ...THROUGH_GATE,
      },
      tool: { effect: "adds", settles: true },
      examples: ['pr open --head refunds --title "Add refunds" --claim 12-k3f9x2'],
      load: async () => (await gate()).open,
    },
    {
      name: "pr exec",
      usage: "-- CMD",
      args: "<CMD...>",
      summary: "Run a command that opens a pull request, if the Gate has room",
      flags: THROUGH_GATE,
      examples: ["pr exec -- gh pr create --fill"],
      load: async () => (await gate()).exec,
    },
    {
      name: "lanes",
      summary: "Pick the best kind of work that no hard gate closes",
      flags: {
        "--recovery": "put the backlog first, or report a supply gap",
        "--signal <NAME=N...>": "give a signal's value",
      },
      examples: ["lanes", "lanes --recovery --signal publish-queue=12"],
      load: async () => (await gate()).lanes,
    },
  ],
  "May I write now?": [
    {
      name: "proxy",
      usage: "-- CMD",
      args: "<CMD...>",
      summary: "Run a command whose own calls to GitHub are paced, capped and fenced",
      flags: { "--claim <CLAIM>": "the Claim that it works on (default: FLEETGATE_CLAIM)" },
      examples: ["proxy -- my-agent", "proxy --claim 12-k3f9x2 -- gh pr create --fill"],
      load: async () => (await import("./commands/proxy.ts")).proxy,
    },
    {
      name: "write",
      args: "<FILE>",
      summary: "Send a Stroke: write actions that never burst and are never made twice",
      flags: {
        "--claim <CLAIM>": "the Claim whose pull request it opens (default: FLEETGATE_CLAIM)",
        "--relay": "have the repository's Relay workflow send it",
        // A client that gives up on a call never sees an id made for it, and its next try would write twice.
        "--request-id <ID>": {
          help: "name the Stroke, or resume it",
          schema: { type: "string", minLength: 1 },
          tool: "required",
        },
        "--dry-run": "print the timetable, and send no write",
      },
      tool: {
        effect: "changes",
        file: {
          name: "actions",
          help: "the writes, in order",
          schema: { type: "array", items: { type: "object" } },
          tool: "required",
        },
      },
      examples: [
        "write stroke.json",
        "write stroke.json --dry-run",
        `write - <<< '{"actions":[{"op":"comment","issue":12,"body":"Done."}]}'`,
      ],
      load: async () => (await import("./commands/write.ts")).write,
    },
    {
      name: "pace status",
      summary: "Show the ledger: recent writes, waits, batches and stops",
      examples: ["pace status"],
      load: async () => (await pace()).status,
    },
    {
      name: "pace announce",
      args: "<N>",
      summary: "Make your next N writes a batch",
      flags: DRY_RUN,
      examples: ["pace announce 12"],
      load: async () => (await pace()).announce,
    },
    {
      name: "pace exec",
      usage: "-- CMD",
      args: "<CMD...>",
      summary: "Run a command as one write, when the pace allows",
      flags: { "--content": "it creates an issue, comment or pull request", ...DRY_RUN },
      examples: ["pace exec -- gh issue close 12", "pace exec --content -- gh issue comment 12 --body Done"],
      load: async () => (await import("./commands/exec.ts")).exec,
    },
    {
      name: "relay install",
      summary: "Write the workflow that executes Strokes for senders",
      flags: {
        "--package <SPEC>":
          "the fleetgate it installs: a git URL with #COMMIT (default: from package-lock.json)",
        "--senders <LIST>": "the logins it serves (default: all with write access)",
        "--repos <LIST>": "the repositories it writes to (default: its own)",
        "--app": "write as a GitHub App, in place of a stored token",
        "--force": "replace the workflow if it differs",
        ...DRY_RUN,
      },
      examples: ["relay install", "relay install --senders planner-bot --repos acme/shop,acme/docs"],
      load: async () => (await relay()).install,
    },
    {
      name: "relay execute",
      summary: "The workflow's side: check and send the dispatched Stroke",
      flags: DRY_RUN,
      examples: ["relay execute"],
      load: async () => (await relay()).execute,
    },
  ],
  Plans: [
    {
      name: "publish",
      args: "<DIR>",
      summary: "Create a plan's Spec and Tickets, with native links; safe to repeat",
      flags: { "--dry-run": "show the issues, the links and how long the pace will take" },
      examples: ["publish .scratch/refunds --dry-run"],
      load: async () => (await plans()).publish,
    },
    {
      name: "graph",
      args: "[SPEC|DIR]",
      summary: "Draw what blocks what, and the critical path",
      flags: { "--mermaid": "print a diagram to paste into an issue" },
      examples: ["graph", "graph 12 --mermaid", "graph .scratch/refunds"],
      load: async () => (await plans()).graph,
    },
  ],
  "Getting started": [
    {
      name: "init",
      summary: "Create the labels, and write the conventions for agents that plan",
      flags: {
        "--dashboard": "also pin an issue that shows the fleet, and can pause it",
        "--force": "replace the conventions file if it differs",
        ...DRY_RUN,
      },
      examples: ["init", "init --dashboard"],
      load: async () => (await import("./commands/init.ts")).init,
    },
    {
      name: "mcp",
      summary: "Serve an agent's commands as MCP tools, on stdin and stdout",
      examples: ["mcp", "mcp --repo acme/shop"],
      load: async (): Promise<Handler> =>
        (await import("./commands/mcp.ts")).mcp(Object.values(COMMANDS).flat()),
    },
    {
      name: "doctor",
      summary: "Check the set-up, writing nothing; exit 1 if a check fails",
      flags: { "--live": "try GitHub itself, with writes to the scratch repository of --repo" },
      examples: ["doctor", "doctor --live --repo me/scratch"],
      load: async () => (await import("./commands/doctor.ts")).doctor,
    },
    {
      name: "demo",
      summary: "Try fleetgate on a stand-in GitHub, with no token",
      examples: ["demo"],
      load: async () => (await import("./commands/demo.ts")).demo,
    },
  ],
} as const;

/** Every command, under its heading in the help. */
export const COMMANDS: Readonly<Record<string, readonly CommandSpec[]>> = TABLE;

/** The flags of any command, as they were typed. */
export type Flags = FlagsIn<(typeof TABLE)[keyof typeof TABLE][number] | { flags: typeof COMMON_FLAGS }>;
