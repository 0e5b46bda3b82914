// The marks that have been typed into the grid and are not yet known to be saved.
import { newSubmissionId } from "../../lib/api.js";
import { parseScore, scoreAsTyped } from "../../lib/format.js";
import { translator } from "../../lib/i18n.js";
import { explainConflict, isConflict } from "../conflicts.js";
import { scoreWanted } from "../figures.js";
import { keepMarks, takeKeptMarks } from "./kept.js";

/** @import { ApiError } from "../../lib/api.js" */
/** @import { Person } from "../../lib/types.js" */
/** @import { Desk, FullGame, Player } from "../types.js" */

const t = translator({
  changed: {
    en: "Somebody else has just entered {score}. Press Enter in the cell to replace it with yours.",
    zh: "别人刚刚录入了 {score}。在单元格中按回车，可改为你填的成绩。",
  },
  emptied: {
    en: "Somebody else has just removed this mark. Press Enter in the cell to save yours.",
    zh: "别人刚刚删除了这个成绩。在单元格中按回车，可保存你填的成绩。",
  },
});

const RETRY_INTERVAL = 3000;

/**
 * @typedef {object} Draft
 * @property {Person} player
 * @property {string} part
 * @property {string} text
 * @property {"typing" | "saving" | "waiting" | "refused" | "kept"} state `waiting` is for the network, and
 *   `kept` was typed in a console that has since closed
 * @property {string[]} expected the marks that it may replace: the one on screen, and its own earlier tries
 * @property {Desk} desk as it was when the typing began, so that a mark cannot land in a later round
 * @property {Map<string, string>} submissionIds by score, so that a retry cannot enter it twice
 * @property {() => string} [problem]
 */

/** @param {FullGame} game */
const roundOf = ({ versions }) => `${versions.game} ${versions.round}`;

/** @type {(player: Person, part: string) => string} */
const keyOf = (player, part) => JSON.stringify([player.user_id, part]);

/**
 * A mark in one spelling, so that two can be compared. No mark is the empty text.
 * @param {number | string | undefined} score
 */
const plain = (score = "") => (score === "" ? "" : String(Number(score)));

export class Drafts {
  /** @type {Map<string, Draft>} */
  #drafts = new Map();
  /** @type {Map<string, string>} the mark that this page last saved in each cell */
  #saved = new Map();
  /** @type {Map<string, {player: Player, readAt: number}>} each player as a save last read them */
  #read = new Map();
  /** @type {Map<string, Promise<void>>} one player's saves go one at a time, in order */
  #queues = new Map();
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  get all() {
    return [...this.#drafts.values()];
  }

  /** @type {(player: Person, part: string) => Draft | undefined} */
  of = (player, part) => this.#drafts.get(keyOf(player, part));

  /**
   * Whether a cell shows a mark that was typed here. Another console or a new round may have changed it.
   * @type {(player: Player, part: string) => boolean}
   */
  wasSaved(player, part) {
    const mark = plain(player.parts?.[part]?.score);
    return mark !== "" && mark === this.#saved.get(keyOf(player, part));
  }

  /** @param {Player} player */
  wasTypedIn(player) {
    return this.#queues.has(player.user_id) || this.#draftsOf(player).length > 0;
  }

  /** @param {Player} player who has been removed */
  forget(player) {
    this.#queues.delete(player.user_id);
    for (const draft of this.#draftsOf(player)) this.discard(draft);
  }

  /** @param {Player} player */
  #draftsOf({ user_id }) {
    return this.all.filter((draft) => draft.player.user_id === user_id);
  }

  /**
   * A list that was asked for before a save may arrive after it, and must not undo it on screen.
   * @param {Player} listed
   * @param {number} listedAt by `performance.now`
   */
  newest(listed, listedAt) {
    const read = this.#read.get(listed.user_id);
    return read && read.readAt > listedAt ? read.player : listed;
  }

  /** @type {(desk: Desk, player: Player, part: string, text: string) => void} */
  type(desk, player, part, text) {
    const draft = this.of(player, part) ?? {
      player,
      part,
      text,
      desk,
      state: "typing",
      expected: [plain(player.parts?.[part]?.score)],
      submissionIds: new Map(),
    };
    this.#drafts.set(keyOf(player, part), draft);
    this.#update(draft, { text, state: "typing" });
  }

  /** Hands the drafts to the browser to keep, and stops trying to save them. */
  putAside() {
    const marks = this.all.map(({ player, part, text, expected, desk }) => {
      const { user_id, name, department, team } = player;
      const round = roundOf(desk.game);
      return { player: { user_id, name, department, team }, part, text, expected, round };
    });
    keepMarks(marks);
    this.#drafts.clear();
  }

  /**
   * Takes back what was put aside in this round. It is not saved unasked, since somebody else may have
   * signed in, and it would go under their name.
   * @param {Desk} desk
   */
  takeBack(desk) {
    for (const { round, ...mark } of takeKeptMarks()) {
      if (round !== roundOf(desk.game)) continue;
      /** @type {Draft} */
      const draft = { ...mark, desk, state: "kept", submissionIds: new Map() };
      this.#drafts.set(keyOf(mark.player, mark.part), draft);
    }
    this.#redraw();
  }

  /** @param {Draft} draft */
  discard(draft) {
    if (this.of(draft.player, draft.part) !== draft) return;
    this.#drafts.delete(keyOf(draft.player, draft.part));
    this.#redraw();
  }

  /**
   * @param {Desk} desk as it is now
   * @param {Draft} draft
   */
  save(desk, draft) {
    const { text, player } = draft;
    const score = text.trim() ? parseScore(desk.game, text) : "";
    if (score === null) {
      return this.#update(draft, { state: "refused", problem: () => scoreWanted(desk.game) });
    }
    this.#update(draft, { state: "saving" });
    const isCurrent = () => this.of(player, draft.part) === draft && draft.text === text;

    const run = async () => {
      if (!isCurrent()) return;
      try {
        const problem = await this.#store(draft, score);
        if (problem) return this.#update(draft, { state: "refused", problem });
        this.#saved.set(keyOf(player, draft.part), plain(score));
        if (isCurrent()) this.discard(draft);
      } catch (error) {
        if (isCurrent()) this.#fail(desk, draft, /** @type {ApiError} */ (error));
      }
    };
    const queue = this.#queues.get(player.user_id) ?? Promise.resolve();
    this.#queues.set(player.user_id, queue.then(run));
  }

  /** @type {(desk: Desk, draft: Draft, error: ApiError) => void} */
  #fail(desk, draft, error) {
    const seen = draft.desk.game;
    const problem = () => (isConflict(error) ? explainConflict(error, seen, false) : error.message);
    this.#update(draft, { state: error.isRefusal ? "refused" : "waiting", problem });
    // Now that the organiser has been told, a second try depends on the present state.
    if (isConflict(error)) draft.desk = desk;
    setTimeout(() => draft.state === "waiting" && this.save(desk, draft), RETRY_INTERVAL);
  }

  /**
   * Makes the server's mark the typed one. It starts from what the server has, so it can be repeated.
   * @param {Draft} draft
   * @param {string} score empty for no mark
   * @returns {Promise<(() => string) | undefined>} why it was left alone
   */
  async #store(draft, score) {
    const { client, game } = draft.desk;
    let standing = await this.#standing(draft);
    const found = plain(standing?.score);
    if (found === plain(score)) return;
    if (!draft.expected.includes(found)) {
      draft.expected = [found];
      return () => (found ? t("changed", { score: scoreAsTyped(game, found) }) : t("emptied"));
    }

    draft.expected.push(plain(score));
    if (score === "") {
      // Voiding a mark brings back any that it replaced.
      while (standing) {
        draft.expected.push(plain(standing.score));
        await client.setVoided(standing, true);
        standing = await this.#standing(draft);
        draft.expected.push(plain(standing?.score));
      }
      return;
    }
    if (standing) {
      await client.amend(standing, { score });
    } else {
      const submission_id = draft.submissionIds.get(score) ?? newSubmissionId();
      draft.submissionIds.set(score, submission_id);
      await client.enter({ user_id: draft.player.user_id, part: draft.part, score, submission_id });
      draft.submissionIds.delete(score);
    }
    await this.#standing(draft);
  }

  /** @param {Draft} draft */
  async #standing({ desk, player: { user_id }, part }) {
    const player = await desk.client.player(user_id);
    this.#read.set(user_id, { player, readAt: performance.now() });
    this.#redraw();
    return player.parts?.[part];
  }

  /** @type {(draft: Draft, changes: Pick<Draft, "state"> & Partial<Draft>) => void} */
  #update(draft, changes) {
    Object.assign(draft, { problem: undefined }, changes);
    this.#redraw();
  }
}
