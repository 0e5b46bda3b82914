// Forms whose mistakes are shown beside the field that has them.
import { ignoreComposingEnter } from "../lib/browser.js";
import { html, useId, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { complain, useAction } from "./actions.js";

/** @import { Desk } from "./types.js" */

/** @param {{onSubmit: (form: HTMLFormElement) => void, children: unknown}} props */
export function Form({ onSubmit, children }) {
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  function submit(event) {
    event.preventDefault();
    onSubmit(event.currentTarget);
  }

  return html`
    <form
      class="stack"
      novalidate
      autocomplete="off"
      onSubmit=${submit}
      onKeyDown=${ignoreComposingEnter}
    >
      ${children}
    </form>
  `;
}

/**
 * A refusal, or what the page itself found wrong. It is worded each time that it is drawn.
 * @typedef {{field?: string, explain: (label: string) => string}} Mistake
 */

/**
 * A labelled control. Other props become its attributes.
 * @param {object} props
 * @param {string} props.label
 * @param {(text: string) => void} props.onValue
 * @param {"input" | "textarea" | "select"} [props.as]
 * @param {unknown} [props.mark] follows the label
 * @param {string} [props.hint]
 * @param {Mistake | false | null} [props.mistake] each new one brings the focus here
 */
export function Field({ label, onValue, as = "input", mark, hint, mistake, ...attributes }) {
  const id = useId();
  const control = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (mistake) control.current?.focus();
  }, [mistake]);

  return html`
    <div class="field">
      <label for=${id}>${label}${mark}</label>
      <${as}
        id=${id}
        ref=${control}
        aria-invalid=${Boolean(mistake)}
        aria-describedby=${mistake || hint ? `${id}-note` : undefined}
        onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => onValue(event.currentTarget.value)}
        ...${attributes}
      />
      ${
        mistake
          ? html`<p id="${id}-note" class="field-error" role="alert">${mistake.explain(label)}</p>`
          : hint && html`<p id="${id}-note" class="hint">${hint}</p>`
      }
    </div>
  `;
}

/**
 * What ties a control to its form.
 * @typedef {object} Bound
 * @property {string} name
 * @property {string} label
 * @property {string} value
 * @property {(text: string) => void} onValue
 * @property {unknown} [mark]
 * @property {Mistake | false} [mistake]
 */

/** @typedef {{value: string, label: string, hint: string, fixed?: boolean}} Choice */

/**
 * Choices that explain themselves. With `several`, the value lists the chosen, separated by spaces.
 * @param {Bound & {choices: Choice[], several?: boolean, disabled?: boolean}} props
 */
export function Choices(props) {
  const { name, label, mark, value, onValue, mistake, choices, several, disabled } = props;
  const chosen = value.split(" ");

  /** @param {string} pressed */
  function choose(pressed) {
    const stays = (/** @type {string} */ each) => chosen.includes(each) !== (each === pressed);
    const all = choices.map((choice) => choice.value);
    onValue(several ? all.filter(stays).join(" ") : pressed);
  }

  /** @param {Choice} choice */
  const option = (choice) => html`
    <label class="choice">
      <input
        type=${several ? "checkbox" : "radio"}
        name=${name}
        checked=${chosen.includes(choice.value)}
        disabled=${choice.fixed}
        onChange=${() => choose(choice.value)}
      />
      <span><strong>${choice.label}</strong><span class="hint">${choice.hint}</span></span>
    </label>
  `;

  return html`
    <fieldset class="field" disabled=${disabled}>
      <legend>${label}${mark}</legend>
      ${choices.map(option)}
      ${mistake && html`<p class="field-error" role="alert">${mistake.explain(label)}</p>`}
    </fieldset>
  `;
}

/**
 * A mistake in one item of a list, such as `tiers[2].min_score`, or in a part of a setting, such as
 * `group_score.count`, belongs to the whole one's control. A value of
 * the wrong type is reported by the last part of its name: `min_history` for `anticheat.min_history`.
 * @param {Mistake | null} mistake
 * @param {string} name
 */
function isAbout(mistake, name) {
  const field = mistake?.field?.split("[")[0];
  return field === name || field === name.split(".").at(-1) || field?.split(".")[0] === name;
}

/**
 * The text typed into a form, and its last mistake. It holds only what was edited, so that a
 * refresh touches none of it.
 * @template {string} Name
 * @param {Desk} desk
 * @param {readonly Name[]} names the fields, as the server calls them in its refusals
 * @param {(name: Name) => string} untouched what a field shows until it is edited
 */
export function useForm(desk, names, untouched) {
  const [draft, setDraft] = useState(/** @type {Partial<Record<Name, string>>} */ ({}));
  const [mistake, blame] = useState(/** @type {Mistake | null} */ (null));
  const { busy, perform } = useAction(desk, (error) =>
    names.some((name) => isAbout(error, name)) ? blame(error) : complain(desk, error),
  );

  /** @param {Name} name */
  const text = (name) => draft[name] ?? untouched(name);

  return {
    text,
    busy,
    blame,
    /** @param {Name} name */
    bind: (name) => ({
      name,
      value: text(name),
      mistake: isAbout(mistake, name) && mistake,
      /** @param {string} typed */
      onValue(typed) {
        setDraft((latest) => ({ ...latest, [name]: typed }));
        if (isAbout(mistake, name)) blame(null);
      },
    }),
    /** @param {() => Promise<import("./types.js").Toast>} work */
    async submit(work) {
      blame(null);
      if (!(await perform(work))) return false;
      // Whatever was typed while the request was on its way is still a draft.
      const typedSince = (/** @type {typeof draft} */ latest) =>
        Object.entries(latest).filter(
          ([name, typed]) => draft[/** @type {Name} */ (name)] !== typed,
        );
      setDraft((latest) => /** @type {typeof draft} */ (Object.fromEntries(typedSince(latest))));
      return true;
    },
    /** @param {Name} name */
    forget: (name) => setDraft((latest) => ({ ...latest, [name]: undefined })),
    discard() {
      setDraft({});
      blame(null);
    },
  };
}
