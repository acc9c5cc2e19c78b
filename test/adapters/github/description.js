import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";

const USED_PATHS = /^\/(?:repos\/\{owner\}\/\{repo\}|app\/)/;
const JSON_TYPE = "application/json";
// The only parameter that is sent with its slashes.
const patternOf = (path) =>
  new RegExp(`^${path.replace(/(?<=git\/refs?\/)\{ref\}/, "(.+)").replace(/\{.+?\}/g, "([^/]+)")}$`);
const namesIn = (path) => [...path.matchAll(/\{(.+?)\}/g)].map(([, name]) => name);

/** GitHub's OpenAPI description of one product, such as `api.github.com` or `ghes-3.19`. */
export function loadDescription(product) {
  // The package's entry point would load every product, 400 MB in all.
  const file = createRequire(import.meta.url).resolve(`@octokit/openapi/generated/${product}.json`);
  const root = JSON.parse(readFileSync(file, "utf8"));
  const resolve = (node) =>
    node?.$ref
      ? resolve(
          node.$ref
            .split("/")
            .slice(1)
            .reduce((parent, key) => parent[key], root),
        )
      : node;
  const bodies = addFormats(new Ajv({ strict: false, formats: { "repo.nwo": true } }));
  const texts = addFormats(new Ajv({ strict: false, coerceTypes: true }));

  /** As JSON Schema, with every object that lists its properties closed to others. */
  function closed(node) {
    const { nullable, properties, items, oneOf, anyOf, ...rest } = resolve(node);
    const schema = {
      ...rest,
      ...(properties && {
        properties: Object.fromEntries(
          Object.entries(properties).map(([key, value]) => [key, closed(value)]),
        ),
        additionalProperties: rest.additionalProperties ?? false,
      }),
      ...(items && { items: closed(items) }),
      // Coerced, a number would match "string or integer" twice.
      ...((oneOf ?? anyOf) && { anyOf: (oneOf ?? anyOf).map(closed) }),
    };
    return nullable ? { anyOf: [schema, { type: "null" }] } : schema;
  }

  const operations = Object.entries(root.paths)
    .filter(([path]) => USED_PATHS.test(path))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        path,
        method: method.toUpperCase(),
        pattern: patternOf(path),
      })),
    )
    // `/issues/comments/{id}` goes before `/issues/{number}/{anything}`.
    .sort((a, b) => namesIn(a.path).length - namesIn(b.path).length);

  const operationOf = ({ method, path }) =>
    operations.find((operation) => operation.method === method && operation.pattern.test(path));

  function parametersOf({ parameters = [] }, place) {
    const here = parameters.map(resolve).filter((parameter) => parameter.in === place);
    return {
      type: "object",
      properties: Object.fromEntries(here.map(({ name, schema }) => [name, closed(schema)])),
      required: here.filter(({ required }) => required).map(({ name }) => name),
      additionalProperties: false,
    };
  }

  function faultsIn(ajv, schema, value, dataVar) {
    return ajv.validate(schema, value) ? [] : [ajv.errorsText(ajv.errors, { dataVar })];
  }

  /** What is wrong with a request of the sandbox's log. */
  function faultsOf(request) {
    const operation = operationOf(request);
    if (!operation) return ["no such operation"];
    const values = operation.pattern.exec(request.path).slice(1).map(decodeURIComponent);
    const path = Object.fromEntries(namesIn(operation.path).map((name, i) => [name, values[i]]));
    const query = parametersOf(operation, "query");
    // Described as a date-time, though the text beside it gives the syntax of ranges.
    if (query.properties.created) query.properties.created = { type: "string", pattern: "^>=[\\dT:-]+Z$" };
    const { content, required } = resolve(operation.requestBody) ?? {};
    const body = content ? closed(content[JSON_TYPE].schema) : { not: {} };
    return [
      ...(operation.deprecated ? ["deprecated"] : []),
      ...faultsIn(texts, parametersOf(operation, "path"), path, "path"),
      ...faultsIn(texts, query, { ...request.query }, "query"),
      ...(required || request.body !== undefined ? faultsIn(bodies, body, request.body, "body") : []),
    ];
  }

  /** The schemas that a value may have, looking through lists and alternatives. */
  function shapesOf(node) {
    const { items, oneOf, anyOf, allOf } = resolve(node);
    return (items ? [items] : (oneOf ?? anyOf ?? allOf))?.flatMap(shapesOf) ?? [resolve(node)];
  }

  /** Whether an operation's successful reply has a field, such as `labels.name`. */
  function repliesWith(id, field) {
    const { responses } = operations.find(({ operationId }) => operationId === id);
    const reply = resolve(responses[200] ?? responses[201]).content[JSON_TYPE].schema;
    const step = (nodes, key) => nodes.flatMap(shapesOf).flatMap(({ properties }) => properties?.[key] ?? []);
    return field.split(".").reduce(step, [reply]).length > 0;
  }

  return { operationOf, faultsOf, repliesWith };
}
