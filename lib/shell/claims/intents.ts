import { changeFor } from "../../core/claims/agreement.ts";
import { isEnding } from "../../core/claims/lifecycle.ts";
import { isFleetgateError } from "../../core/errors.ts";
import { handOffNotice } from "../../core/tickets/notices.ts";
import type { Subject } from "../../core/tickets/reasons.ts";
import type { Context } from "../context.ts";
import { write } from "../strokes/write.ts";
import { mend } from "./mend.ts";
import { confirm, intending, type Leased, makeMove } from "./moves.ts";
import { tick } from "./ticks.ts";

/** Says why a Ticket is handed off, once however often it is tried. Returns GitHub's refusal, if it refuses. */
async function explainHandOff(context: Context, entry: Leased): Promise<unknown> {
  const { lease, number } = entry;
  const actions = [{ op: "comment", issue: number, body: handOffNotice(lease.reason ?? "") }];
  try {
    await write(
      context,
      { requestId: `hand-off/${lease.id}`, actions },
      { quiet: true, check: () => confirm(context, entry) },
    );
    return undefined;
  } catch (error) {
    // A locked conversation must not keep the Ticket from its human.
    if (!isFleetgateError(error, "github-refused", "no-permission")) throw error;
    return error;
  }
}

/** Changes the issue to match an intent that ends a Claim, then frees the lease. */
export async function carryOut(context: Context, entry: Leased, seen: Subject | undefined): Promise<void> {
  const { lease } = entry;
  if (!isEnding(lease)) return;
  const change = (subject: Subject | undefined) => {
    const change = subject && changeFor(lease, subject.issue, context.config.labels);
    return change && (() => context.platform.changeIssue(context, subject.issue, change));
  };

  const refusal =
    seen &&
    (await intending(context, entry, async () => {
      const refusal = lease.phase === "handing-off" && (await explainHandOff(context, entry));
      if (lease.phase === "merging") await tick(context, entry, seen);
      if (change(seen)) await mend(context, entry, change);
      return refusal;
    }));
  await makeMove(context, entry, { type: "free" });
  if (refusal) throw refusal;
}
