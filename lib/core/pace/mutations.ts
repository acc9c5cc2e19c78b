import { Kind, parse, type SelectionSetNode, valueFromASTUntyped } from "@0no-co/graphql.web";

/** The fields of a JSON object. */
export type Fields = Readonly<Record<string, unknown>>;

/** One root field of a mutation. */
export interface Mutation {
  readonly name: string;
  /** Where the reply holds its result: its alias, else its name. */
  readonly key: string;
  /** Its `input` argument, with the variables filled in. */
  readonly input: Fields;
}

/** The fields of `value`, of which there are none unless it is an object. */
export const fieldsOf = (value: unknown): Fields => (typeof value === "object" ? { ...value } : {});

function parsedMutations(query: string, { variables, operationName }: Fields): Mutation[] | undefined {
  const { definitions } = parse(query, { noLocation: true });
  const operations = definitions.filter((definition) => definition.kind === Kind.OPERATION_DEFINITION);
  const named = operations.filter(({ name }) => name && name.value === operationName);
  const chosen = (named.length > 0 ? named : operations).filter(({ operation }) => operation === "mutation");
  if (chosen.length === 0) return undefined;

  const defaults = chosen
    .flatMap(({ variableDefinitions }) => variableDefinitions ?? [])
    .map(({ variable, defaultValue }) => [
      variable.name.value,
      defaultValue && valueFromASTUntyped(defaultValue),
    ]);
  // GitHub also takes the variables as a string of JSON.
  const given = typeof variables === "string" ? JSON.parse(variables || "{}") : variables;
  const values = { ...Object.fromEntries(defaults), ...fieldsOf(given) };
  const fragments = new Map(
    definitions
      .filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION)
      .map(({ name, selectionSet }) => [name.value, selectionSet]),
  );

  function rootsOf({ selections }: SelectionSetNode): Mutation[] {
    return selections.flatMap((selection) => {
      if (selection.kind === Kind.INLINE_FRAGMENT) return rootsOf(selection.selectionSet);
      const name = selection.name.value;
      if (selection.kind === Kind.FRAGMENT_SPREAD) {
        const fragment = fragments.get(name);
        // A fragment runs once, however often it is spread.
        fragments.delete(name);
        return fragment ? rootsOf(fragment) : [];
      }
      const argument = selection.arguments?.find(({ name }) => name.value === "input");
      const input = fieldsOf(argument && valueFromASTUntyped(argument.value, values));
      return [{ name, key: selection.alias?.value ?? name, input }];
    });
  }
  return chosen.flatMap(({ selectionSet }) => rootsOf(selectionSet));
}

/** The mutations of a GraphQL request, or `undefined` if it only reads. */
export function mutationsOf(parameters: Fields): Mutation[] | undefined {
  const { query } = parameters;
  if (typeof query !== "string" || !/\bmutation\b/.test(query)) return undefined;
  try {
    return parsedMutations(query, parameters);
  } catch {
    // GitHub's parser may be more lenient, so every name that takes arguments is taken for a mutation.
    return (query.match(/\b\w+(?=[\s,]*\()/g) ?? []).map((name) => ({ name, key: name, input: {} }));
  }
}
