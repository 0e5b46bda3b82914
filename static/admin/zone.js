// A new contest has the server's time zone, which nobody chose. Set-up proposes this device's.
import { ApiError } from "../lib/api.js";
import { translator } from "../lib/i18n.js";
import { recall, remember } from "../lib/storage.js";
import { html, useState } from "../lib/ui.js";
import { wasNeverChanged } from "./changes.js";
import { isQuiz } from "./game.js";
import { useLoad } from "./loading.js";
import { configure } from "./settings.js";

/** @import { Save } from "./settings.js" */
/** @import { Desk } from "./types.js" */

const t = translator({
  proposed: {
    en: "This is your device’s time zone. Until you save, the contest uses {zone}.",
    zh: "这是本设备的时区。保存之前，比赛仍使用 {zone}。",
  },
  keep: { en: "Keep {zone}", zh: "保留 {zone}" },
  onSave: { en: "Saving sets the time zone to {zone}", zh: "保存后时区将设为 {zone}" },
  notStored: {
    en: "Settings saved, but the time zone was not changed to {zone}.",
    zh: "设置已保存，但时区没有改为 {zone}。",
  },
});

export const DEVICE_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

/**
 * Keeping the server's zone changes nothing, so the log cannot show that choice. This browser
 * remembers it instead, by the time at which the contest was created.
 */
const SETTLED = "zone-settled";

/**
 * Only the quiz gets a proposal, since any other game was given its zone when it was registered.
 * @param {Desk} desk
 */
export function useZoneProposal(desk) {
  const { game } = desk;
  const [settled, setSettled] = useState(() => recall(SETTLED));
  const isNew = isQuiz(game) && game.round === 1 && !game.has_scores;
  const mayPropose = isNew && game.timezone !== DEVICE_ZONE && settled !== game.created_at;
  const load = async () => ((await wasNeverChanged(desk, "timezone")) ? game.timezone : null);
  const { data: unchosen } = useLoad(desk, load, mayPropose ? [] : null);
  const proposed = mayPropose && unchosen === game.timezone ? DEVICE_ZONE : undefined;

  function settle() {
    remember(SETTLED, game.created_at);
    setSettled(game.created_at);
  }

  /** @returns {Promise<boolean>} whether the proposed zone was stored */
  async function store() {
    // A zone that was changed and changed back is no conflict to the server, but it has been chosen.
    if (!(await wasNeverChanged(desk, "timezone"))) return false;
    try {
      await desk.client.configure({ timezone: proposed });
      return true;
    } catch (error) {
      // Someone else has chosen a zone, a first score has locked it, or the server does not know this one.
      if (error instanceof ApiError && error.field === "timezone") return false;
      throw error;
    }
  }

  /**
   * The proposal goes in a request of its own, so that a refusal cannot lose the edits.
   * @type {Save}
   */
  async function send(edits, seen) {
    const saved = await configure(desk)(edits, seen);
    if (!proposed) return saved;
    const isStored = "timezone" in edits || (await store());
    settle();
    return isStored ? saved : { text: t("notStored", { zone: proposed }), failed: true };
  }

  return {
    proposed,
    send,
    /** For the save bar, which is in sight when the zone's field is not. */
    reminder: proposed && t("onSave", { zone: proposed }),
    notice: html`
      <div class="notice warn cluster spread">
        <p>${t("proposed", { zone: game.timezone })}</p>
        <button type="button" class="button small" onClick=${settle}>
          ${t("keep", { zone: game.timezone })}
        </button>
      </div>
    `,
  };
}
