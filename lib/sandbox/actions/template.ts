/** Text with `${{ … }}` in it, ready to be filled in from the contexts `github`, `secrets` and `vars`. */
export type Template = (contexts: object) => string;

const EXPRESSION = /\$\{\{(.*?)\}\}/s;
const PATH = /^(?:github\.(?:token|repository|event(?:\.[\w-]+)*)|(?:secrets|vars)\.\w+)$/;

/** Compiles a YAML scalar. Throws on any expression but known paths joined by `||`. */
export function compileTemplate(scalar: string | number | boolean | null): Template {
  // Splitting on a capture leaves the expressions at the odd places.
  const parts = String(scalar ?? "")
    .split(EXPRESSION)
    .map((part, index) => (index % 2 === 1 ? compileExpression(part) : compileLiteral(part)));
  return (contexts) => parts.map((part) => part(contexts)).join("");
}

function compileLiteral(text: string): Template {
  if (text.includes("${{")) throw new SyntaxError(`Unclosed expression in "${text}"`);
  return () => text;
}

function compileExpression(source: string): Template {
  const paths = source.split("||").map((path) => path.trim());
  if (!paths.every((path) => PATH.test(path)))
    throw new SyntaxError(`The sandbox does not model the expression "${source.trim()}"`);
  return (contexts) =>
    show(paths.map((path) => lookUp(contexts, path)).reduce((left, right) => left || right));
}

function lookUp(contexts: object, path: string): unknown {
  return path
    .split(".")
    .reduce<unknown>(
      (value, key) => (value instanceof Object ? new Map(Object.entries(value)).get(key) : null),
      contexts,
    );
}

// GitHub names a collection instead of serialising it.
function show(value: unknown): string {
  if (value instanceof Object) return Array.isArray(value) ? "Array" : "Object";
  return String(value ?? "");
}
