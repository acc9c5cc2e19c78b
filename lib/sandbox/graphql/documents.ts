import { type DocumentNode, GraphQLError, type GraphQLSchema, parse, validate } from "graphql";

/** A query text, parsed and validated. It has no document if it did not parse. */
export interface Checked {
  readonly document?: DocumentNode;
  readonly errors: readonly GraphQLError[];
}

const CACHE_SIZE = 1000;
const caches = new Map<GraphQLSchema, Map<string, Checked>>();

/** Parses and validates a query, remembering the result for recent texts. */
export function checkQuery(schema: GraphQLSchema, text: string): Checked {
  const cache = caches.get(schema) ?? new Map<string, Checked>();
  caches.set(schema, cache);
  let checked = cache.get(text);
  if (!checked) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    checked = check(schema, text);
    cache.set(text, checked);
  }
  return checked;
}

function check(schema: GraphQLSchema, text: string): Checked {
  try {
    const document = parse(text);
    // GitHub lets `state` be selected on both Issue and PullRequest, and gh relies on that.
    const errors = validate(schema, document).filter(({ message }) => !message.includes("conflicting types"));
    return { document, errors };
  } catch (error) {
    if (error instanceof GraphQLError) return { errors: [error] };
    throw error;
  }
}
