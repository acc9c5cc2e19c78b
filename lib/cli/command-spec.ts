import type { Handler } from "./call.ts";

/** The JSON Schema of a tool's input. It is plain data, so it costs other commands nothing to load. */
export interface Schema {
  readonly type: "boolean" | "integer" | "string" | "array" | "object";
  readonly items?: Schema;
  readonly minimum?: number;
  readonly minLength?: number;
}

/** A flag or an argument that needs more said of it than its help. */
export interface Input {
  readonly help: string;
  /** Without one, a flag that takes a value is text, and any other is a boolean. */
  readonly schema?: Schema;
  /** Whether the command's tool must be given it, or does not offer it. */
  readonly tool?: "required" | "never";
}

/** How `fleetgate mcp` offers a command. The tool's inputs are these and the command's flags. */
export interface ToolSpec {
  /** Whether it only reads, only adds, or may also undo what was there. */
  readonly effect: "reads" | "adds" | "changes";
  /** What it does, if the command's summary is not true of it. */
  readonly summary?: string;
  /** The input that stands for the command's arguments. */
  readonly argument?: Input & { readonly name: string };
  /** The input that stands for a file, which the command is given as its standard input. A tool reads no file. */
  readonly file?: Input & { readonly name: string };
  /** Whether the Claim that it names needs no renewing afterwards. */
  readonly settles?: boolean;
}

/** One command as its help shows it. Its code is loaded only when it runs, which keeps start-up short. */
export interface CommandSpec {
  /** The name, after its group if it has one. */
  readonly name: string;
  readonly args?: string;
  /** The arguments as the help shows them, if that differs. */
  readonly usage?: string;
  readonly summary: string;
  /** Whether `--repo` may repeat. */
  readonly several?: boolean;
  /** Flags, each with its help. `required` ones must be given. */
  readonly flags?: Readonly<Record<string, string | Input>>;
  readonly required?: Readonly<Record<string, string>>;
  readonly tool?: ToolSpec;
  /** What its help says after the flags. */
  readonly notes?: string;
  readonly examples: readonly string[];
  readonly load: () => Promise<Handler>;
}
