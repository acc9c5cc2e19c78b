import { MAX_BODY } from "../strokes/marker.ts";
import type { Finding, TicketCheck } from "../tickets/check.ts";
import type { LabelRole } from "../tickets/labels.ts";

/** The most characters in a file's body: a Stroke's, less room for the plan's own marker. */
export const MAX_PLAN_BODY: number = MAX_BODY - 100;

/** Where a body names another file of the plan. `text` stands in wherever that file has no issue to point at. */
export interface FileMention {
  readonly path: string;
  readonly text: string;
}

/** A file that becomes an issue. */
export interface PlanFile {
  readonly path: string;
  readonly title: string;
  readonly body: readonly (string | FileMention)[];
  /** The body with its blockers left as written. A marker holds its hash if their label was not read at the time. */
  readonly unlinkedBody: PlanFile["body"];
  readonly findings: readonly Finding[];
}

/** A Ticket's file. */
export interface PlanTicket extends PlanFile, Pick<TicketCheck, "criteria" | "notes"> {
  /** The number that its name starts with. */
  readonly number: number;
  /** It is skipped, and blocks nothing. */
  readonly finished: boolean;
  readonly label: LabelRole;
  /** The paths of the files that block it, finished ones too. */
  readonly blockers: readonly string[];
  /** Real issues that block it, as `owner/repo#12`. */
  readonly issues: readonly string[];
}

/** A feature, as a folder of Markdown files. One finding anywhere keeps all of it from being published. */
export interface Plan {
  readonly spec?: PlanFile;
  /** In the order of their numbers. */
  readonly tickets: readonly PlanTicket[];
}

/** The Spec, if there is one, then the Tickets. */
export const filesOf = ({ spec, tickets }: Plan): PlanFile[] => [...(spec ? [spec] : []), ...tickets];
