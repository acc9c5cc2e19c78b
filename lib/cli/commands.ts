import type { Handler } from "./call.ts";

/** One command as its help shows it. Its code is loaded only when it runs, which keeps start-up short. */
export interface CommandSpec {
  /** The name, after its group if it has one. */
  readonly name: string;
  readonly args?: string;
  readonly summary: string;
  /** Flags, each with its help. `required` ones must be given. */
  readonly flags?: Readonly<Record<string, string>>;
  readonly required?: Readonly<Record<string, string>>;
  readonly examples: readonly string[];
  readonly load: () => Promise<Handler>;
}

const DRY_RUN = { "--dry-run": "say what would be done, and change nothing" };

const pace = () => import("./commands/pace.ts");
const writes = () => import("./commands/write.ts");
const tickets = () => import("./commands/tickets.ts");

/** Every command, under its heading in the help. */
export const COMMANDS: Readonly<Record<string, readonly CommandSpec[]>> = {
  "What may I work on?": [
    {
      name: "frontier",
      args: "[N...]",
      summary: "List the Tickets that can be taken now, and why not the others",
      examples: ["frontier", "frontier 12 14 --repo acme/shop", "frontier --json | jq '.frontier[0].number'"],
      load: async () => (await tickets()).frontier,
    },
    {
      name: "explain",
      args: "<N>",
      summary: "Say why an issue can or cannot be taken, down its chain of blockers",
      examples: ["explain 14"],
      load: async () => (await tickets()).explain,
    },
    {
      name: "check",
      args: "[PATH...]",
      summary: "Read Ticket files as the Guards would, offline; exit 1 on findings",
      examples: ["check ticket.md", "check - < ticket.md"],
      load: async () => (await import("./commands/check.ts")).check,
    },
  ],
  "May I write now?": [
    {
      name: "write",
      args: "<FILE>",
      summary: "Send a Stroke: write actions that never burst and never land twice",
      flags: {
        "--request-id <ID>": "name the Stroke, or resume it",
        "--dry-run": "print the timetable, and send no write",
      },
      examples: [
        "write stroke.json",
        "write stroke.json --dry-run",
        `write - <<< '{"actions":[{"op":"comment","issue":12,"body":"Done."}]}'`,
      ],
      load: async () => (await writes()).write,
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
      args: "<CMD...>",
      summary: "Run a command as one write, when the pace allows",
      flags: { "--content": "it creates an issue, comment or pull request", ...DRY_RUN },
      examples: ["pace exec -- gh issue close 12", "pace exec --content -- gh issue comment 12 --body Done"],
      load: async () => (await import("./commands/exec.ts")).exec,
    },
  ],
  "Getting started": [
    {
      name: "init",
      summary: "Create the labels, and write the conventions for agents that plan",
      flags: { "--force": "replace the conventions file if it differs", ...DRY_RUN },
      examples: ["init"],
      load: async () => (await writes()).init,
    },
    {
      name: "demo",
      summary: "Try fleetgate on a stand-in GitHub, with no token",
      examples: ["demo"],
      load: async () => (await import("./commands/demo.ts")).demo,
    },
  ],
};
