import { api } from "../lib/api.js";
import { LanguageSwitch, useLanguage } from "../lib/i18n.js";
import { ThemeSwitch } from "../lib/theme.js";
import { html, render, useEffect, useState } from "../lib/ui.js";
import { matching, readDocument } from "./document.js";
import { VARIABLES } from "./examples.js";
import { Prose } from "./fields.js";
import { Method, OperationCard } from "./operation.js";
import { credentialName, t } from "./words.js";

/** @import { Group, Reference } from "./document.js" */

const DOCUMENT = "/api/openapi.json";

/** @param {Group} group */
const anchorOf = ({ name }) => name.toLowerCase().replaceAll(" ", "-");

/** @param {{groups: Group[]}} props */
function Contents({ groups }) {
  return html`
    <details class="contents" open=${matchMedia("(min-width: 60rem)").matches || undefined}>
      <summary>${t("contents")}</summary>
      <nav aria-label=${t("contents")} lang="en">
        ${groups.map(
          (group) => html`
            <a class="subject" href="#${anchorOf(group)}">${group.name}</a>
            ${group.operations.map(
              ({ operationId, method, summary }) =>
                html`<a href="#${operationId}"><${Method} method=${method} />${summary}</a>`,
            )}
          `,
        )}
      </nav>
    </details>
  `;
}

/** @param {Reference} reference */
function Introduction({ info, schemes }) {
  return html`
    <section class="card introduction">
      <div class="stack">
        <${Prose} text=${info.description} />
        <p><a href=${DOCUMENT}>openapi.json</a></p>
      </div>
      <div class="stack">
        <h2>${t("credentials")}</h2>
        <ul class="fields">
          ${Object.entries(schemes).map(
            ([scheme, { description }]) => html`
              <li>
                <div class="cluster">
                  <strong>${credentialName(scheme)}</strong>
                  <code class="name">$${VARIABLES[scheme]}</code>
                </div>
                <${Prose} text=${description} />
              </li>
            `,
          )}
        </ul>
      </div>
    </section>
  `;
}

/** @param {{reference: Reference}} props */
function Page({ reference }) {
  useLanguage();
  const [search, setSearch] = useState("");
  const groups = matching(reference.groups, search);
  const count = groups.flatMap((group) => group.operations).length;

  // The browser looked for the link's target before there was one.
  useEffect(() => {
    if (location.hash) location.replace(location.hash);
  }, []);

  /** @param {{currentTarget: HTMLInputElement}} event */
  function find({ currentTarget }) {
    setSearch(currentTarget.value);
    scrollTo(0, 0);
  }

  return html`
    <aside>
      <input
        type="search"
        aria-label=${t("search")}
        placeholder=${t("searchHint")}
        onInput=${find}
      />
      <${Contents} groups=${groups} />
    </aside>
    <main class="stack">
      <header class="cluster spread">
        <h1><span class="neon">Ladder</span> ${t("title")}</h1>
        <div class="cluster">
          <span class="badge">${t("stage", { stage: reference.info.version })}</span>
          <span class="hint" role="status">${t("found", { count })}</span>
          <${ThemeSwitch} /><${LanguageSwitch} />
        </div>
      </header>
      ${!search && html`<${Introduction} ...${reference} />`}
      ${count === 0 && html`<p class="empty">${t("nothing")}</p>`}
      ${groups.map(
        (group) => html`
          <section key=${group.name} id=${anchorOf(group)} class="stack subject">
            <h2 lang="en">${group.name}</h2>
            <${Prose} text=${group.description} />
            ${group.operations.map(
              (operation) =>
                html`<${OperationCard} key=${operation.operationId} operation=${operation} />`,
            )}
          </section>
        `,
      )}
    </main>
  `;
}

async function load() {
  render(html`<main><p class="empty">${t("loading")}</p></main>`, document.body);
  try {
    render(html`<${Page} reference=${readDocument(await api(DOCUMENT))} />`, document.body);
  } catch (error) {
    const failure = html`
      <main class="empty stack">
        <p role="alert">${/** @type {Error} */ (error).message}</p>
        <p><button type="button" class="button" onClick=${load}>${t("retry")}</button></p>
      </main>
    `;
    render(failure, document.body);
  }
}

load();
