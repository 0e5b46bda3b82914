import { ignoreComposingEnter } from "../lib/browser.js";
import { formatDuration, parseNumber, parseTime } from "../lib/format.js";
import { recall, remember } from "../lib/storage.js";
import { addAttempt, attemptKey } from "./attempts.js";
import { readContest } from "./contest.js";
import { byId, report, trySaving } from "./dom.js";
import { ownKey } from "./place.js";
import { findFault, playerKey } from "./ranking.js";

/** @import { Attempt } from "./ranking.js" */
/** @import { Word } from "./words.js" */

const DRAFT_KEY = ownKey("offlineDraft");

/** @type {Record<"name" | "score" | "minutes" | "time_spent", HTMLInputElement>} */
const inputs = {
  name: byId("name"),
  score: byId("score"),
  minutes: byId("minutes"),
  time_spent: byId("time_spent"),
};

/** @type {HTMLFormElement} */
const form = byId("entry");

export function setUpForm() {
  const draft = recall(DRAFT_KEY, "sessionStorage");
  for (const input of Object.values(inputs)) input.value = draft?.[input.name] ?? "";

  form.addEventListener("input", keepDraft);
  form.addEventListener("keydown", ignoreComposingEnter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submitEntry();
  });
}

function keepDraft() {
  remember(DRAFT_KEY, Object.fromEntries(new FormData(form)), "sessionStorage");
}

function submitEntry() {
  const minutes = inputs.minutes.value.trim();
  const time = parseTime(minutes, inputs.time_spent.value.trim());
  const attempt = {
    name: inputs.name.value.trim(),
    score: parseNumber(inputs.score.value) ?? NaN,
    time_spent: time ?? NaN,
    submitted_at: new Date().toISOString(),
  };
  /** @type {{field: keyof typeof inputs, code: Word} | undefined} */
  let fault = findFault(attempt);
  if (fault?.field === "time_spent" && time === null && minutes !== "") {
    const hasWholeMinutes = Number.isInteger(parseNumber(minutes));
    fault = { field: hasWholeMinutes ? "time_spent" : "minutes", code: "timeParts" };
  }
  for (const input of Object.values(inputs))
    input.ariaInvalid = String(input.name === fault?.field);
  if (fault) {
    report("entry-outcome", "bad", fault.code);
    inputs[fault.field].focus();
  } else if (trySaving("entry-outcome", () => addAttempt(attempt))) {
    reportRank(attempt);
    form.reset();
    keepDraft();
    // Ready for the next player, except where focus would raise a keyboard over the result.
    if (matchMedia("(pointer: fine)").matches) inputs.name.focus();
  }
}

/** @param {Attempt} attempt */
function reportRank(attempt) {
  const { table } = readContest();
  const player = playerKey(attempt.name);
  const entry = table.find((other) => other.player === player);
  if (!entry) return;
  const { name, rank, score, time_spent, best } = entry;
  const word = attemptKey(best) === attemptKey(attempt) ? "ranked" : "notImproved";
  const time = formatDuration(time_spent);
  report("entry-outcome", "good", word, { name, rank, score, time, total: table.length });
}
