import { FleetgateError, isFleetgateError } from "../core/errors.ts";
import { failureIn, type RepoFailure } from "../core/repos.ts";
import type { Call } from "./context.ts";
import { distinctNumbers } from "./issues/subjects.ts";

/** One context for each repository of a call. */
export type Several<Context> = readonly [Context, ...Context[]];

/** The failure of one repository among several, as data. A bug or an abort is nobody's, and is thrown on. */
export function repoFailureOf(call: Call, error: unknown): RepoFailure {
  if (!isFleetgateError(error) || call.signal?.aborted) throw error;
  return failureIn(call.repo(), error);
}

/** Does `act` in every repository at once. One that fails is left out, and the error is thrown only if all do. */
export async function inEach<Context extends Call, T>(
  contexts: Several<Context>,
  act: (context: Context) => Promise<T>,
): Promise<{ answers: Several<T>; failed: RepoFailure[] }> {
  const ended = await Promise.allSettled(contexts.map(act));
  const [first, ...others] = ended.flatMap((end) => (end.status === "fulfilled" ? [end] : []));
  if (!first) throw (ended[0] as PromiseRejectedResult).reason;
  return {
    answers: [first.value, ...others.map(({ value }) => value)],
    failed: ended.flatMap((end, i) =>
      end.status === "rejected" ? [repoFailureOf(contexts[i] as Context, end.reason)] : [],
    ),
  };
}

/** `contexts`, each of which knows that it shares its pace with the others. */
export function together<Context extends Call>(contexts: Several<Context>): Several<Context> {
  const repos = contexts.length > 1 ? contexts.map(({ repo }) => repo()) : undefined;
  const [first, ...others] = contexts.map((context) => ({ ...context, repos }));
  return [first as Context, ...others];
}

/** The issues that a call names. A number says nothing among several repositories. */
export function numbersFor(contexts: Several<Call>, numbers: readonly number[] = []): number[] {
  if (numbers.length === 0 || contexts.length === 1) return distinctNumbers(numbers);
  throw new FleetgateError(
    "invalid-input",
    `Issue numbers need one repository, and ${contexts.length} are named`,
    "Leave the numbers out, or name only their repository. To narrow several repositories, use --label.",
  );
}
