import { schema as published } from "@octokit/graphql-schema";
import {
  assertObjectType,
  buildClientSchema,
  GraphQLFloat,
  type GraphQLSchema,
  type IntrospectionQuery,
} from "graphql";

const DEPENDENCY_FIELDS = new Set([
  "Issue.blockedBy",
  "Issue.blocking",
  "Issue.issueDependenciesSummary",
  "Mutation.addBlockedBy",
  "Mutation.removeBlockedBy",
]);

const built = new Map<boolean, GraphQLSchema>();

/** GitHub's published schema, with or without issue dependencies. Each is built once a process. */
export function githubSchema(dependencies: boolean): GraphQLSchema {
  let schema = built.get(dependencies);
  if (!schema) {
    const introspection = published.json as IntrospectionQuery;
    // GitHub's schema breaks some of the rules that graphql-js has for schemas.
    schema = buildClientSchema(dependencies ? introspection : withoutDependencies(introspection), {
      assumeValid: true,
    });
    // GitHub sends these ids as Ints of more than 32 bits, which graphql-js would refuse. JSON shows no difference.
    for (const name of ["CheckRun", "WorkflowRun"]) {
      const { databaseId } = assertObjectType(schema.getType(name)).getFields();
      if (databaseId) databaseId.type = GraphQLFloat;
    }
    built.set(dependencies, schema);
  }
  return schema;
}

function withoutDependencies({ __schema }: IntrospectionQuery): IntrospectionQuery {
  const types = __schema.types.map((type) =>
    type.kind === "OBJECT"
      ? { ...type, fields: type.fields.filter(({ name }) => !DEPENDENCY_FIELDS.has(`${type.name}.${name}`)) }
      : type,
  );
  return { __schema: { ...__schema, types } };
}
