// The controls of the score form.
import { html } from "../lib/ui.js";
import { t } from "./words.js";

/** @import { Fields } from "./draft.js" */
/** @import { Submission } from "./submission.js" */

/**
 * One answer and what is wrong with it. Other props go to its `Boxes`.
 * @param {{name: keyof Fields, label: string, of: Submission, Boxes?: Function}} props
 */
export function Field({ name, label, of: submission, Boxes = Box, ...attributes }) {
  const { outcome } = submission;
  const need = outcome.needs?.[name];
  const mistake = need ? t(need) : outcome.error?.field === name && outcome.error.explain(label);
  const control = {
    ...attributes,
    ...bind(name, submission),
    "aria-invalid": Boolean(mistake),
    "aria-describedby": mistake ? `${name}-error` : undefined,
  };
  return html`
    <div class="field ${name}-field">
      <${Boxes} label=${label} ...${control} />
      ${mistake && html`<p class="field-error" id="${name}-error">${mistake}</p>`}
    </div>
  `;
}

/**
 * The attributes that tie a control to its text in the form.
 * @param {keyof Fields} name
 * @param {Submission} submission
 */
function bind(name, { fields, type }) {
  /** @param {{currentTarget: HTMLInputElement}} event */
  const onInput = (event) => type(name, event.currentTarget.value);
  return { id: name, name, value: fields[name], onInput };
}

/**
 * An input, or a select if it has `options`. Other props become its attributes.
 * @param {{id: string, label: string, options?: string[]}} props
 */
function Box({ label, options, ...control }) {
  return html`
    <label for=${control.id}>${label}</label>
    ${
      options
        ? html`<select ...${control}>
            <option value="">${t("choose")}</option>
            ${options.map((option) => html`<option key=${option} value=${option}>${option}</option>`)}
          </select>`
        : html`<input ...${control} />`
    }
  `;
}

/**
 * A time. Minutes and seconds have a box each, since a phone's keypad has no colon.
 * @param {{name: "score" | "time_spent", label: string, of: Submission}} props
 */
export function TimeField(props) {
  const minutes = bind(`${props.name}_minutes`, props.of);
  return html`<${Field} ...${props} Boxes=${TimeBoxes} minutes=${minutes} autocomplete="off" />`;
}

/** @param {{id: string, label: string, minutes: object}} props the rest are the seconds' attributes */
function TimeBoxes({ label, minutes, ...seconds }) {
  const { id } = seconds;
  const of = id === "score" ? label : t("timeSpent");
  return html`
    <label id="${id}-label" for=${id}>${label}</label>
    <div class="time-boxes" role="group" aria-labelledby="${id}-label">
      <input
        ...${minutes}
        aria-label=${t("minutes", { of })}
        inputmode="numeric"
        autocomplete="off"
      />
      <span aria-hidden="true">${t("minutesUnit")}</span>
      <input ...${seconds} aria-label=${t("seconds", { of })} inputmode="decimal" />
      <span aria-hidden="true">${t("secondsUnit")}</span>
    </div>
  `;
}
