import { can } from "../lib/capabilities.js";
import { html, render } from "../lib/ui.js";

const { Page } = await (can("games") ? import("./platform/page.js") : import("./quiz.js"));
render(html`<${Page} />`, document.body);
