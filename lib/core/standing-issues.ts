import { sameName } from "./names.ts";
import type { LabelNames } from "./tickets/labels.ts";

/** The issues of which a repository has one each. */
export const STANDING_ROLES = ["notes", "dashboard"] as const;

/** What a standing issue is for. */
export type StandingRole = (typeof STANDING_ROLES)[number];

/** What the fleet remembers of one standing issue. Times are the store's, unless they say otherwise. */
export interface StandingIssue {
  readonly repo: string;
  readonly role: StandingRole;
  readonly number: number;
  /** The latest edit by the fleet, and its worker while it is under way. */
  readonly edit?: { readonly worker?: string; readonly at: number };
  /** A digest of all that the body was last drawn from. */
  readonly basis?: string;
  /** The latest tick that was dealt with, at GitHub's time. */
  readonly tick?: { readonly id: string; readonly at: number };
}

/** The issue that `repo` has for `role`, if it has one. */
export function standingIn(
  issues: readonly StandingIssue[],
  repo: string,
  role: StandingRole,
): StandingIssue | undefined {
  return issues.find((issue) => issue.role === role && sameName(issue.repo, repo));
}

/** `issues`, with `issue` in place of the one that had its role. */
export function withStandingIssue(issues: readonly StandingIssue[], issue: StandingIssue): StandingIssue[] {
  const old = standingIn(issues, issue.repo, issue.role);
  return [...issues.filter((other) => other !== old), issue];
}

/** The first line of a standing issue's body, by which it is found if the store has forgotten it. */
export const standingMarker = (role: StandingRole): string => `<!-- fleetgate:${role}:v1 -->`;

/** What a standing issue is created with. */
export interface IssueDraft {
  readonly title: string;
  readonly body: string;
  readonly labels?: string[];
}

/** The Notes issue. */
export function notesDraft(labels: LabelNames): IssueDraft {
  return {
    title: "Notes",
    body: `${standingMarker("notes")}\n\nEach comment below is something that an agent found outside its Ticket.\n\nClose this issue once you have dealt with them. The next note opens a new one.`,
    labels: [labels["needs-triage"]],
  };
}

/** The comment of a note, which was left during the work on `ticket`, if on any. */
export function noteComment(text: string, ticket: number | undefined): string {
  return ticket === undefined ? text : `Found while working on #${ticket}:\n\n${text}`;
}
