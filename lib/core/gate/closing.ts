/** `body`, made to close issue `number`. It goes first, where an unclosed code fence cannot swallow it. */
export function withClosingLine(body: string, number: number): string {
  const closes = new RegExp(`^(close[sd]?|fix(e[sd])?|resolve[sd]?):? #${number}\\b`, "i");
  return closes.test(body.trimStart()) ? body : `Closes #${number}${body && "\n\n"}${body}`;
}
