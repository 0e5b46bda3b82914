import { html, useRef, useState } from "../lib/ui.js";
import { curlFor, sampleOf } from "./examples.js";
import { Field, Fields, FoldedFields, Prose } from "./fields.js";
import { credentialName, t } from "./words.js";

/** @import { Content, Operation } from "./document.js" */

/** @param {{method: string}} props */
export function Method({ method }) {
  return html`<span class="method" data-method=${method}>${method}</span>`;
}

/** @param {{title: string, text: string}} props */
function Listing({ title, text }) {
  const code = useRef(/** @type {HTMLElement | null} */ (null));
  const [copied, setCopied] = useState(false);
  function copy() {
    if (code.current) getSelection()?.selectAllChildren(code.current);
    setCopied(document.execCommand("copy")); // Plain-HTTP pages have no navigator.clipboard.
  }
  return html`
    <figure class="listing">
      <figcaption class="cluster spread">
        ${title}
        <button
          type="button"
          class="button quiet small"
          aria-live="polite"
          onClick=${copy}
          onBlur=${() => setCopied(false)}
        >
          ${t(copied ? "copied" : "copy")}
        </button>
      </figcaption>
      <pre tabindex="0"><code ref=${code}>${text}</code></pre>
    </figure>
  `;
}

/**
 * The schema of the first media type that has any structure.
 * @param {Content} [content]
 */
function structureOf(content = {}) {
  return Object.values(content).find(({ schema }) => schema.type !== "string")?.schema;
}

/** @param {{status: string, description: string, content?: Content}} props */
function Reply({ status, description, content = {} }) {
  const schema = Number(status) < 400 && structureOf(content);
  const types = Object.keys(content).join(", ");
  return html`
    <li>
      <code class=${Number(status) < 400 ? "status good" : "status bad"}>${status}</code>
      <div>
        <${Prose} text=${description} />
        ${types !== "application/json" && html`<p class="hint">${types}</p>`}
        ${schema && html`<${FoldedFields} schema=${schema} />`}
      </div>
    </li>
  `;
}

/** @param {{operation: Operation}} props */
export function OperationCard({ operation }) {
  const { operationId: id, parameters, requestBody, responses } = operation;
  const body = structureOf(requestBody?.content);
  const [status, success] = Object.entries(responses)[0];
  const reply = structureOf(success.content);
  return html`
    <article id=${id} class="card operation" aria-labelledby="${id}-title">
      <header class="stack">
        <h3 id="${id}-title" lang="en"><a href="#${id}">${operation.summary}</a></h3>
        <p class="route">
          <${Method} method=${operation.method} /><code
            >${operation.path.split(/(?=\/)/).map((part) => html`${part}<wbr />`)}</code
          >
        </p>
        <p class="cluster">
          ${operation.credentials.map((scheme) => html`<span class=${scheme ? "badge warn" : "badge good"}>${credentialName(scheme)}</span>`)}
          ${operation.roles && html`<code>${operation.roles.join(", ")}</code>`}
          <span class="hint">${t("from", { stage: operation.stage })}</span>
        </p>
      </header>
      <div class="stack">
        <${Prose} text=${operation.description} />
        ${
          parameters.length > 0 &&
          html`<h4>${t("parameters")}</h4>
            <ul class="fields">
              ${parameters.map((parameter) => html`<${Field} ...${parameter} />`)}
            </ul>`
        }
        ${
          body &&
          html`<h4>${t("body")}</h4>
            <${Fields} schema=${body} markRequired />`
        }
        <h4>${t("replies")}</h4>
        <ul class="replies">
          ${Object.entries(responses).map(([code, response]) => html`<${Reply} status=${code} ...${response} />`)}
        </ul>
      </div>
      <div class="stack">
        <${Listing} title="curl" text=${curlFor(operation, location.origin)} />
        ${reply && html`<${Listing} title=${t("example", { status })} text=${JSON.stringify(sampleOf(reply), null, 2)} />`}
      </div>
    </article>
  `;
}
