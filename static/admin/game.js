// Which game the console is about, and how it names its players.
import { withQuery } from "../lib/api.js";
import { QUIZ } from "../lib/game.js";
import { translator } from "../lib/i18n.js";
import { recall, remember } from "../lib/storage.js";

/** @import { Game, Person } from "../lib/types.js" */
/** @import { Toast } from "./types.js" */

const t = translator({
  name: { en: "Name", zh: "姓名" },
  department: { en: "Department", zh: "部门" },
  team: { en: "Team", zh: "队伍" },
  inGroups: { en: "{name} ({groups})", zh: "{name}（{groups}）" },
  comma: { en: ", ", zh: "，" },
  user_id: { en: "User ID", zh: "用户 ID" },
});

const PARTING_TOAST = "admin-toast";

/** The query that names this page's game to other pages. Without one, they mean the quiz. */
export const GAME_QUERY = { game: new URLSearchParams(location.search).get("game") };

export const GAME_ID = GAME_QUERY.game ?? QUIZ;

/**
 * The quiz is built in: it cannot be deleted, and its organiser finds everything in Set-up.
 * @param {Pick<Game, "game_id">} game
 */
export const isQuiz = (game) => game.game_id === QUIZ;

/** @param {Person} person */
export const nameOf = (person) => person.name || person.user_id;

/**
 * A name with the groups that tell it from a namesake: "Ann (Finance, Red)".
 * @param {Partial<Person>} person
 */
export function fullName({ user_id = "", name, department, team }) {
  const groups = [department, team].filter(Boolean).join(t("comma"));
  return groups ? t("inGroups", { name: name || user_id, groups }) : name || user_id;
}

/**
 * Marks those in a list whom only their ids tell apart.
 * @template {Person} T
 * @param {T[]} people
 * @returns {(T & {namesake: boolean})[]}
 */
export function withNamesakes(people) {
  /** @type {Map<string, Set<string>>} */
  const ids = new Map();
  for (const person of people) {
    const name = fullName(person);
    ids.set(name, (ids.get(name) ?? new Set()).add(person.user_id));
  }
  return people.map((person) => ({ ...person, namesake: ids.get(fullName(person))?.size !== 1 }));
}

/**
 * The columns of a sheet that say who its rows are about. Groups that nobody has are left out.
 * @param {Person[]} people
 */
export function columnsOf(people) {
  const columns = /** @type {const} */ (["user_id", "name", "department", "team"]).filter(
    (column) => column === "name" || people.some((person) => person[column]),
  );
  return {
    headings: columns.map((column) => t(column)),
    cells: (/** @type {Person} */ person) => columns.map((column) => person[column]),
  };
}

/**
 * @param {string | null} game an id, or null for the quiz
 * @param {string} page
 */
export const addressOf = (game, page) => `${withQuery("/admin", { game })}#${page}`;

/** @param {string} id of a screened score, in any game */
export const addressOfCase = (id) => `#review/${id}`;

/**
 * Goes to another game's console, which then says `text`. It never resolves, as this page ends.
 * @param {string} address
 * @param {string} text
 * @returns {Promise<never>}
 */
export function leaveFor(address, text) {
  remember(PARTING_TOAST, { text }, "sessionStorage");
  location.replace(address);
  return new Promise(() => {});
}

/** @returns {Toast | null} what `leaveFor` left to be said, once */
export function partingToast() {
  const toast = recall(PARTING_TOAST, "sessionStorage");
  remember(PARTING_TOAST, null, "sessionStorage");
  return toast;
}
