// Lays a variable along an axis, whether it has a range or a list of levels.
import { shorten, show } from "../lib/format.js";

const MOST_INTEGER_LEVELS = 12;
const MOST_LEVELS_DRAWN = 200;

export function titled(text, options = {}) {
  return { type: "linear", title: { display: true, text: shorten(text, 36) }, ...options };
}

function levelAxis(name, levels) {
  const position = (value) => (levels.includes(value) ? levels.indexOf(value) : null);
  return {
    levels,
    position,
    share: (value) => (levels.includes(value) ? (position(value) + 0.5) / levels.length : null),
    valueAt: (share) => levels[Math.min(levels.length - 1, Math.floor(share * levels.length))],
    cells: () => levels,
    span: () => levels,
    scale: titled(name, {
      min: -0.5,
      max: levels.length - 0.5,
      afterBuildTicks: (scale) => (scale.ticks = levels.map((_, value) => ({ value }))),
      ticks: { callback: (index) => shorten(show(levels[index]), 14) },
    }),
  };
}

function rangeAxis({ name, type, min, max, scale }) {
  const [warp, unwarp] = scale === "log" ? [Math.log, Math.exp] : [(x) => x, (x) => x];
  const width = warp(max) - warp(min);
  function valueAt(share) {
    const value = Math.min(max, Math.max(min, unwarp(warp(min) + share * width)));
    return type === "int" ? Math.round(value) : value;
  }
  return {
    position: (value) => value,
    share: (value) => (value == null ? null : width ? (warp(value) - warp(min)) / width : 0.5),
    valueAt,
    cells: (count) => Array.from({ length: count }, (_, i) => valueAt((i + 0.5) / count)),
    span: (count) => [
      ...new Set(Array.from({ length: count }, (_, i) => valueAt(i / (count - 1)))),
    ],
    scale: titled(name, { min, max, ...(scale === "log" && logarithmic()) }),
  };
}

/** Labels the decades, and the bounds too if those are few. */
export function logarithmic() {
  function afterBuildTicks(scale) {
    const decades = Math.log10(scale.max / scale.min);
    const digits = decades > 3 ? [1] : [1, 2, 5];
    const isRound = ({ value }) => digits.includes(Number(value.toExponential(3).split("e")[0]));
    if (decades > 1) scale.ticks = scale.ticks.filter(isRound);
  }
  return { type: "logarithmic", afterBuildTicks, ticks: { callback: (value) => show(value) } };
}

/**
 * `position` is a value's place on `scale`, and `share` its place from 0 to 1; null if it has none.
 * `span(n)` are values from end to end, and `cells(n)` the middles of equal cells.
 */
export function axisOf(variable) {
  const { name, type, min, max, values } = variable;
  if (values) return levelAxis(name, values.slice(0, MOST_LEVELS_DRAWN));
  if (type !== "int" || max - min >= MOST_INTEGER_LEVELS) return rangeAxis(variable);
  return levelAxis(
    name,
    Array.from({ length: max - min + 1 }, (_, i) => min + i),
  );
}
