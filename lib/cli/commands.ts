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
  "Getting started": [
    {
      name: "demo",
      summary: "Try fleetgate on a stand-in GitHub, with no token",
      examples: ["demo"],
      load: async () => (await import("./commands/demo.ts")).demo,
    },
  ],
};
