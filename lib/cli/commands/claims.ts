import type { ClaimReport } from "../../../mod.ts";
import { createFleet, type Fleet } from "../../adapters/fleet.ts";
import { fleetPaused } from "../../core/claims/pause.ts";
import { EXIT } from "../../core/errors.ts";
import { gateClosed } from "../../core/gate/verdict.ts";
import { type Call, defaultClaim, type Handler, listIn, numberOf } from "../call.ts";
import { issueNumberOf, issueNumbersOf, readyLabelOf } from "../issues.ts";
import { dryRunNote } from "../text/dry-run.ts";
import { landText } from "../text/land.ts";
import { nextText } from "../text/next.ts";
import { failureStatus } from "../text/repos.ts";
import { statusText } from "../text/status.ts";
import { inert } from "../text/terminal.ts";

/** A fleet for a command whose answer already says what became of each Ticket. */
const quietFleet = (options: Call["options"]) =>
  createFleet({
    ...options,
    onEvent: (event) => (event.type === "ticket" ? undefined : options.onEvent?.(event)),
  });

/** `fleetgate next`. */
export const next: Handler = async ({ args, flags, repos, options, out }) => {
  const fleet = createFleet(options);
  const json = await fleet.next({ ...flags, repos, numbers: await issueNumbersOf(args, fleet) });
  if (json.paused) return { json, text: () => [], error: fleetPaused(json.paused) };
  const readyLabel = await readyLabelOf(fleet);
  const text = () => [
    ...nextText(json, out, readyLabel, repos !== undefined),
    ...(json.ticket ? dryRunNote(flags) : []),
  ];
  if (json.gate)
    return { json, text, exit: EXIT.gateClosed, error: flags.json ? gateClosed(json.gate) : undefined };
  return { json, text, exit: json.ticket ? EXIT.done : (failureStatus(json) ?? EXIT.findings) };
};

/** A command that acts on one Claim. */
const onClaim =
  (act: (fleet: Fleet, claim: string, flags: Call["flags"]) => Promise<ClaimReport>): Handler =>
  async ({ args: [claim = defaultClaim() ?? ""], flags, options }) => {
    const json = await act(quietFleet(options), claim, flags);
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

const target = async (fleet: Fleet, claim: string, { force }: Call["flags"]) =>
  force ? issueNumberOf(claim, fleet) : claim;
const numbersIn = (typed: string | undefined) => listIn(typed)?.map(numberOf);

/** `fleetgate renew`. */
export const renew = onClaim((fleet, claim, flags) => fleet.renew(claim, flags));
/** `fleetgate deliver`. */
export const deliver = onClaim((fleet, claim, { dryRun }) => fleet.deliver(claim, { dryRun }));
/** `fleetgate release`. */
export const release = onClaim(async (fleet, claim, flags) =>
  fleet.release(await target(fleet, claim, flags), flags),
);
/** `fleetgate hand-off`. */
export const handOff = onClaim(async (fleet, claim, flags) =>
  fleet.handOff(await target(fleet, claim, flags), { reason: "", ...flags }),
);
/** `fleetgate grade`. */
export const grade = onClaim((fleet, claim, { met, unmet, unverifiable, dryRun }) =>
  fleet.grade(claim, {
    met: numbersIn(met),
    unmet: numbersIn(unmet),
    unverifiable: numbersIn(unverifiable),
    dryRun,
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
  const json = await quietFleet(options).sweep(flags);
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
export const status: Handler = async ({ repos, options, out }) => {
  const json = await createFleet(options).status({ repos });
  return { json, text: () => statusText(json, out), exit: failureStatus(json) };
};
