import type { Query } from "./transport.ts";

/**
 * One document that runs `inputs`, which are keyed by mutation, in order. Every value travels as a variable.
 *
 * @param selections What to read back from a mutation, where anything is wanted.
 */
export function mutation(
  name: string,
  inputs: Record<string, object | undefined | false>,
  selections: Record<string, string> = {},
): Query {
  const given = Object.entries(inputs).filter(([, input]) => input);
  const parameters = given.map(([field]) => `$${field}: ${field[0]?.toUpperCase()}${field.slice(1)}Input!`);
  const fields = given.map(
    ([field]) => `${field}(input: $${field}) { ${selections[field] ?? "clientMutationId"} }`,
  );
  return {
    query: `mutation ${name}(${parameters}) { ${fields.join(" ")} }`,
    variables: Object.fromEntries(given),
  };
}
