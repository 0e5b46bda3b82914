// A board for other sites' frames and for OBS. It has no controls, and goes by its address alone.
import { useAccent } from "../lib/brand.js";
import { offerOnly } from "../lib/credential.js";
import { hurry, useData } from "../lib/data.js";
import { keyIn } from "../lib/fragment.js";
import { readRules, useGame, useStream } from "../lib/game.js";
import { speak } from "../lib/language.js";
import { dimensionOf } from "../lib/periods.js";
import { pastRound } from "../lib/rounds.js";
import { html, render } from "../lib/ui.js";
import { asked, mistakeIn, mistakeInDimension } from "./address.js";
import { explain, Groups, Players, Remark } from "./tables.js";

function Embed() {
  const { data: game, error } = useGame(asked.gameId);
  useAccent(game);
  useStream(game, dimensionOf(game, asked.dimension));
  const round = pastRound(game, String(asked.round));
  const past = useData(readRules, round ? [asked.gameId, round] : null);
  const rules = round ? past.data : game;

  if (!game || !rules) return html`<${Remark} text=${explain(error ?? past.error)} />`;
  const mistake = mistakeIn(game) ?? mistakeInDimension(rules);
  if (mistake) return html`<${Remark} text=${mistake} />`;
  // Each round gets its own table, so that no row is ever drawn by another round's rules.
  return html`<${asked.groups ? Groups : Players}
    key=${rules.round}
    kind=${asked.groups}
    ...${{ game, rules, round }}
  />`;
}

function applyTheme() {
  const root = document.documentElement;
  const prefersLight = matchMedia("(prefers-color-scheme: light)");
  const follow = () => {
    const isLight = asked.theme === "auto" ? prefersLight.matches : asked.theme === "light";
    root.dataset.theme = isLight ? "light" : "dark";
  };
  prefersLight.addEventListener("change", follow);
  follow();
  root.classList.add(asked.isTransparent ? "transparent" : "opaque");
}

// Any site may frame this page, so it must not show what only the browser's owner may see. The key stays
// in the address, which OBS loads again and again.
offerOnly(() => keyIn(location.hash));
addEventListener("hashchange", () => location.reload());
applyTheme();
speak(asked.lang ?? navigator.language);
// An overlay has one viewer, who passes it on. A web site may have thousands, who must wait their turn.
if (asked.isTransparent && window.top === window) hurry();
render(
  html`<main class="embed" style=${{ "--rows": asked.top || 1 }}><${Embed} /></main>`,
  document.body,
);
