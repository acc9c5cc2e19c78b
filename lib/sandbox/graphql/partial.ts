import {
  type ExecutionResult,
  GraphQLError,
  type GraphQLResolveInfo,
  isLeafType,
  isNonNullType,
  responsePathAsArray,
} from "graphql";
import { resolveField } from "./resolve.ts";

/** Watches an execution, then damages its result as GitHub does to a query that is too heavy. */
export interface Spoiler {
  readonly resolveField: typeof resolveField;
  /** Nulls the last nullable object or list that had something in it, and adds an error for it. */
  spoil(result: ExecutionResult): ExecutionResult;
}

type Path = readonly (string | number)[];
type Tree = Record<string | number, unknown> | null | undefined;

/** Creates a {@link Spoiler} for one execution. */
export function createSpoiler(): Spoiler {
  const candidates: Path[] = [];
  return {
    resolveField(source, args, context, info) {
      if (isCandidate(info)) candidates.push(responsePathAsArray(info.path));
      return resolveField(source, args, context, info);
    },
    spoil({ data, errors = [] }) {
      const follow = (steps: Path) => steps.reduce<Tree>((tree, step) => tree?.[step] as Tree, data);
      const path = candidates.findLast((steps) => Object.keys(follow(steps) ?? {}).length > 0);
      if (path) Object.assign(follow(path.slice(0, -1)) ?? {}, { [String(path.at(-1))]: null });
      const error = new GraphQLError("Resource limits for this query exceeded.", {
        path,
        extensions: { type: "RESOURCE_LIMITS_EXCEEDED" },
      });
      return { data: path ? data : null, errors: [...errors, error] };
    },
  };
}

// Losing `rateLimit` would cost the caller nothing it asked about.
function isCandidate({ returnType, fieldName }: GraphQLResolveInfo): boolean {
  return !isNonNullType(returnType) && !isLeafType(returnType) && fieldName !== "rateLimit";
}
