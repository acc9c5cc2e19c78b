import type { RunReport } from "../../../mod.ts";
import { createFleet } from "../../adapters/fleet.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { runStatus } from "../../core/run/report.ts";
import { type Answer, type Handler, numberOf } from "../call.ts";
import { catchInterrupt } from "../interrupt.ts";
import { issueNumbersOf, readyLabelOf } from "../issues.ts";
import { ownCommand } from "../own-command.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { createEventLog, createLiveTable } from "../text/live.ts";
import { failureStatus } from "../text/repos.ts";
import { runText } from "../text/run.ts";

/** `2.50` or `$2.50` as a number. Anything else stays text, so that the library's refusal can quote it. */
const dollarsOf = (typed: string) =>
  (/^\$?\d*\.?\d+$/.test(typed) ? Number(typed.replace("$", "")) : typed) as number;

/** `fleetgate run`. */
export const run: Handler = async ({ args, command, flags, repos, options, out, err }) => {
  if (command.length === 0) {
    throw new FleetgateError(
      "invalid-input",
      "The agent's command is missing",
      "Put it after --, as in: fleetgate run -- my-agent",
    );
  }
  const fleet = createFleet({ ...options, onEvent: (event) => view.hear(event) });
  const numbers = await issueNumbersOf(args.slice(0, -command.length), fleet);
  const readyLabel = await readyLabelOf(fleet);
  const interrupt = catchInterrupt();
  const several = repos !== undefined;
  const view = err.columns ? createLiveTable(err, fleet.pace.status, several) : createEventLog(err, several);

  interrupt.signal.addEventListener("abort", () =>
    view.hear({
      type: "notice",
      at: Date.now(),
      message: "Stopping the Jobs and giving their Claims back. Press Ctrl-C again to quit at once.",
    }),
  );

  const answer = (json: RunReport): Answer => ({
    json,
    text: () => [...runText(json, out, readyLabel), ...dryRunNote(flags)],
    exit: interrupt.status ?? failureStatus(json) ?? runStatus(json, numbers.length > 0),
  });
  try {
    const amounts = {
      jobs: flags.jobs === undefined ? undefined : numberOf(flags.jobs),
      maxTickets: flags.maxTickets === undefined ? undefined : numberOf(flags.maxTickets),
      maxCost: flags.maxCost === undefined ? undefined : dollarsOf(flags.maxCost),
    };
    return answer(
      await fleet.run({
        ...flags,
        ...amounts,
        repos,
        command,
        launcher: ownCommand(),
        numbers,
        signal: interrupt.signal,
      }),
    );
  } catch (error) {
    if (interrupt.status && !isFleetgateError(error))
      return answer({ tickets: [], skipped: [], untaken: [], stopped: "interrupted" });
    if (!isFleetgateError(error) || !error.details.tickets) throw error;
    return { ...answer(error.details as unknown as RunReport), error };
  } finally {
    view.end();
    interrupt.end();
  }
};
