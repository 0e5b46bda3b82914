import { ignoreComposingEnter } from "../lib/browser.js";
import {
  hasDepartments,
  hasParts,
  identifiesByName,
  scoreInput,
  scoresAreTimes,
  requiresTime,
  takesTime,
  unusualRules,
} from "../lib/rules.js";
import { can } from "../lib/server.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { Field, TimeField } from "./fields.js";
import { mayOnlyRead } from "./identity.js";
import { EnteredParts, PartField } from "./part-field.js";
import { Receipts } from "./receipts.js";
import { StaffBar } from "./staff.js";
import { isInDoubt, useSubmission } from "./submission.js";
import { t } from "./words.js";

/** @import { Game, Standing } from "../lib/types.js" */
/** @import { Identity } from "./identity.js" */
/** @import { DrawRejection } from "./receipts.js" */
/** @import { Outcome, Submission } from "./submission.js" */

/**
 * The score form or, for someone who may not submit, the reason and a way to look up a rank.
 * Under it are the receipts of whoever it names.
 * @param {object} props
 * @param {Game} props.game
 * @param {Identity} props.identity
 * @param {Standing | null | undefined} props.standing the player's, of all time
 * @param {boolean} [props.isPast] the board on show takes no scores. What was typed or sent is kept.
 * @param {() => void} [props.onTaken]
 * @param {DrawRejection} [props.drawRejection]
 * @param {(form: unknown) => unknown} [props.frame] puts the form somewhere other than in line
 */
export function Entry({
  game,
  identity,
  standing,
  isPast,
  onTaken,
  drawRejection,
  frame = (form) => form,
}) {
  const submission = useSubmission(game, identity, standing, onTaken);
  const [wantsLookUp, setWantsLookUp] = useState(false);
  if (identity.isChecking) return null;
  const byName = identifiesByName(game);
  if (isPast) {
    const isStranger = byName && !identity.player;
    return html`
      <${StaffBar} identity=${identity} />
      ${isStranger && html`<${Form} ...${{ game, identity, submission }} canSubmit=${false} />`}
    `;
  }
  const obstacle = obstacleTo(game, identity);
  const needsSignIn = obstacle === "staffOnly";
  const mayLookUp = byName && obstacle !== "upcoming" && !needsSignIn && !identity.player;
  // Where nobody enters a score, people come for the board, and the form would push it down.
  const offersLookUp = mayLookUp && game.submit === "server" && !wantsLookUp;
  const needsForm = !obstacle || (mayLookUp && !offersLookUp);
  // That a game sends its own scores is the usual thing, and needs no remark.
  const isRemarkable = obstacle && (byName || obstacle !== "organiserOnly");
  return html`
    <${StaffBar} identity=${identity} isNeeded=${needsSignIn} />
    ${identity.isRefused && html`<p class="notice bad" role="alert">${t("badInvitation")}</p>`}
    ${
      isRemarkable &&
      !needsSignIn &&
      html`<p class="notice cluster spread">
        <span>${t(obstacle)}</span>
        ${offersLookUp && html`<button type="button" class="button small" onClick=${() => setWantsLookUp(true)}>${t("findRank")}</button>`}
      </p>`
    }
    ${game.frozen && html`<p class="notice">${t("frozen")}</p>`}
    ${
      needsForm
        ? frame(
            html`<${Form}
              ...${{ game, identity, submission }}
              canSubmit=${!obstacle}
              takesFocus=${wantsLookUp}
            />`,
          )
        : html`<${Refusal} outcome=${submission.outcome} identity=${identity} />`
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
export function obstacleTo(game, identity) {
  const { invited, isLockedOut } = identity;
  const { status, submit } = game;
  if (status !== "open") return status;
  // A name is no way to sign in.
  const cannotSignIn = submit === "player" && identifiesByName(game) && !invited;
  if ((cannotSignIn || isLockedOut) && can("company_sign_in")) return "staffOnly";
  if (submit === "server" || cannotSignIn) return "organiserOnly";
  if (mayOnlyRead(game, identity)) return "readerOnly";
  if (isLockedOut) return "accountsOnly";
  if (submit !== "roster" || invited) return null;
  return can("company_sign_in") ? "rosterOrStaff" : "rosterOnly";
}

/** @param {{game: Game, identity: Identity, submission: Submission, canSubmit: boolean, takesFocus?: boolean}} props */
function Form({ game, identity, submission, canSubmit, takesFocus }) {
  const { outcome } = submission;
  const form = useRef(/** @type {HTMLFormElement | null} */ (null));
  useLayoutEffect(() => {
    /** @type {HTMLElement | null | undefined} */
    const firstMistake = form.current?.querySelector("[aria-invalid=true]");
    if (!outcome.typing) firstMistake?.focus();
  }, [outcome]);
  useLayoutEffect(() => void (takesFocus && form.current?.querySelector("input")?.focus()), []);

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
      novalidate
      onSubmit=${onSubmit}
      onKeyDown=${ignoreComposingEnter}
    >
      <div class="cluster spread">
        <h2 id="entry-title">${t(canSubmit ? "enterScore" : "findRank")}</h2>
        ${canSubmit && html`<${FormAside} ...${{ game, identity, submission }} />`}
      </div>
      ${canSubmit && html`<${RulesHint} game=${game} />`}
      <div class=${classes("entry-fields", canSubmit && hasParts(game) && "with-part")}>
        ${!identity.staff && html`<${PlayerFields} ...${{ game, identity, submission, canSubmit }} />`}
        ${canSubmit && html`<${ResultFields} game=${game} submission=${submission} />`}
        <button class="button primary" aria-disabled=${Boolean(outcome.sending)}>
          ${t(canSubmit ? submitLabel(outcome) : "findRank")}
        </button>
      </div>
      <${Refusal} outcome=${outcome} identity=${identity} />
      ${canSubmit && hasParts(game) && html`<${EnteredParts} ...${{ game, identity, submission }} />`}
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

/** @param {{game: Game, identity: Identity, submission: Submission, canSubmit: boolean}} props */
function PlayerFields({ game, identity, submission, canSubmit }) {
  const { departments, isKnown, isAsked } = submission;
  const fixed = Boolean(identity.invited);
  const isChoice = departments.length > 0 && !fixed;
  const department = isChoice
    ? { options: departments }
    : { readonly: fixed, placeholder: fixed ? "" : t("optional") };
  // A look-up needs a typed department only to tell namesakes apart.
  const mayType = canSubmit && !fixed;
  const showsDepartment = hasDepartments(game) && (isChoice || mayType || isAsked("department"));
  return html`
    <${Field}
      name="name"
      label=${t("name")}
      of=${submission}
      readonly=${isKnown}
      autocomplete="name"
    />
    ${showsDepartment && html`<${Field} name="department" label=${t("department")} of=${submission} ...${department} />`}
    ${isAsked("user_id") && html`<${Field} name="user_id" label=${t("employeeNumber")} of=${submission} autocomplete="off" autocapitalize="off" />`}
  `;
}

/**
 * These are text inputs, since a number input drops full-width digits and the colon of m:ss.
 * @param {{game: Game, submission: Submission}} props
 */
function ResultFields({ game, submission }) {
  const timeLabel = t(requiresTime(game) ? "timeSpent" : "optionalTime");
  const score = scoresAreTimes(game)
    ? html`<${TimeField}
        name="score"
        label=${t(takesTime(game) ? "score" : "timeSpent")}
        of=${submission}
      />`
    : html`<${Field}
        name="score"
        label=${t("score")}
        of=${submission}
        autocomplete="off"
        ...${scoreInput(game)}
      />`;
  return html`
    ${hasParts(game) && html`<${PartField} game=${game} submission=${submission} />`} ${score}
    ${takesTime(game) && html`<${TimeField} name="time_spent" label=${timeLabel} of=${submission} />`}
  `;
}

/**
 * A refusal that belongs to no field.
 * @param {{outcome: Outcome, identity: Identity}} props
 */
function Refusal({ outcome, identity }) {
  const { error } = outcome;
  const playerFields = identity.staff ? [] : ["name", "department"];
  const isAtField = [...playerFields, "part", "score", "time_spent"].includes(error?.field ?? "");
  if (!error || isAtField || error.code === "ambiguous_player") return null;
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
