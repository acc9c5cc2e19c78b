import { GraphQLError } from "graphql";

/** An error with one of GitHub's `type`s, such as `NOT_FOUND`. */
export function typedError(type: string, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { type } });
}

/** GitHub's error for something absent or hidden. */
export function unresolved(what: string): GraphQLError {
  return typedError("NOT_FOUND", `Could not resolve to ${what}`);
}

/** An error as GitHub sends it. */
export function errorJson({ message, path, locations, extensions }: GraphQLError): object {
  const [, fieldName, typeName] = /^Cannot query field "(\w+)" on type "(\w+)"/.exec(message) ?? [];
  if (!fieldName) return { type: extensions.type, path, locations, message };
  return {
    extensions: { code: "undefinedField", typeName, fieldName },
    locations,
    message: `Field '${fieldName}' doesn't exist on type '${typeName}'`,
  };
}
