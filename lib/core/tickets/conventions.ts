import { LABEL_ROLES, LABELS, type LabelNames } from "./labels.ts";

/** Where `init` puts the conventions, from the repository's root. */
export const CONVENTIONS_PATH = "docs/agents/pipeline-conventions.md";

/** The rules for writing Tickets, addressed to the agents that plan. */
export function conventions(labels: LabelNames): string {
  return `# Pipeline conventions

Agents take their work from this repository's issues through fleetgate. Follow these rules when you plan.

## A Ticket

A Ticket is one agent's unit of work: an open issue labelled \`${labels["ready-for-agent"]}\`, with no assignee.

- Give it at least one acceptance criterion, written exactly as \`- [ ] what must hold\`. Numbered, ticked and quoted boxes do not count, nor does anything in a code block.
- Boxes that only name other issues (\`- [ ] #5\`) are not enough. Make those issues sub-issues of a Spec.
- Criteria may also stand in a comment by a maintainer or by the fleet.

## Blockers

- Only native "blocked by" links block: \`gh issue edit 15 --add-blocked-by 14\`.
- A \`Blocked by\` section in the body is a copy for people. Every issue that it names needs its native link, or the Ticket is skipped.
- The same holds for an open issue named under \`Depends on\`, \`Dependencies\`, \`Blocked on\`, \`Blockers\` or \`Prerequisites\`.
- Add the label last, once the links exist.

## A Spec

A Spec is a parent issue whose Tickets are native sub-issues. It is never implemented itself, so never label it \`${labels["ready-for-agent"]}\`.

## Labels

An issue carries one of these at a time.

| Label | Meaning |
|---|---|
${LABEL_ROLES.map((role) => `| \`${labels[role]}\` | ${LABELS[role].description} |`).join("\n")}

## Writing to GitHub

- Check a Ticket before you file it: \`fleetgate check ticket.md\`.
- Write a feature as a folder of \`NN-slug.md\` files with a \`spec.md\`. Then \`fleetgate check DIR\` and \`fleetgate publish DIR\` follow all of these rules for you.
- Never create issues or comments in a loop. Send them with \`fleetgate write\`, which paces them and never files one twice.
`;
}
