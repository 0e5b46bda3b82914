// A game's accent colour and logo. styles/theme.css says where each shows.
import { withQuery } from "./api.js";
import { contrast, parseColour, readableOn } from "./colour.js";
import { useImage } from "./image.js";
import { classes, html, useLayoutEffect, useState } from "./ui.js";

/** @import { Colour } from "./colour.js" */
/** @import { Game } from "./types.js" */

/** Each theme's `--raised`, which is its surface with the least contrast to text. */
const DARK_SURFACE = parseColour("#1b2242");
const LIGHT_SURFACE = parseColour("#e9edf9");

/** Text needs 4.5. The rest is for badges and rows, which tint the surface with the accent. */
const TEXT_CONTRAST = 5.5;
/** With less, a part of a logo is lost against the page. */
const SHAPE_CONTRAST = 2;
/** A logo gets a panel behind it if more than this share of its outline would be lost. */
const MOST_LOST = 0.25;
const SAMPLE_SIZE = 96;

/**
 * The custom properties from which the themes take an accent. Without one they are empty.
 * @param {string} [accent]
 * @returns {Record<string, string>}
 */
export function accentStyle(accent) {
  /** @param {Colour} surface */
  const textOn = (surface) =>
    accent ? `rgb(${readableOn(parseColour(accent), surface, TEXT_CONTRAST).join(" ")})` : "";
  return {
    "--brand": accent ?? "",
    "--brand-on-dark": textOn(DARK_SURFACE),
    "--brand-on-light": textOn(LIGHT_SURFACE),
  };
}

/**
 * Colours the whole page with a game's accent for as long as the component is drawn.
 * @param {Game | undefined} game
 */
export function useAccent(game) {
  useLayoutEffect(() => {
    paint(game?.accent);
    return () => paint();
  }, [game?.accent]);
}

/**
 * The pages' policy forbids a style element or attribute, but lets a script set properties.
 * @param {string} [accent]
 */
function paint(accent) {
  for (const [name, value] of Object.entries(accentStyle(accent))) {
    document.documentElement.style.setProperty(name, value);
  }
}

/**
 * A game's logo, if it has one. It has no text of its own, as the game's name stands beside it.
 * @param {{game?: Game}} props
 */
export function Logo({ game }) {
  if (!game?.logo) return null;
  const path = withQuery(`/api/games/${game.game_id}/logo`, { version: game.logo });
  return html`<${LogoImage} key=${path} path=${path} />`;
}

/** @param {{path: string}} props */
function LogoImage({ path }) {
  const url = useImage(path);
  const [marks, setMarks] = useState("");
  /** @param {{currentTarget: HTMLImageElement}} event */
  const measure = ({ currentTarget }) => setMarks(marksFor(outlineOf(currentTarget)));
  return url && html`<img class=${classes("logo", marks)} src=${url} alt="" onLoad=${measure} />`;
}

/**
 * The classes that put a panel behind a logo in the theme that would swallow it.
 * @param {Colour[]} outline
 */
function marksFor(outline) {
  /** @param {Colour} surface */
  function isLostOn(surface) {
    const lost = outline.filter((colour) => contrast(colour, surface) < SHAPE_CONTRAST);
    return lost.length > outline.length * MOST_LOST;
  }
  return classes(isLostOn(DARK_SURFACE) && "dark-ink", isLostOn(LIGHT_SURFACE) && "light-ink");
}

/**
 * The colours of the pixels that border on transparent ones. An opaque image has none.
 * @param {HTMLImageElement} image
 * @returns {Colour[]}
 */
function outlineOf(image) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = SAMPLE_SIZE;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(image, 0, 0, SAMPLE_SIZE, SAMPLE_SIZE);
  const { data } = context.getImageData(0, 0, SAMPLE_SIZE, SAMPLE_SIZE);
  /** @param {number} pixel */
  const isClear = (pixel) => data[pixel * 4 + 3] < 128;
  const outline = [];
  for (let pixel = 0; pixel < SAMPLE_SIZE ** 2; pixel++) {
    const neighbours = [pixel - 1, pixel + 1, pixel - SAMPLE_SIZE, pixel + SAMPLE_SIZE];
    if (isClear(pixel) || !neighbours.some(isClear)) continue;
    outline.push(Array.from(data.subarray(pixel * 4, pixel * 4 + 3)));
  }
  return outline;
}
