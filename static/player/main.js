import { can } from "../lib/server.js";
import { html, render } from "../lib/ui.js";

const { Page } = await (can("games") ? import("./platform/page.js") : import("./quiz.js"));
render(html`<${Page} />`, document.body);
