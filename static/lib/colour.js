// Contrast between colours, as WCAG 2 measures it.

/** @typedef {number[]} Colour red, green and blue, each from 0 to 255 */

const LIGHTNESS_STEP = 0.01;

/**
 * @param {string} hex such as "#e4572e"
 * @returns {Colour}
 */
export const parseColour = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** @param {Colour} colour */
function luminance(colour) {
  const [red, green, blue] = colour.map((byte) => {
    const share = byte / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * From 1 for equals to 21 for black and white.
 * @type {(one: Colour, other: Colour) => number}
 */
export function contrast(one, other) {
  const levels = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(...levels) / Math.min(...levels);
}

/**
 * The nearest colour of the same hue and saturation that has a contrast with a background.
 * @param {Colour} colour
 * @param {Colour} background
 * @param {number} least
 */
export function readableOn(colour, background, least) {
  const step = lightnessOf(background) < 0.5 ? LIGHTNESS_STEP : -LIGHTNESS_STEP;
  let lightness = lightnessOf(colour);
  let shade = colour;
  while (contrast(shade, background) < least && lightness >= 0 && lightness <= 1) {
    lightness += step;
    shade = withLightness(colour, lightness);
  }
  return shade;
}

/**
 * As in HSL, from 0 to 1.
 * @param {Colour} colour
 */
const lightnessOf = (colour) => (Math.max(...colour) + Math.min(...colour)) / 2 / 255;

/**
 * How far apart the channels can be at a lightness.
 * @param {number} lightness
 */
const spreadAt = (lightness) => 1 - Math.abs(2 * lightness - 1);

/** @type {(colour: Colour, lightness: number) => Colour} */
function withLightness(colour, lightness) {
  const before = lightnessOf(colour);
  const scale = spreadAt(before) > 0 ? spreadAt(lightness) / spreadAt(before) : 0;
  return colour.map((byte) => Math.round(255 * lightness + (byte - 255 * before) * scale));
}
