import { takeLinkKey } from "../lib/credential.js";
import { refresh } from "../lib/data.js";
import { can } from "../lib/server.js";
import { html, render } from "../lib/ui.js";

takeLinkKey(refresh);
const { Page } = await (can("games") ? import("./platform/page.js") : import("./quiz.js"));
render(html`<${Page} />`, document.body);
