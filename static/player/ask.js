import { html, useState } from "../lib/ui.js";
import { t } from "./words.js";

/**
 * A button for a step that may have no way back. With a `warning`, it shows that and asks again.
 * The first button stays in place as the way out, so it keeps the focus.
 * @param {object} props
 * @param {string} props.label
 * @param {string | false | undefined} props.warning
 * @param {string} props.confirm the label of the button that goes ahead all the same
 * @param {() => void} props.onConfirm
 * @param {string} [props.look] the first button's classes
 */
export function AskFirst({ label, warning, confirm, onConfirm, look = "quiet small" }) {
  const [wasPressed, setWasPressed] = useState(false);
  const isAsking = wasPressed && warning;
  const press = () => (warning ? setWasPressed(!wasPressed) : onConfirm());
  return html`
    <button type="button" class="button ${look}" onClick=${press}>
      ${isAsking ? t("cancel") : label}
    </button>
    ${
      isAsking &&
      html`<div class="notice warn question">
        <p role="alert">${warning}</p>
        <button type="button" class="button danger small" onClick=${onConfirm}>${confirm}</button>
      </div>`
    }
  `;
}
