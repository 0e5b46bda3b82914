// What the page's address asks for. Other parameters are passed over, since host sites add their own.
import { QUIZ } from "../lib/game.js";
import { GROUP_KINDS } from "../lib/groups.js";
import { can } from "../lib/server.js";
import { t } from "./words.js";

/** @import { Dimension, Game, GroupKind } from "../lib/types.js" */

const DEFAULT_ROWS = 10;
const MOST_ROWS = 100;
const FILTERS = ["department", "team"];

const query = new URLSearchParams(location.search);

/** @param {string} name */
const given = (name) => query.get(name) || undefined;

/** These are as they were typed. Only `mistakeIn` says whether they can be used. */
export const asked = {
  gameId: given("game") ?? QUIZ,
  top: Number(given("top") ?? DEFAULT_ROWS),
  round: given("round") ? Number(given("round")) : undefined,
  dimension: /** @type {Dimension} */ (given("dimension") ?? "alltime"),
  department: given("department"),
  team: given("team"),
  groups: /** @type {GroupKind | undefined} */ (given("groups")),
  lang: given("lang"),
  theme: given("theme"),
  isTransparent: ["", "1", "true"].includes(query.get("transparent") ?? "false"),
};

/**
 * Says what is wrong with the address, if anything is. A board that quietly showed something else
 * would be published as if it were the right one.
 * @param {Game} game
 */
export function mistakeIn(game) {
  const kinds = GROUP_KINDS.filter((kind) => kind !== "region" || can("regions"));
  return (
    checkCount("top", MOST_ROWS) ??
    checkCount("round", game.round) ??
    checkChoice("groups", kinds) ??
    checkChoice("lang", ["en", "zh"]) ??
    checkChoice("theme", ["dark", "light", "auto"]) ??
    checkChoice("transparent", ["true", "false", "1", "0"]) ??
    checkAlone(["groups", ...FILTERS])
  );
}

/**
 * Like `mistakeIn`, for the one parameter that depends on the rules of the round on show.
 * @param {Game} rules
 */
export function mistakeInDimension(rules) {
  return checkChoice("dimension", can("games") ? rules.dimensions : ["alltime"]);
}

/** @type {(name: string, most: number) => string | undefined} */
function checkCount(name, most) {
  const count = Number(given(name) ?? 1);
  const isValid = Number.isInteger(count) && count >= 1 && count <= most;
  return isValid ? undefined : t("notCount", { name, most });
}

/** @type {(name: string, choices: string[]) => string | undefined} */
function checkChoice(name, choices) {
  const choice = given(name);
  const isValid = !choice || choices.includes(choice);
  return isValid ? undefined : t("notOneOf", { name, choices: choices.join(", ") });
}

/** @param {string[]} names of which at most one may be given */
function checkAlone(names) {
  const [name, other] = names.filter(given);
  return other ? t("together", { name, other }) : undefined;
}
