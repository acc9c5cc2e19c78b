import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { FleetgateError } from "../core/errors.ts";
import type { CommandSpec } from "./command-spec.ts";
import { COMMANDS, COMMON_FLAGS, type Flags, type Invocation } from "./commands.ts";

/** Reads a command line. Nothing comes back if it asked for help or the version, which are printed. */
export function parse(own: readonly string[], command: readonly string[]): Invocation | undefined {
  let invocation: Invocation | undefined;
  const program = createProgram(own, (spec, args, flags) => {
    if (repos.length > 1 && !spec.several) {
      throw new FleetgateError(
        "invalid-input",
        `"${spec.name}" works on one repository, and --repo names ${repos.length}`,
        "Run it once for each.",
      );
    }
    const several = repos.length > 1 ? repos : undefined;
    invocation = { spec, args, command, flags: { ...flags, repo: repos[0] }, repos: several };
  });
  const repos: string[] = [];
  program.on("option:repo", (repo) => repos.push(repo));
  try {
    program.parse(own.length > 0 ? [...own, "--", ...command] : ["--help"], { from: "user" });
    return invocation;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, own);
    return undefined;
  }
}

/** The parser of a line. What its `words` cannot need is left out, as making it would slow each start. */
function createProgram(
  words: readonly string[],
  act: (spec: CommandSpec, args: string[], flags: Flags) => void,
): Command {
  const program = new Command("fleetgate")
    .description(`${manifest.description}.`)
    .version(manifest.version)
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const [flag, help] of Object.entries(COMMON_FLAGS)) program.option(flag, help);

  const isNamed = ({ name }: CommandSpec) => name.split(" ")[0] === words[0];
  const namesOne = Object.values(COMMANDS).flat().some(isNamed);
  for (const [heading, specs] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const spec of namesOne ? specs.filter(isNamed) : specs) {
      const command = spec.name
        .split(" ")
        .reduce(
          (parent, name) => parent.commands.find((child) => child.name() === name) ?? parent.command(name),
          program,
        )
        .description(spec.summary)
        .action(() => act(spec, command.args, command.optsWithGlobals()));
      if (words.includes(command.name())) addDetails(command, spec);
      const group = command.parent;
      if (group && group !== program)
        group.description(`Subcommands: ${group.commands.map((child) => child.name()).join(", ")}`);
    }
  }
  return program;
}

function addDetails(command: Command, { args, usage, notes, examples, required, flags }: CommandSpec): void {
  const lines = examples.map((example) => `  fleetgate ${example}`);
  command.addHelpText("after", `${notes ? `\n${notes}\n` : ""}\nExamples:\n${lines.join("\n")}`);
  if (args) command.arguments(args);
  if (usage) command.usage(`[options] ${usage}`);
  for (const [flag, help] of Object.entries(required ?? {})) command.requiredOption(flag, help);
  for (const [flag, input] of Object.entries(flags ?? {}))
    command.option(flag, typeof input === "string" ? input : input.help);
}

function usageError({ code, message }: CommanderError, argv: readonly string[]): FleetgateError {
  const typed = ` ${argv.join(" ")} `;
  const spec = Object.values(COMMANDS)
    .flat()
    .find(({ name }) => typed.includes(` ${name} `));
  return new FleetgateError(
    "invalid-input",
    code === "commander.help"
      ? "A command is missing"
      : message.replace(/^error: /, "").replaceAll("\n", " "),
    spec
      ? `For example: fleetgate ${spec.examples[0]} (see fleetgate ${spec.name} --help)`
      : "See fleetgate --help",
  );
}
