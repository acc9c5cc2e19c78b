import { FleetgateError, isFleetgateError } from "../errors.ts";
import { blockersIn, type ForeignReference, type Reference } from "../markdown/blocked-by.ts";
import { criteriaIn, criteriaOf } from "../markdown/criteria.ts";
import { parseDocument } from "../markdown/document.ts";
import { areOnlyReferences } from "../markdown/epic.ts";
import { nearMissesIn } from "../markdown/near-misses.ts";
import { sameName } from "../names.ts";
import type { Issue, TicketPolicy } from "./issue.ts";
import { isNotice } from "./notices.ts";
import { isTrusted } from "./trust.ts";

/** Twice the links that GitHub allows an issue. Each one costs a look-up. */
const MAX_UNLINKED_REFERENCES = 100;

/** One thing that must hold before a Ticket is done. */
export interface TicketCriterion {
  readonly text: string;
  readonly line: number;
  /** The URL of the comment that holds it; absent for the body. */
  readonly comment?: string;
}

/** What an issue's text says. */
export interface Reading {
  readonly criteria: readonly TicketCriterion[];
  /** Lines of the body that were perhaps meant as criteria, when there are none. */
  readonly nearMisses: readonly { readonly line: number; readonly text: string; readonly fix: string }[];
  /** What its Blocked-by sections name that no native link does. */
  readonly unlinked: readonly Reference[];
  /** What they name in other repositories, with no native link. It blocks nothing. */
  readonly foreign: readonly ForeignReference[];
  /** Why the text could not be read, if it is past a limit. */
  readonly tooComplex?: FleetgateError;
}

/** What a body says by itself, or why it cannot be read. */
export type BodyReading =
  | FleetgateError
  | {
      readonly boxes: readonly TicketCriterion[];
      readonly named: ReturnType<typeof blockersIn>;
      readonly nearMisses: Reading["nearMisses"];
    };

/** The result of `read`, or the error of a text that is past a limit. */
function withinLimits<T>(read: () => T): T | FleetgateError {
  try {
    return read();
  } catch (error) {
    if (!isFleetgateError(error, "too-complex")) throw error;
    return error;
  }
}

/** The slow part of {@link readIssue}, which needs nothing else of the issue and so can be done ahead. */
export function readBody(markdown: string, repo: string): BodyReading {
  return withinLimits(() => {
    const body = parseDocument(markdown);
    const boxes = criteriaIn(body).map(({ text, line }) => ({ text, line }));
    const lacksCriteria = boxes.length === 0 || areOnlyReferences(boxes);
    return { boxes, named: blockersIn(body, repo), nearMisses: lacksCriteria ? nearMissesIn(body) : [] };
  });
}

/** Reads an issue's body and trusted comments. Text past a limit spoils this reading and no other. */
export function readIssue(
  issue: Issue,
  policy: TicketPolicy,
  body = readBody(issue.body, policy.repo),
): Reading {
  const reading = withinLimits(() => {
    if (body instanceof FleetgateError) throw body;
    const { named, nearMisses } = body;
    const boxes = [
      ...body.boxes,
      ...issue.comments
        .filter((comment) => isTrusted(comment.author, policy) && !isNotice(comment.body))
        .flatMap(({ body, url }) => criteriaOf(body).map(({ text, line }) => ({ text, line, comment: url }))),
    ];
    const criteria = areOnlyReferences(boxes) ? [] : boxes;
    const linked = issue.blockers.filter(({ repo }) => sameName(repo, issue.repo));
    const known = new Set([issue, ...linked].map(({ number }) => number));
    const unlinked = named.own.filter(({ number }) => !known.has(number));
    if (unlinked.length > MAX_UNLINKED_REFERENCES) {
      throw new FleetgateError(
        "too-complex",
        `Its Blocked-by section names ${unlinked.length} unlinked issues; the limit is ${MAX_UNLINKED_REFERENCES}`,
        "Name only what blocks it directly.",
      );
    }
    const foreign = named.foreign.filter(
      ({ repo, number }) =>
        !issue.blockers.some((link) => link.number === number && sameName(link.repo, repo)),
    );
    return { criteria, unlinked, foreign, nearMisses: criteria.length === 0 ? nearMisses : [] };
  });
  return reading instanceof FleetgateError
    ? { criteria: [], nearMisses: [], unlinked: [], foreign: [], tooComplex: reading }
    : reading;
}
