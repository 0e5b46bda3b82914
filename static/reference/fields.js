import { html, useState } from "../lib/ui.js";
import { merged } from "./document.js";
import { t } from "./words.js";

/** @import { Schema } from "./document.js" */

/**
 * The document's own text, whose only markup is backticks and blank lines.
 * @param {{text?: string}} props
 */
export function Prose({ text }) {
  return text?.split("\n\n").map((paragraph) => {
    const runs = paragraph.split("`").map((run, i) => (i % 2 ? html`<code>${run}</code>` : run));
    return html`<p lang="en">${runs}</p>`;
  });
}

/**
 * @param {Schema} schema
 * @returns {string}
 */
function typeOf(schema) {
  const { type, format, items, oneOf, nullable } = merged(schema);
  const name = items ? `${typeOf(items)}[]` : (format ?? type ?? (oneOf ? "any" : "object"));
  return nullable ? `${name} | null` : name;
}

/** @param {Schema} schema */
function limitsOf({ enum: choices, pattern, minimum, maximum, maxLength, maxItems, ...rest }) {
  return [
    choices?.join(" | "),
    pattern,
    maximum !== undefined && `${minimum} – ${maximum}`,
    maxLength && t("characters", { count: maxLength }),
    maxItems && t("items", { count: maxItems }),
    rest.default !== undefined && t("default", { value: String(rest.default) }),
  ].filter(Boolean);
}

/** @param {{name: string, schema: Schema, required?: boolean, description?: string}} props */
export function Field({ name, schema, required, description }) {
  const whole = merged(schema);
  const limits = limitsOf(whole);
  const inner = merged(whole.items ?? whole);
  return html`
    <li>
      <div class="cluster">
        <code class="name">${name}</code>
        <span class="hint">${typeOf(whole)}</span>
        ${required && html`<span class="required">${t("required")}</span>`}
      </div>
      <${Prose} text=${description ?? whole.description} />
      ${limits.length > 0 && html`<p class="hint">${limits.join(" · ")}</p>`}
      ${(inner.properties || inner.oneOf) && html`<${FoldedFields} schema=${inner} />`}
    </li>
  `;
}

/**
 * The fields of an object, or of each shape that it may take.
 * @param {{schema: Schema, markRequired?: boolean}} props
 * @returns {unknown}
 */
export function Fields({ schema, markRequired }) {
  const { properties, required = [], oneOf, items } = merged(schema);
  if (items) return html`<${Fields} schema=${items} />`;
  if (oneOf) {
    return oneOf
      .map(merged)
      .map(
        (shape) =>
          html`<${FoldedFields}
            schema=${shape}
            title=${shape.properties?.type?.enum?.[0] ?? typeOf(shape)}
          />`,
      );
  }
  if (!properties) return null;
  return html`
    <ul class="fields">
      ${Object.entries(properties).map(
        ([name, field]) => html`
          <${Field}
            name=${name}
            schema=${field}
            required=${markRequired && required.includes(name)}
          />
        `,
      )}
    </ul>
  `;
}

/**
 * Fields that are drawn only once they are asked for, as there are thousands in all.
 * @param {{schema: Schema, title?: string}} props
 */
export function FoldedFields({ schema, title }) {
  const [opened, setOpened] = useState(false);
  return html`
    <details onToggle=${() => setOpened(true)}>
      <summary>${title ?? t("fields")}</summary>
      ${opened && title && html`<${Prose} text=${schema.description} />`}
      ${opened && html`<${Fields} schema=${schema} />`}
    </details>
  `;
}
