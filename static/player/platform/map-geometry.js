// From GeoJSON to SVG paths, and where labels fit on them.

/** @typedef {[number, number]} Point */

/**
 * @typedef {object} Feature
 * @property {{id?: string, name?: string, cp?: Point} | null} properties `cp` is where to label it
 * @property {{type: string, coordinates: any} | null} geometry
 */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

export const WIDTH = 1000;

/**
 * Fits the features to `WIDTH`, true to shape at their middle latitude.
 * @param {Feature[]} features
 */
export function project(features) {
  const areas = features.filter((feature) => ringsOf(feature).length > 0);
  const { left, right, top: south, bottom: north } = boxOf(areas.flatMap(ringsOf).flat());
  const across = WIDTH / (right - left);
  const down = across / Math.cos(((south + north) * Math.PI) / 360);
  /** @type {(point: Point) => Point} */
  const place = ([x, y]) => [(x - left) * across, (north - y) * down];
  /** @param {Point[]} ring */
  const outline = (ring) =>
    `M${ring.map((point) => place(point).map((n) => n.toFixed(1))).join("L")}Z`;

  const shapes = areas.map((feature) => ({
    id: feature.properties?.id,
    path: ringsOf(feature).map(outline).join(""),
    centre: place(feature.properties?.cp ?? middleOf(ringsOf(feature))),
  }));
  return { shapes, height: (north - south) * down };
}

/**
 * @param {Feature} feature
 * @returns {Point[][]}
 */
function ringsOf({ geometry }) {
  if (geometry?.type === "MultiPolygon") return geometry.coordinates.flat();
  return geometry?.type === "Polygon" ? geometry.coordinates : [];
}

/** @param {Point[]} points */
function boxOf(points) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.top = Math.min(box.top, y);
    box.bottom = Math.max(box.bottom, y);
  }
  return box;
}

/**
 * The middle of the most detailed ring, which is the mainland rather than an island.
 * @param {Point[][]} rings
 * @returns {Point}
 */
function middleOf(rings) {
  const { left, top, right, bottom } = boxOf(rings.reduce((a, b) => (b.length > a.length ? b : a)));
  return [(left + right) / 2, (top + bottom) / 2];
}

/**
 * Puts each label above, below or beside its point, clear of the earlier ones. A label that fits
 * nowhere is left out.
 * @template {{centre: Point, text: string}} Label
 * @param {Label[]} labels the most important first
 * @param {number} size of the font
 */
export function placeLabels(labels, size) {
  /** @type {Box[]} */
  const taken = [];
  return labels.flatMap((label) => {
    const [x, y] = label.centre;
    // A Chinese character is a full em wide, and a Latin one somewhat over half.
    const ems = [...label.text].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 1 : 0.6), 0);
    const [reach, rise] = [(ems * size) / 2, size * 0.55];
    const [aside, above] = [reach + size * 0.45, size * 0.85];
    const spot = [
      [x, y - above],
      [x, y + above],
      [x + aside, y],
      [x - aside, y],
    ]
      .map(([x, y]) => ({
        x,
        y,
        left: x - reach,
        right: x + reach,
        top: y - rise,
        bottom: y + rise,
      }))
      .find(
        (box) => box.left >= 0 && box.right <= WIDTH && !taken.some((other) => overlap(box, other)),
      );
    if (!spot) return [];
    taken.push(spot);
    return [{ ...label, x: spot.x, y: spot.y }];
  });
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
