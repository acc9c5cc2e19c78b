import type { Annotation, WorkflowRun } from "./records.ts";

const COMMAND = /^\s*::(notice|warning|error)(?: (.*?))?::(.*)$/s;
const MESSAGE_ESCAPES = /%(?:25|0D|0A)/g;
const PROPERTY_ESCAPES = /%(?:25|0D|0A|3A|2C)/g;
const MAX_PER_LEVEL = 10;
const MAX_MESSAGE = 4096;

/** Files what a job printed as annotations and log lines. Annotations over the limit are lost, as on GitHub. */
export function recordOutput({ annotations, log }: WorkflowRun, text: string): void {
  for (const line of text.replace(/\r?\n$/, "").split(/\r\n?|\n/)) {
    const annotation = readCommand(line);
    if (!annotation) log.push(line);
    else if (annotations.filter(({ level }) => level === annotation.level).length < MAX_PER_LEVEL)
      annotations.push(annotation);
  }
}

function readCommand(line: string): Annotation | undefined {
  const [, command, properties = "", message = ""] = COMMAND.exec(line) ?? [];
  if (!command) return undefined;
  const [, title = ""] = /(?:^|,)\s*title=([^,]*)/.exec(properties) ?? [];
  return {
    level: command === "notice" || command === "warning" ? command : "failure",
    title: title.replace(PROPERTY_ESCAPES, decodeURIComponent),
    message: message.replace(MESSAGE_ESCAPES, decodeURIComponent).slice(0, MAX_MESSAGE),
  };
}
