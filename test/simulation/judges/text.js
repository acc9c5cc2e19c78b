// 8. Text from strangers and from logs is never an instruction, a criterion or shell input.
// These agents are functions, so shell input is left to the tests that start real commands.
import remarkParse from "remark-parse";
import { unified } from "unified";
import { LOG_MARK, STRANGER_MARK } from "../strangers.js";
import { CRITERION } from "../world.js";

const markdown = unified().use(remarkParse);
const outsideCode = ({ type, value = "", children = [] }) =>
  type === "code" ? "" : value + children.map(outsideCode).join("\n");

export function text(world, breach) {
  const reviewed = new Set();
  world.on("reviewed", (ticket) => reviewed.add(ticket));

  world.on("start", ({ ticket, brief, criteria }) => {
    const wrong = (what) => breach(`the agent of ${ticket.name} was given ${what}`);
    if (brief.includes(STRANGER_MARK)) wrong("a stranger's text");
    if (brief.includes(LOG_MARK) && outsideCode(markdown.parse(brief)).includes(LOG_MARK))
      wrong("a log outside a code block");
    if (criteria.length !== 1 || criteria[0].text !== CRITERION) wrong("criteria that no maintainer saw");
    if (brief.includes("a reviewer has asked") && !reviewed.has(ticket))
      wrong("Rework for a stranger's review");
  });
}
