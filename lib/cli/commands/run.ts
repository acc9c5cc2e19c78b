import { connect } from "../../adapters/connect.ts";
import { commandPlan, logPath } from "../../adapters/run/commands.ts";
import { runOnHost } from "../../adapters/run/run.ts";
import { FleetgateError, isFleetgateError } from "../../core/errors.ts";
import { runStatus } from "../../core/run/report.ts";
import { paceStatus } from "../../shell/pace/commands.ts";
import type { RunReport } from "../../shell/run/run.ts";
import { type Answer, type Handler, numberOf } from "../call.ts";
import { catchInterrupt } from "../interrupt.ts";
import { issueNumbersOf } from "../issues.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { createEventLog, createLiveTable } from "../text/live.ts";
import { runText } from "../text/run.ts";

/** `fleetgate run`. */
export const run: Handler = async ({ args, command, flags, options, out, err }) => {
  if (command.length === 0) {
    throw new FleetgateError(
      "invalid-input",
      "The agent's command is missing",
      "Put it after --, as in: fleetgate run -- my-agent",
    );
  }
  const interrupt = catchInterrupt();
  const context = connect({ ...options, signal: interrupt.signal, onEvent: (event) => view.hear(event) });
  const { setup, work, verify } = commandPlan(context, command, flags);
  const numbers = issueNumbersOf(args.slice(0, -command.length), options);
  const view = err.columns ? createLiveTable(err, () => paceStatus(context)) : createEventLog(err);

  interrupt.signal.addEventListener("abort", () =>
    view.hear({
      type: "notice",
      message: "Stopping the Jobs and giving their Claims back. Press Ctrl-C again to quit at once.",
    }),
  );

  const answer = (report: RunReport): Answer => {
    const json = {
      ...report,
      tickets: report.tickets.map((ticket) => ({ ...ticket, log: logPath(context, ticket.claim) })),
    };
    return {
      json,
      text: () => [...runText(json, out, context.config.labels["ready-for-agent"]), ...dryRunNote(flags)],
      exit: interrupt.status ?? runStatus(report, numbers.length > 0),
    };
  };
  try {
    const jobs = flags.jobs === undefined ? undefined : numberOf(flags.jobs);
    return answer(await runOnHost(context, { ...flags, setup, work, verify, numbers, jobs }));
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
