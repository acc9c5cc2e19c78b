import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { writePlan } from "../../support/plans.js";
import { createWorld, READY } from "../../support/world.js";

/** Files of a plan `refunds`, and the issues that commit 2671502 made of them. It read only "Blocked by". */
const PUBLISHED = [
  {
    name: "01-table.md",
    text: "# Table\n\nStatus: ready\n\n- [ ] it is there\n",
    title: "Table",
    body: "- [ ] it is there\n\n<!-- fleetgate:plan:v1:4fdc1db8ceef:ded86a37ba2c:a9137778aac3 -->\n\n<!-- fleetgate:stroke:v1:3vyeg5u5i2ni8773:0:4d7188cac5b3 -->",
  },
  {
    name: "02-api.md",
    text: "# API\n\nBlocked by: 01\n\n- [ ] it answers\n",
    title: "API",
    body: "Blocked by: #1\n\n- [ ] it answers\n\n<!-- fleetgate:plan:v1:4fdc1db8ceef:398aff3c8bae:11f22791058a -->\n\n<!-- fleetgate:stroke:v1:3vyeg5u5i2ni8773:1:4d7188cac5b3 -->",
  },
  {
    name: "03-button.md",
    text: "# Button\n\nDepends on: 02-api.md\n\n- [ ] it shows\n",
    title: "Button",
    body: "Depends on: 02-api.md\n\n- [ ] it shows\n\n<!-- fleetgate:plan:v1:4fdc1db8ceef:a6b1e034ce23:51ecf7b816d1 -->\n\n<!-- fleetgate:stroke:v1:3vyeg5u5i2ni8773:2:4d7188cac5b3 -->",
  },
  {
    name: "04-help.md",
    text: "# Help\n\nStatus:\nopen\n\n- [ ] it helps\n\n## Dependencies\n\n- 03\n",
    title: "Help",
    body: "open\n\n- [ ] it helps\n\n## Dependencies\n\n- 03\n\n<!-- fleetgate:plan:v1:4fdc1db8ceef:867f1a9c4a2a:26999aa9ba85 -->\n\n<!-- fleetgate:stroke:v1:3vyeg5u5i2ni8773:3:4d7188cac5b3 -->",
  },
];

for (const [what, folder, suffix] of [
  ["an unchanged plan", "refunds", ""],
  ["a moved plan", "moved", ""],
  ["a renamed file", "refunds", "-v2"],
]) {
  t.test(`stored markers identify ${what}`, async (t) => {
    const { repo, worker } = createWorld();
    const dir = writePlan([], { name: folder, spec: null });
    for (const { name, text, title, body } of PUBLISHED) {
      writeFileSync(join(dir, name.replace("help", `help${suffix}`)), text);
      repo.addIssue({ title, body, labels: [READY] });
    }
    const { writes, tickets } = await worker().publish(dir);
    t.equal(writes, 0);
    t.strictSame(
      tickets.map(({ number, status }) => `${number} ${status}`),
      ["1 exists", "2 exists", "3 exists", "4 exists"],
    );
  });
}
