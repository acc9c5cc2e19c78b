import type { DoctorCheck } from "../../core/doctor/check.ts";
import { FleetgateError } from "../../core/errors.ts";
import { createChecklist } from "../../shell/doctor/checklist.ts";
import { checkGitHub } from "../../shell/doctor/github.ts";
import { tryAssumptions } from "../../shell/doctor/live.ts";
import type { Store } from "../../shell/ports/store.ts";
import type { CallOptions } from "../call.ts";
import { type Connection, connect } from "../connect.ts";
import { contextsOf } from "../methods.ts";
import type { FleetOptions } from "../setup.ts";
import { pushRefusalOf, trialGitOf } from "./git.ts";
import { checkHost } from "./host.ts";
import { checkStore, copyOf } from "./stores.ts";

/** The options of `doctor`. */
export interface DoctorOptions extends CallOptions {
  /** Try fleetgate's assumptions with real writes, in the scratch repository that this call's `repo` names. */
  readonly live?: boolean;
}

/** What `doctor` found. */
export interface DoctorReport {
  readonly checks: readonly DoctorCheck[];
  /** With `live`: the server, and the closed issues and pull requests that GitHub keeps of the trial. */
  readonly live?: { readonly server: string; readonly left: readonly number[] };
}

/** Checks the set-up of the fleet that `made` gave rise to, or with `live` tries GitHub itself. */
export async function doctor(
  fleet: Connection,
  made: FleetOptions,
  options: DoctorOptions = {},
): Promise<DoctorReport> {
  const onStore = (store: Store) =>
    contextsOf(connect({ ...made, store, onSecret: fleet.secrets.add }))(options);

  if (!options.live) {
    // Even a read records whose token it has, and any rate limit that it meets. Those go to the copy.
    const reader = { ...onStore(copyOf(fleet.local, fleet.clock)), maxWait: 0 };
    const checklist = createChecklist(reader.signal);
    const fork = await checkGitHub({ ...reader, config: fleet.config }, checklist, pushRefusalOf(reader));
    await checkStore(fleet, reader, checklist);
    await checkHost({ ...reader, config: fleet.config }, checklist, fork);
    return { checks: checklist.checks };
  }

  if (options.repo === undefined) {
    throw new FleetgateError(
      "invalid-input",
      "A live trial makes issues, branches and a pull request, so it never picks a repository itself",
      "Name a scratch repository with --repo OWNER/REPO (in a program, the repo of this call).",
    );
  }
  // A board in the scratch repository would pace no other host, and would be left behind.
  const context = fleet.config.store === "github" ? onStore(fleet.local) : contextsOf(fleet)(options);
  await context.platform.repository(context, context.repo());
  const { checks, left } = await tryAssumptions(context, trialGitOf(context));
  return { checks, live: { server: context.server, left } };
}
