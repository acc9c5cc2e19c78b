import type { FleetOptions } from "../adapters/setup.ts";
import { createSandbox } from "./sandbox.ts";

const READY = ["ready-for-agent"];

const body = (why: string, ...criteria: string[]) =>
  `${why}\n\n## Acceptance criteria\n\n${criteria.map((criterion) => `- [ ] ${criterion}\n`).join("")}`;

/** A small shop that is adding refunds, with the slips that planning really makes. */
export function createDemoProject(): { options: FleetOptions; deepest: number } {
  const github = createSandbox();
  const shop = github.addRepo("acme/shop");
  const spec = shop.addIssue({
    title: "Refunds",
    body: "Customers can get their money back.",
    labels: READY,
  });
  const ticket = (title: string, text: string, blockedBy: number[] = []) =>
    shop.addIssue({ title, body: text, labels: READY, parent: spec.number, blockedBy }).number;

  const table = ticket(
    "Add the refunds table",
    body("A refund belongs to one payment.", "the migration runs both ways", "amounts are whole cents"),
  );
  const api = ticket(
    "POST /refunds",
    body(
      "Support needs an endpoint.",
      "a refund over the payment is refused",
      "a repeated request refunds once",
    ),
    [table],
  );
  const page = ticket(
    "Refund button on the order page",
    body("One click for support.", "it asks before it refunds"),
    [api],
  );
  ticket("Email the customer", body("People want a receipt.", "the email names the amount and the order"), [
    api,
  ]);
  ticket(
    "Refunds in the ledger export",
    `${body("Finance reconciles monthly.", "refunds are negative rows")}\nBlocked by: #${table}\n`,
  );
  shop.addIssue({
    title: "Speed up checkout",
    body: "## Acceptance criteria\n\n1. [ ] the page loads in a second\n",
    labels: READY,
  });
  shop.addIssue({
    title: "Totals ignore tax in Norway",
    body: "Reported by two customers.",
    labels: READY,
    comments: ["Done when:\n- [ ] totals include 25% VAT"],
  });
  shop.addIssue({
    title: "Upgrade the payment SDK",
    body: body("The old one is retired in June.", "payments pass in staging"),
    labels: READY,
  });

  return {
    options: {
      repo: "acme/shop",
      token: github.token,
      fetch: github.fetch,
      store: "memory",
      env: {},
      cwd: "/",
    },
    deepest: page,
  };
}
