import { ignoreComposingEnter } from "../lib/browser.js";
import { formatNumber } from "../lib/format.js";
import {
  hasDepartments,
  identifiesByName,
  scoreInput,
  requiresTime,
  takesTime,
  unusualRules,
} from "../lib/rules.js";
import { html, useLayoutEffect, useRef } from "../lib/ui.js";
import { useSubmission } from "./submission.js";
import { t } from "./words.js";

/** @import { Game, Receipt } from "../lib/types.js" */
/** @import { Identity } from "./identity.js" */
/** @import { Fields, OnAnswer, Outcome } from "./submission.js" */

/** @typedef {ReturnType<typeof useSubmission>} Submission */

/**
 * The score form or, for someone who may not submit, the reason and a way to look up a rank.
 * @param {object} props
 * @param {Game} props.game
 * @param {Identity} props.identity
 * @param {OnAnswer} props.onAnswer
 * @param {(form: unknown) => unknown} [props.frame] puts the form somewhere other than in line
 */
export function Entry({ game, identity, onAnswer, frame = (form) => form }) {
  const submission = useSubmission(game, identity, onAnswer);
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
        : html`<${Verdict} game=${game} outcome=${submission.outcome} />`
    }
  `;
}

/**
 * Why this visitor may not submit, or null if they may.
 * @param {Game} game
 * @param {Identity} identity
 */
export function obstacleTo(game, { invited }) {
  const { status, submit } = game;
  if (status !== "open") return status;
  // A name is no way to sign in.
  const cannotSignIn = submit === "player" && identifiesByName(game) && !invited;
  if (submit === "server" || cannotSignIn) return "organiserOnly";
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
      <${Verdict} game=${game} outcome=${outcome} />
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
      !identity.player &&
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
    placeholder: t(requiresTime(game) ? "timeExample" : "optional"),
    inputmode: "decimal",
  };
  const numeric = { of: submission, autocomplete: "off" };
  return html`
    <${Field} name="score" label=${t("score")} ...${scoreInput(game)} ...${numeric} />
    ${takesTime(game) && html`<${Field} name="time_spent" label=${t("time")} ...${time} ...${numeric} />`}
  `;
}

/**
 * An input, or a select if it has `options`. Other props become its attributes.
 * @param {{name: keyof Fields, label: string, of: Submission, options?: string[]}} props
 */
function Field({ name, label, of: { fields, outcome, type }, options, ...attributes }) {
  const need = outcome.needs?.[name];
  const mistake = need ? t(need) : outcome.error?.field === name && outcome.error.explain(label);
  const control = {
    ...attributes,
    id: name,
    name,
    value: fields[name],
    "aria-invalid": Boolean(mistake),
    "aria-describedby": mistake ? `${name}-error` : undefined,
    /** @param {{currentTarget: HTMLInputElement}} event */
    onInput: (event) => type(name, event.currentTarget.value),
  };
  return html`
    <div class="field">
      <label for=${name}>${label}</label>
      ${
        options
          ? html`<select ...${control}>
              <option value="">${t("choose")}</option>
              ${options.map((option) => html`<option key=${option} value=${option}>${option}</option>`)}
            </select>`
          : html`<input ...${control} />`
      }
      ${mistake && html`<p class="field-error" id="${name}-error">${mistake}</p>`}
    </div>
  `;
}

/**
 * The receipt, or a refusal that belongs to no field.
 * @param {{game: Game, outcome: Outcome}} props
 */
function Verdict({ game, outcome }) {
  const { receipt, score, error } = outcome;
  // One that screening has not passed gets a notice of its own.
  if (receipt && !["accepted", "confirmed", "voided"].includes(receipt.status)) return null;
  if (receipt) {
    const saved = describe(receipt, game);
    const addsUp = score && game.score_type === "cumulative";
    const text = addsUp ? t("added", { saved, score: formatNumber(score) }) : saved;
    return html`<p class="notice good" role="status">${text}</p>`;
  }
  if (!error || /^(name|department|score|time_spent)$/.test(error.field ?? "")) return null;
  return html`
    <p class="notice bad" role="alert">
      ${error.message} ${isInDoubt(outcome) && t("safeToRetry")}
    </p>
  `;
}

/**
 * @param {Receipt} receipt
 * @param {Game} game
 */
function describe({ rank, total, improved }, game) {
  if (rank === null || total === null) return t(game.frozen ? "savedFrozen" : "saved");
  return t(improved || game.score_type !== "highest" ? "ranked" : "bestStands", { rank, total });
}

/** @param {Outcome} outcome */
function submitLabel(outcome) {
  if (outcome.sending) return "sending";
  return isInDoubt(outcome) ? "retry" : "submit";
}

/**
 * Whether the score may or may not have been kept.
 * @param {Outcome} outcome
 */
function isInDoubt({ error }) {
  return error !== undefined && (error.status === 0 || error.status >= 500);
}
