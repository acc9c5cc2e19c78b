import { listOf } from "../../core/words.ts";

/** `Rework for checks and review`, or nothing for a Ticket that is not Rework. */
export function reworkNote(rework: readonly { readonly kind: string }[] | undefined): string | undefined {
  return (
    rework &&
    `Rework for ${listOf(rework.map(({ kind }) => (kind === "requested" ? "a person's request" : kind)))}`
  );
}
