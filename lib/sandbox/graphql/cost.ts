import {
  type DocumentNode,
  type FieldNode,
  type GraphQLError,
  GraphQLIncludeDirective,
  type GraphQLNamedType,
  type GraphQLSchema,
  GraphQLSkipDirective,
  getArgumentValues,
  getDirectiveValues,
  getNamedType,
  isInterfaceType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
  type SelectionSetNode,
} from "graphql";
import { isConnection, type PageArgs } from "./connection.ts";
import { typedError } from "./errors.ts";

/** What a query may cost, and why GitHub would not run it. */
export interface Estimate {
  points: number;
  nodeCount: number;
  readonly errors: GraphQLError[];
}

const MAX_PAGE = 100;
const MAX_NODES = 500_000;

/** Prices an operation as GitHub does: the connections it would fetch if every page were full, over 100. */
export function estimate(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  variables: Record<string, unknown>,
): Estimate {
  const fragments = new Map(
    document.definitions.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node]] : [],
    ),
  );
  const errors: GraphQLError[] = [];
  let fetches = 0;
  let nodeCount = 0;

  /** The fields selected on a type, through fragments. */
  function* fieldsOf(
    set: SelectionSetNode | undefined,
    type: GraphQLNamedType | null | undefined,
  ): Generator<[FieldNode, typeof type]> {
    for (const node of set?.selections ?? []) {
      if (!isIncluded(node, variables)) continue;
      if (node.kind === Kind.FIELD) yield [node, type];
      else {
        const fragment = node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value);
        const condition = fragment?.typeCondition?.name.value;
        yield* fieldsOf(fragment?.selectionSet, condition ? schema.getType(condition) : type);
      }
    }
  }

  function walk(set: SelectionSetNode, type: GraphQLNamedType | null | undefined, times: number): void {
    for (const [node, parent] of fieldsOf(set, type)) {
      const field =
        isObjectType(parent) || isInterfaceType(parent) ? parent.getFields()[node.name.value] : undefined;
      if (!field || !node.selectionSet) continue;
      const result = getNamedType(field.type);
      const args: PageArgs & { ids?: string[] } = getArgumentValues(field, node, variables);
      let each = args.ids?.length ?? 1;
      if (each > MAX_PAGE)
        errors.push(
          typedError(
            "ARGUMENT_LIMIT",
            `You may not provide more than ${MAX_PAGE} node ids; you provided ${each}.`,
          ),
        );
      if (isConnection(field.type)) {
        const listsNodes = [...fieldsOf(node.selectionSet, result)].some(([{ name }]) =>
          /^(?:nodes|edges)$/.test(name.value),
        );
        const error = pagingError(field.name, args, listsNodes);
        if (error) errors.push(error);
        each = args.first ?? args.last ?? 0;
        fetches += times;
        nodeCount += times * each;
      }
      walk(node.selectionSet, result, times * each);
    }
  }

  walk(operation.selectionSet, schema.getRootType(operation.operation), 1);
  if (nodeCount > MAX_NODES) {
    const message = `This query requests up to ${nodeCount.toLocaleString("en-US")} possible nodes which exceeds the maximum limit of 500,000.`;
    errors.push(typedError("MAX_NODE_LIMIT_EXCEEDED", message));
  }
  return { points: Math.max(1, Math.round(fetches / 100)), nodeCount, errors };
}

function isIncluded(node: SelectionNode, variables: Record<string, unknown>): boolean {
  if (!node.directives?.length) return true;
  return (
    getDirectiveValues(GraphQLSkipDirective, node, variables)?.if !== true &&
    getDirectiveValues(GraphQLIncludeDirective, node, variables)?.if !== false
  );
}

function pagingError(name: string, { first, last }: PageArgs, listsNodes: boolean): GraphQLError | undefined {
  const size = first ?? last;
  const connection = `the \`${name}\` connection`;
  if (size == null) {
    // A count alone needs no page.
    if (!listsNodes) return undefined;
    return typedError(
      "MISSING_PAGINATION_BOUNDARIES",
      `You must provide a \`first\` or \`last\` value to properly paginate ${connection}.`,
    );
  }
  if (first != null && last != null) {
    return typedError(
      "INVALID_PAGINATION",
      `Passing both \`first\` and \`last\` to paginate ${connection} is not supported.`,
    );
  }
  const argument = first == null ? "`last`" : "`first`";
  if (size < 1)
    return typedError("INVALID_PAGINATION", `${argument} on ${connection} cannot be less than 1.`);
  if (size <= MAX_PAGE) return undefined;
  return typedError(
    "EXCESSIVE_PAGINATION",
    `Requesting ${size} records on ${connection} exceeds the ${argument} limit of ${MAX_PAGE} records.`,
  );
}
