import { ignoreComposingEnter } from "../lib/browser.js";
import {
  hasDepartments,
  identifiesByName,
  scoreInput,
  requiresTime,
  takesTime,
  unusualRules,
} from "../lib/rules.js";
import { html, useLayoutEffect, useRef } from "../lib/ui.js";
import { Receipts } from "./receipts.js";
import { isInDoubt, useSubmission } from "./submission.js";
import { t } from "./words.js";

/** @import { Game, Standing } from "../lib/types.js" */
/** @import { Identity } from "./identity.js" */
/** @import { DrawRejection } from "./receipts.js" */
/** @import { Fields } from "./draft.js" */
/** @import { Outcome } from "./submission.js" */

/** @typedef {ReturnType<typeof useSubmission>} Submission */

/**
 * The score form or, for someone who may not submit, the reason and a way to look up a rank.
 * Under it are the receipts of whoever it names.
 * @param {object} props
 * @param {Game} props.game
 * @param {Identity} props.identity
 * @param {Standing | null | undefined} props.standing the player's, of all time
 * @param {() => void} [props.onTaken]
 * @param {DrawRejection} [props.drawRejection]
 * @param {(form: unknown) => unknown} [props.frame] puts the form somewhere other than in line
 */
export function Entry({
  game,
  identity,
  standing,
  onTaken,
  drawRejection,
  frame = (form) => form,
}) {
  const submission = useSubmission(game, identity, standing, onTaken);
  if (identity.isChecking) return null;
  const obstacle = obstacleTo(game, identity);
  const byName = identifiesByName(game);
  const needsForm = !obstacle || (byName && obstacle !== "upcoming" && !identity.player);
  // That a game sends its own scores is the usual thing, and needs no remark.
  const isRemarkable = obstacle && (byName || obstacle !== "organiserOnly");
  return html`
    ${identity.isRefused && html`<p class="notice bad" role="alert">${t("badInvitation")}</p>`}
    ${isRemarkable && html`<p class="notice">${t(obstacle)}</p>`}
    ${game.frozen && html`<p class="notice">${t("frozen")}</p>`}
    ${
      needsForm
        ? frame(html`<${Form} ...${{ game, identity, submission }} canSubmit=${!obstacle} />`)
        : html`<${Refusal} outcome=${submission.outcome} />`
    }
    <${Receipts}
      ...${{ game, drawRejection }}
      sent=${submission.sent}
      standing=${submission.standing}
      reply=${submission.outcome.reply}
      isEntering=${submission.fields.score !== ""}
    />
  `;
}

/**
 * Why this visitor may not submit, or null if they may.
 * @param {Game} game
 * @param {Identity} identity
 */
export function obstacleTo(game, { invited, isLockedOut }) {
  const { status, submit } = game;
  if (status !== "open") return status;
  // A name is no way to sign in.
  const cannotSignIn = submit === "player" && identifiesByName(game) && !invited;
  if (submit === "server" || cannotSignIn) return "organiserOnly";
  if (isLockedOut) return "accountsOnly";
  return submit === "roster" && !invited ? "rosterOnly" : null;
}

/** @param {{game: Game, identity: Identity, submission: Submission, canSubmit: boolean}} props */
function Form({ game, identity, submission, canSubmit }) {
  const { outcome } = submission;
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  useLayoutEffect(() => {
    /** @type {HTMLElement | null | undefined} */
    const firstMistake = form.current?.querySelector("[aria-invalid=true]");
    if (!outcome.typing) firstMistake?.focus();
  }, [outcome]);

  /** @param {SubmitEvent} event */
  const onSubmit = (event) => {
    event.preventDefault();
    if (canSubmit) submission.submit();
    else submission.lookUp();
  };

  return html`
    <form
      ref=${form}
      class="card stack"
      aria-labelledby="entry-title"
      onSubmit=${onSubmit}
      onKeyDown=${ignoreComposingEnter}
    >
      <div class="cluster spread">
        <h2 id="entry-title">${t(canSubmit ? "enterScore" : "findRank")}</h2>
        ${canSubmit && html`<${FormAside} ...${{ game, identity, submission }} />`}
      </div>
      ${canSubmit && html`<${RulesHint} game=${game} />`}
      <div class="entry-fields">
        <${PlayerFields} game=${game} submission=${submission} />
        ${canSubmit && html`<${ResultFields} game=${game} submission=${submission} />`}
        <button class="button primary" aria-disabled=${Boolean(outcome.sending)}>
          ${t(canSubmit ? submitLabel(outcome) : "findRank")}
        </button>
      </div>
      <${Refusal} outcome=${outcome} />
    </form>
  `;
}

/** @param {{game: Game, identity: Identity, submission: Submission}} props */
function FormAside({ game, identity, submission }) {
  return html`
    ${
      game.max_attempts > 0 &&
      html`<span class="hint">${t("attempts", { count: game.max_attempts })}</span>`
    }
    ${
      (!identity.player || submission.namesAnother) &&
      identifiesByName(game) &&
      html`<button type="button" class="button quiet small" onClick=${submission.lookUp}>
        ${t("findRank")}
      </button>`
    }
  `;
}

/** @param {{game: Game}} props */
function RulesHint({ game }) {
  const rules = unusualRules(game);
  if (game.decimals > 0) rules.push(t("decimals", { count: game.decimals }));
  return rules.length > 0 && html`<p class="hint">${rules.join(" · ")}</p>`;
}

/** @param {{game: Game, submission: Submission}} props */
function PlayerFields({ game, submission }) {
  const fixed = submission.isKnown;
  const isChoice = game.departments.length > 0 && !fixed;
  const department = isChoice
    ? { options: game.departments }
    : { readonly: fixed, placeholder: fixed ? "" : t("optional") };
  return html`
    <${Field}
      name="name"
      label=${t("name")}
      of=${submission}
      readonly=${fixed}
      autocomplete="name"
    />
    ${hasDepartments(game) && html`<${Field} name="department" label=${t("department")} of=${submission} ...${department} />`}
  `;
}

/**
 * These are text inputs, since a number input drops full-width digits and the colon of m:ss.
 * @param {{game: Game, submission: Submission}} props
 */
function ResultFields({ game, submission }) {
  const time = {
    Boxes: TimeBoxes,
    minutes: bind("minutes", submission),
    label: t(requiresTime(game) ? "timeSpent" : "optionalTime"),
  };
  const numeric = { of: submission, autocomplete: "off" };
  return html`
    <${Field} name="score" label=${t("score")} ...${scoreInput(game)} ...${numeric} />
    ${takesTime(game) && html`<${Field} name="time_spent" ...${time} ...${numeric} />`}
  `;
}

/**
 * One answer and what is wrong with it. Other props go to its `Boxes`.
 * @param {{name: keyof Fields, label: string, of: Submission, Boxes?: Function}} props
 */
function Field({ name, label, of: submission, Boxes = Box, ...attributes }) {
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
    <div class="field">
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
 * Minutes and seconds have a box each, since a phone's keypad has no colon.
 * @param {{label: string, minutes: object}} props the rest are the seconds' attributes
 */
function TimeBoxes({ label, minutes, ...seconds }) {
  return html`
    <label id="time-label" for="time_spent">${label}</label>
    <div class="time-boxes" role="group" aria-labelledby="time-label">
      <input ...${minutes} aria-label=${t("minutes")} inputmode="numeric" autocomplete="off" />
      <span aria-hidden="true">${t("minutesUnit")}</span>
      <input ...${seconds} aria-label=${t("time")} inputmode="decimal" />
      <span aria-hidden="true">${t("secondsUnit")}</span>
    </div>
  `;
}

/**
 * A refusal that belongs to no field.
 * @param {{outcome: Outcome}} props
 */
function Refusal({ outcome }) {
  const { error } = outcome;
  if (!error || /^(name|department|score|time_spent)$/.test(error.field ?? "")) return null;
  return html`
    <p class="notice bad" role="alert">
      ${error.message} ${isInDoubt(outcome) && t("safeToRetry")}
    </p>
  `;
}

/** @param {Outcome} outcome */
function submitLabel(outcome) {
  if (outcome.sending) return "sending";
  return isInDoubt(outcome) ? "retry" : "submit";
}
