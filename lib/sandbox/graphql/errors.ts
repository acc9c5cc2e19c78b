import { GraphQLError } from "graphql";
import { Refusal } from "../model/writes/rules.ts";

/** An error with one of GitHub's `type`s, such as `NOT_FOUND`. */
export function typedError(type: string, message: string): GraphQLError {
  return new GraphQLError(message, { extensions: { type } });
}

/** GitHub's error for something absent or hidden. */
export function unresolved(what: string): GraphQLError {
  return typedError("NOT_FOUND", `Could not resolve to ${what}`);
}

/** An error as GitHub sends it. */
export function errorJson({ message, path, locations, extensions, originalError }: GraphQLError): object {
  if (originalError instanceof Refusal)
    return { type: originalError.status === 403 ? "FORBIDDEN" : "UNPROCESSABLE", path, locations, message };
  const [, fieldName, typeName] = /^Cannot query field "(\w+)" on type "(\w+)"/.exec(message) ?? [];
  if (!fieldName) return { type: extensions.type, path, locations, message };
  return {
    extensions: { code: "undefinedField", typeName, fieldName },
    locations,
    message: `Field '${fieldName}' doesn't exist on type '${typeName}'`,
  };
}
