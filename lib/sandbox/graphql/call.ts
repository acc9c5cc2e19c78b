import { type ExecutionResult, executeSync, GraphQLError, getOperationAST, getVariableValues } from "graphql";
import { isoTime } from "../model/present.ts";
import type { Call, Reply, Server, Turn } from "../transport/exchange.ts";
import { estimate } from "./cost.ts";
import { checkQuery } from "./documents.ts";
import { errorJson } from "./errors.ts";
import { rootFieldNames } from "./mutations/names.ts";
import { createSpoiler } from "./partial.ts";
import { resolveField, resolveType } from "./resolve.ts";
import { githubSchema } from "./schema.ts";
import type { Context } from "./view.ts";

interface Payload {
  query?: unknown;
  variables?: Record<string, unknown> | null;
  operationName?: string | null;
}

const CREATING = new Set(["createIssue", "addComment", "createPullRequest", "transferIssue"]);

const TIMED_OUT: Reply = {
  status: 502,
  body: {
    data: null,
    errors: [
      {
        message:
          "Something went wrong while executing your query. This may be the result of a timeout, or it could be a GitHub bug.",
      },
    ],
  },
};

/** Understands a GraphQL request. */
export function graphqlCall({ world, dependencies, timeoutConnections }: Server, body: unknown): Call {
  const { query, variables, operationName } = (body ?? {}) as Payload;
  const schema = githubSchema(dependencies);
  const { document, errors } =
    typeof query === "string"
      ? checkQuery(schema, query)
      : {
          document: undefined,
          errors: [new GraphQLError("A query attribute must be specified and must be a string.")],
        };
  const operation = document && getOperationAST(document, operationName);
  const fields = document && operation && errors.length === 0 ? rootFieldNames(document, operation) : [];

  function run({ viewer, request, partial, charge }: Turn): ExecutionResult {
    if (errors.length > 0) return { errors };
    if (!document || !operation) return { errors: [new GraphQLError("An operation name is required")] };
    const values = getVariableValues(schema, operation.variableDefinitions ?? [], variables ?? {});
    if (values.errors) return { errors: values.errors };
    const { points, nodeCount, errors: limits } = estimate(schema, document, operation, values.coerced);
    if (limits.length > 0) return { errors: limits };

    const budget = charge(points);
    const rateLimit = { ...budget, cost: points, nodeCount, resetAt: isoTime(budget.resetAt) };
    const spoiler = partial ? createSpoiler() : undefined;
    const result = executeSync({
      schema,
      document,
      operationName,
      variableValues: variables,
      rootValue: {},
      contextValue: { world, viewer, request, rateLimit } satisfies Context,
      fieldResolver: spoiler?.resolveField ?? resolveField,
      typeResolver: resolveType,
    });
    return spoiler?.spoil(result) ?? result;
  }

  return {
    resource: "graphql",
    operation: operation?.name?.value,
    write: operation?.operation === "mutation",
    creations: fields.filter((name) => CREATING.has(name)).length,
    perform(turn) {
      const result = run(turn);
      if (turn.request.connections > timeoutConnections) return TIMED_OUT;
      return { status: 200, body: { data: result.data, errors: result.errors?.map(errorJson) } };
    },
  };
}
