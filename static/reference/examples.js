import { merged } from "./document.js";

/** @import { Operation, Schema } from "./document.js" */

/** The shell variable that the examples expect each credential in. */
export const VARIABLES = /** @type {Record<string, string>} */ ({
  adminToken: "ADMIN_TOKEN",
  namedKey: "KEY",
  serverKey: "SERVER_KEY",
  playerToken: "PLAYER_TOKEN",
  invitation: "INVITATION",
});

const WEBSOCKET_HANDSHAKE = [
  "Connection: Upgrade",
  "Upgrade: websocket",
  "Sec-WebSocket-Version: 13",
  "Sec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==",
];

/** @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** @param {Operation} operation */
function targetOf({ path, parameters }) {
  const query = new URLSearchParams();
  for (const { name, in: place, example = [] } of parameters) {
    for (const value of [example].flat().map(String)) {
      if (place === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
      else query.append(name, value);
    }
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

/**
 * A command that calls an operation with the document's example values.
 * @param {Operation} operation
 * @param {string} origin
 */
export function curlFor(operation, origin) {
  const { method, credentials, requestBody, responses } = operation;
  const replies = responses[200]?.content ?? {};
  const flags = [
    (responses[101] || replies["text/event-stream"]) && "-N",
    method !== "GET" && `-X ${method}`,
    replies["image/png"] && "-O",
  ].filter(Boolean);
  const lines = [["curl", ...flags, quoted(origin + targetOf(operation))].join(" ")];
  if (credentials[0]) lines.push(`-H "Authorization: Bearer $${VARIABLES[credentials[0]]}"`);
  if (responses[101]) {
    lines.push(...WEBSOCKET_HANDSHAKE.map((header) => `-H ${quoted(header)}`), "-o -");
  }
  if (requestBody) {
    const [type, { example }] = Object.entries(requestBody.content)[0];
    lines.push(`-H ${quoted(`Content-Type: ${type}`)}`, bodyFlag(example));
  }
  return lines.join(" \\\n  ");
}

/** @param {unknown} example of a body. One that is not text, such as an image, has none. */
function bodyFlag(example) {
  if (example === undefined) return "--data-binary @FILE";
  if (typeof example === "string") return `-d ${quoted(example)}`;
  return `-d ${quoted(JSON.stringify(example, null, 1).replace(/\n */g, " "))}`;
}

/**
 * A value of a schema, made of the examples in it. An optional field that is described but has
 * no example is one that few replies have, and is left out.
 * @param {Schema} schema
 * @returns {unknown}
 */
export function sampleOf(schema) {
  const { example, enum: choices, oneOf, items, properties, required = [] } = merged(schema);
  if (example !== undefined) return example;
  if (choices) return choices[0];
  if (oneOf) return sampleOf(oneOf[0]);
  if (items) return [sampleOf(items)];
  if (!properties) return undefined;
  const fields = Object.entries(properties).filter(
    ([name, field]) => required.includes(name) || "example" in field || !field.description,
  );
  return Object.fromEntries(fields.map(([name, field]) => [name, sampleOf(field)]));
}
