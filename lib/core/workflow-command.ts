const escaped = (text: string, special: RegExp) =>
  text.replace(special, (character) => encodeURIComponent(character));

/** A line that GitHub Actions turns into an annotation. Whatever the texts hold, it stays that one command. */
export function workflowCommand(
  level: "notice" | "error",
  properties: Readonly<Record<string, string | number>>,
  message: string,
): string {
  const listed = Object.entries(properties).map(
    ([name, value]) => `${name}=${escaped(String(value), /[%\p{Cc}:,]/gu)}`,
  );
  return `::${level} ${listed.join(",")}::${escaped(message, /[%\p{Cc}]/gu)}`;
}
