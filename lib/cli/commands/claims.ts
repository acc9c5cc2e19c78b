import type { CallOptions, ClaimReport } from "../../../mod.ts";
import { createFleet, type Fleet } from "../../adapters/fleet.ts";
import { fleetPaused } from "../../core/claims/pause.ts";
import { EXIT } from "../../core/errors.ts";
import { gateClosed } from "../../core/gate/gate.ts";
import { type CommandCall, defaultClaim, type Handler, listIn, numberOf } from "../call.ts";
import { fleetOf } from "../fleet.ts";
import { issueNumberOf, issueNumbersOf, readyLabelOf } from "../issues.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { landText } from "../text/land.ts";
import { nextText } from "../text/next.ts";
import { failureStatus, failuresText } from "../text/repos.ts";
import { statusText } from "../text/status.ts";
import { inert } from "../text/terminal.ts";

/** `options` for a command whose answer already says what became of each Ticket. */
const quiet = (options: CommandCall["options"]): CommandCall["options"] => ({
  ...options,
  onEvent: (event) => (event.type === "ticket" ? undefined : options.onEvent?.(event)),
});

/** `fleetgate next`. */
export const next: Handler = async (call) => {
  const { args, flags, repos, options, out } = call;
  const fleet = fleetOf(call);
  const json = await fleet.next({ ...flags, ...options, repos, numbers: await issueNumbersOf(args, fleet) });
  if (json.paused) return { json, text: () => [], error: fleetPaused(json.paused) };
  if (json.gate && flags.json)
    return { json, text: () => failuresText(json, out), error: gateClosed(json.gate) };
  const readyLabel = await readyLabelOf(fleet, options);
  const text = () => [
    ...nextText(json, out, readyLabel, repos !== undefined),
    ...(json.ticket ? dryRunNote(flags) : []),
  ];
  if (json.gate) return { json, text, exit: EXIT.gateClosed };
  return { json, text, exit: json.ticket ? EXIT.done : (failureStatus(json) ?? EXIT.findings) };
};

/** A command that acts on one Claim. */
const onClaim =
  (
    act: (fleet: Fleet, claim: string, options: CommandCall["flags"] & CallOptions) => Promise<ClaimReport>,
  ): Handler =>
  async ({ args: [claim = defaultClaim() ?? ""], flags, fleet, options: given }) => {
    const options = quiet(given);
    const json = await act(fleetOf({ fleet, options }), claim, { ...flags, ...options });
    const { number, outcome, expiresAt, pullRequest, grades } = json;
    const more = [expiresAt && `until ${expiresAt}`, pullRequest && `in pull request #${pullRequest}`].filter(
      Boolean,
    );
    const marks = grades?.map((grade, i) => `  ${i + 1}. ${grade ?? "not graded"}`) ?? [];
    return {
      json,
      text: () => [[`#${number} ${outcome}`, ...more].join(" "), ...marks, ...dryRunNote(flags)],
    };
  };

const target = async (fleet: Fleet, claim: string, { force }: CommandCall["flags"]) =>
  force ? issueNumberOf(claim, fleet) : claim;
const numbersIn = (typed: string | undefined) => listIn(typed)?.map(numberOf);

/** `fleetgate renew`. */
export const renew = onClaim((fleet, claim, options) => fleet.renew(claim, options));
/** `fleetgate deliver`. */
export const deliver = onClaim((fleet, claim, options) => fleet.deliver(claim, options));
/** `fleetgate release`. */
export const release = onClaim(async (fleet, claim, options) =>
  fleet.release(await target(fleet, claim, options), options),
);
/** `fleetgate hand-off`. */
export const handOff = onClaim(async (fleet, claim, options) =>
  fleet.handOff(await target(fleet, claim, options), { reason: "", ...options }),
);
/** `fleetgate grade`. */
export const grade = onClaim((fleet, claim, { met, unmet, unverifiable, ...options }) =>
  fleet.grade(claim, {
    ...options,
    met: numbersIn(met),
    unmet: numbersIn(unmet),
    unverifiable: numbersIn(unverifiable),
  }),
);

/** `fleetgate land`. */
export const land: Handler = async ({ args, flags, options, out }) => {
  const fleet = createFleet(options);
  const json = await fleet.land(await issueNumbersOf(args, fleet), { dryRun: flags.dryRun });
  const missed = args.length > 0 && json.tickets.some(({ outcome }) => outcome !== "merged");
  return {
    json,
    text: () => [...landText(json, out), ...dryRunNote(flags)],
    exit: json.paused ? EXIT.paused : missed ? EXIT.findings : EXIT.done,
  };
};

/** `fleetgate sweep`. */
export const sweep: Handler = async ({ flags, options }) => {
  const json = await createFleet(quiet(options)).sweep(flags);
  const lines = json.swept.map(
    ({ number, outcome, error }) =>
      `#${number} ${outcome ?? `is left for the next sweep: ${inert(error ?? "")}`}`,
  );
  const text = () => [
    ...(lines.length > 0 ? lines : ["Every lease agrees with its issue."]),
    ...dryRunNote(flags),
  ];
  return { json, text, exit: json.swept.some(({ error }) => error) ? EXIT.github : EXIT.done };
};

/** `fleetgate status`. */
export const status: Handler = async ({ repos, fleet, options, out }) => {
  const json = await fleetOf({ fleet, options }).status({ ...options, repos });
  return { json, text: () => statusText(json, out), exit: failureStatus(json) };
};
