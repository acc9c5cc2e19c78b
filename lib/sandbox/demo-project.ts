import type { Action, Stroke } from "../core/strokes/op.ts";
import type { SandboxRepo } from "./sandbox-repo.ts";

const READY = ["ready-for-agent"];

const body = (why: string, ...criteria: string[]) =>
  `${why}\n\n## Acceptance criteria\n\n${criteria.map((criterion) => `- [ ] ${criterion}\n`).join("")}`;

/** The Tickets of the feature: a name, a title, why, the criteria, and what blocks it. */
const REFUNDS = [
  [
    "table",
    "Add the refunds table",
    "A refund belongs to one payment.",
    ["the migration runs both ways", "amounts are whole cents"],
    [],
  ],
  [
    "api",
    "POST /refunds",
    "Support needs an endpoint.",
    ["a refund over the payment is refused", "a repeated request refunds once"],
    ["table"],
  ],
  [
    "button",
    "Refund button on the order page",
    "One click for support.",
    ["it asks before it refunds"],
    ["api"],
  ],
  [
    "email",
    "Email the customer",
    "People want a receipt.",
    ["the email names the amount and the order"],
    ["api"],
  ],
] as const;

/** Gives a small shop its backlog, with a slip that planning really makes. */
export function seedShop(shop: SandboxRepo): void {
  const comments = ["Done when:\n- [ ] totals include 25% VAT"];
  shop.addIssue({
    title: "Totals ignore tax in Norway",
    body: "Reported by two customers.",
    labels: READY,
    comments,
  });
  shop.addIssue({
    title: "Speed up checkout",
    body: "## Acceptance criteria\n\n1. [ ] the page loads in a second\n",
    labels: READY,
  });
  shop.addIssue({
    title: "Upgrade the payment SDK",
    body: body("The old one is retired in June.", "payments pass in staging"),
    labels: READY,
  });
}

/** What a planning agent sends: a Spec, its Tickets, their links, and last their labels. */
export const REFUNDS_STROKE: Stroke = {
  requestId: "refunds",
  actions: [
    { op: "issue_create", as: "spec", title: "Refunds", body: "Customers can get their money back." },
    ...REFUNDS.map(
      ([as, title, why, criteria]): Action => ({
        op: "issue_create",
        as,
        title,
        body: body(why, ...criteria),
      }),
    ),
    ...REFUNDS.flatMap(([name, , , , blockers]): Action[] => [
      { op: "sub_issue_add", issue: "$spec", subIssue: `$${name}` },
      ...blockers.map(
        (blocker): Action => ({ op: "blocked_by_add", issue: `$${name}`, blocker: `$${blocker}` }),
      ),
      { op: "labels_add", issue: `$${name}`, labels: READY },
    ]),
  ],
};
