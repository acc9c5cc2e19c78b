import { postsProse } from "../strokes/op.ts";

/** POSTs that change nothing in a repository. An App must fetch its token to write at all. */
const NOT_WRITES =
  /\/(access_tokens?|markdown(\/raw)?|login\/device\/code|applications\/[^/]+\/token(\/scoped)?)$/;
const STRINGS_AND_COMMENTS = /"""[\s\S]*?"""|"(?:\\.|[^"\\])*"|#.*/g;
const CONTENT_MUTATIONS =
  /\b(?:transferIssue|create(?:Issue|PullRequest|Discussion)|add\w*(?:Comment|Review|Thread|Reply)|addProjectV2DraftIssue)\s*\(/g;

/**
 * What the pace makes of someone else's request.
 *
 * @returns How many things it creates, or `undefined` for a read.
 */
export function contentOf(
  method: string,
  path: string,
  parameters: Readonly<Record<string, unknown>>,
): number | undefined {
  if (method === "GET" || method === "HEAD" || (method === "POST" && NOT_WRITES.test(path))) return undefined;
  if (!path.endsWith("/graphql")) return Number(postsProse(method, Object.keys(parameters)));
  const document = String(parameters.query).replace(STRINGS_AND_COMMENTS, '""').replaceAll('""', " ");
  if (!/(?:^|\})[\s,]*mutation\b/.test(document)) return undefined;
  return document.match(CONTENT_MUTATIONS)?.length ?? 0;
}
