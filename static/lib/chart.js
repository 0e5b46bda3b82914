// A line chart in the page's colours. It brings its own styles, so import it only where it is shown.
import uPlot from "../vendor/uplot/uplot.js";
import { formatMoment, formatNumber } from "./format.js";
import { locale } from "./i18n.js";
import { html, useLayoutEffect, useRef, useState } from "./ui.js";

const href = new URL("../styles/chart.css", import.meta.url).href;
document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));

const COLOURS = ["--accent", "--accent-2", "--good", "--warn"];

/** Steps for an axis that has no fractions. */
const WHOLE_STEPS = Array.from(
  { length: 30 },
  (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3),
);

/** @typedef {{label: string, values: (number | null)[]}} Line a null leaves a gap */

/**
 * @typedef {object} ChartProps
 * @property {string} label what the chart shows, for those who cannot see it
 * @property {number[]} x ascending whole numbers, such as milliseconds or the index of a period
 * @property {Line[]} lines each has a value for every x
 * @property {(x: number) => string} [formatX] a moment unless given
 * @property {(y: number) => string} [formatY]
 * @property {boolean} [ranks] 1 is at the top, and every point is marked
 * @property {boolean} [whole] the values are counts
 */

/**
 * The caption reads out the point under the pointer, or else the last one. The CSS property
 * `--chart-height` sets the height.
 * @param {ChartProps} props
 */
export function LineChart(props) {
  const { label, x, lines, formatX = formatMoment, formatY = formatNumber } = props;
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const plot = useRef(/** @type {uPlot | null} */ (null));
  const [pointed, point] = useState(/** @type {number | null} */ (null));
  const latest = Object.assign(useRef({}).current, props, { formatX, formatY });

  useLayoutEffect(() => {
    const element = /** @type {HTMLElement} */ (box.current);
    const chart = new uPlot(options(latest, point), undefined, element);
    const size = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width > 0) chart.setSize(contentRect);
    });
    const theme = new MutationObserver(() => chart.redraw());
    size.observe(element);
    theme.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    plot.current = chart;
    return () => {
      size.disconnect();
      theme.disconnect();
      chart.destroy();
    };
  }, [lines.length]);

  useLayoutEffect(
    () => plot.current?.setData([x, ...lines.map((line) => line.values)]),
    [x, lines],
  );

  const index = Math.min(pointed ?? Infinity, x.length - 1);
  return html`
    <figure class="chart">
      <div class="chart-plot" role="img" aria-label=${label} ref=${box}></div>
      <figcaption>
        <span>${index >= 0 && formatX(x[index])}</span>
        ${lines.map(
          ({ label, values: { [index]: value } }, i) => html`
            <span>
              <i style=${{ background: `var(${COLOURS[i % COLOURS.length]})` }}></i>${label}
              ${" "}<b>${value == null ? formatNumber(null) : formatY(value)}</b>
            </span>
          `,
        )}
      </figcaption>
    </figure>
  `;
}

/** @param {string} property */
const themed = (property) => getComputedStyle(document.documentElement).getPropertyValue(property);

/**
 * @param {ChartProps & {formatX: (x: number) => string}} chart kept up to date by the component
 * @param {(index: number | null) => void} point
 * @returns {uPlot.Options}
 */
function options(chart, point) {
  const { ranks, whole, lines } = chart;
  const axis = {
    font: `12px ${themed("--font")}`,
    stroke: () => themed("--muted"),
    ticks: { show: false },
    grid: { stroke: () => themed("--line"), width: 1 },
  };
  return {
    width: 300,
    height: 150,
    padding: [12, 32, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    hooks: { setCursor: [({ cursor }) => point(cursor.idx ?? null)] },
    scales: {
      x: { time: false, range: (_, min, max) => (min < max ? [min, max] : [min - 1, max + 1]) },
      y: ranks
        ? { dir: -1, range: (_, best, worst) => [Math.max(best - 1, 1), worst + 1] }
        : { range: (_, __, max) => [0, max > 0 ? max * 1.15 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        grid: { show: false },
        splits: ({ width }) => spread(chart.x, Math.floor(width / 100)),
        values: (_, ticks) => ticks.map((tick) => chart.formatX(tick)),
      },
      {
        ...axis,
        size: 44,
        ...((ranks || whole) && { incrs: WHOLE_STEPS }),
        values: (_, ticks) => ticks.map(compact),
      },
    ],
    series: [
      {},
      ...lines.map((_, i) => {
        const colour = () => themed(COLOURS[i % COLOURS.length]);
        return {
          stroke: colour,
          width: 2,
          points: { show: Boolean(ranks), size: 7, fill: colour },
        };
      }),
    ],
  };
}

/** @param {number} value */
const compact = (value) =>
  value.toLocaleString(locale(), { notation: "compact", maximumSignificantDigits: 4 });

/**
 * At most `count` of the values, evenly spaced and ending with the last.
 * @param {number[]} values
 * @param {number} count
 */
function spread(values, count) {
  const step = Math.max(Math.ceil((values.length - 1) / Math.max(count - 1, 1)), 1);
  return values.filter((_, i) => (values.length - 1 - i) % step === 0);
}
