// Reads an OpenAPI document into what the page shows.

/**
 * @typedef {object} Schema
 * @property {string} [type]
 * @property {string} [format]
 * @property {string} [pattern]
 * @property {string} [description]
 * @property {boolean} [nullable]
 * @property {unknown[]} [enum]
 * @property {unknown} [default]
 * @property {unknown} [example]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [maxLength]
 * @property {number} [maxItems]
 * @property {string[]} [required]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema} [items]
 * @property {Schema[]} [allOf]
 * @property {Schema[]} [oneOf]
 */

/** @typedef {Record<string, {schema: Schema, example?: unknown}>} Content by media type */

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string} in
 * @property {boolean} [required]
 * @property {string} [description]
 * @property {Schema} schema
 * @property {unknown} [example]
 */

/**
 * @typedef {object} Operation
 * @property {string} operationId
 * @property {string} method
 * @property {string} path
 * @property {string} stage the first that has it
 * @property {string} summary
 * @property {string} [description]
 * @property {string[]} tags
 * @property {string[]} credentials the schemes that will do; "" stands for none
 * @property {string[]} [roles] those of the named keys that will do
 * @property {Parameter[]} parameters
 * @property {{content: Content}} [requestBody]
 * @property {Record<string, {description: string, content?: Content}>} responses
 */

/** @typedef {{name: string, description: string, operations: Operation[]}} Group */

/**
 * @typedef {object} Reference
 * @property {{version: string, description: string}} info
 * @property {Record<string, {description: string}>} schemes
 * @property {Group[]} groups
 */

/**
 * @param {any} source the document as it is served
 * @returns {Reference}
 */
export function readDocument(source) {
  /** @type {(key: string, value: any) => any} */
  const inline = (_, value) => {
    const [, , section, name] = value?.$ref?.split("/") ?? [];
    return name ? source.components[section][name] : value;
  };
  const paths = JSON.parse(JSON.stringify(source.paths, inline));
  /** @type {Operation[]} */
  const operations = Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, operation]) => ({
      parameters: [],
      ...operation,
      path,
      method: method.toUpperCase(),
      stage: operation["x-stage"],
      roles: operation["x-roles"],
      credentials: (operation.security.length > 0 ? operation.security : [{}]).map(
        (/** @type {object} */ choice) => Object.keys(choice).join(),
      ),
    })),
  );
  return {
    info: source.info,
    schemes: source.components.securitySchemes,
    groups: source.tags.map((/** @type {Group} */ tag) => ({
      ...tag,
      operations: operations.filter(({ tags }) => tags.includes(tag.name)),
    })),
  };
}

/**
 * Keeps the operations that mention every word, and the groups that then have any.
 * @param {Group[]} groups
 * @param {string} search
 */
export function matching(groups, search) {
  const words = search.toLowerCase().split(/\s+/);
  /** @param {Operation} operation */
  function matches({ method, path, summary, description, tags, parameters, responses }) {
    const names = parameters.map(({ name }) => name);
    const outcomes = Object.values(responses).map((response) => response.description);
    const text = [method, path, summary, description, tags, names, outcomes].join(" ");
    return words.every((word) => text.toLowerCase().includes(word));
  }
  return groups
    .map((group) => ({ ...group, operations: group.operations.filter(matches) }))
    .filter(({ operations }) => operations.length > 0);
}

/**
 * Folds the parts of an `allOf` into one schema.
 * @param {Schema} schema
 * @returns {Schema}
 */
export function merged({ allOf, ...own }) {
  if (!allOf) return own;
  const parts = [...allOf.map(merged), own];
  return Object.assign({}, ...parts, {
    properties: Object.assign({}, ...parts.map((part) => part.properties)),
    required: parts.flatMap((part) => part.required ?? []),
  });
}
