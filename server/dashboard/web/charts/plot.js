// A Chart.js canvas that follows the theme, and the kinds of series drawn on it.
import { el } from "../lib/dom.js";
import { shorten, show } from "../lib/format.js";
import { colour, onThemeChange } from "../lib/theme.js";
import { kindOf, thin } from "../lib/trials.js";

const { Chart } = globalThis;
const MOST_DOTS = 3000;

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Object.assign(Chart.defaults, { animation: false, maintainAspectRatio: false, locale: "en" });
Chart.defaults.scale.grid.drawBorder = false;
Chart.defaults.scale.ticks.maxRotation = 0;
Chart.defaults.scale.ticks.autoSkipPadding = 12;
Chart.defaults.scales.linear.ticks.callback = (value) => show(value, 10);
Chart.defaults.scales.linear.ticks.maxTicksLimit = 8;
Chart.defaults.scales.linear.ticks.includeBounds = false;

// A chart's `backdrop` option paints below its series.
Chart.register({
  id: "backdrop",
  beforeDatasetsDraw: (chart) => chart.config.options.backdrop?.(chart),
});

function optionsOf({ x, y, legend = true, ...more }) {
  const grid = { color: colour("grid") };
  const inTheme = (scale) => ({
    ...scale,
    grid: { ...grid, ...scale.grid },
    ticks: { color: colour("muted"), ...scale.ticks },
    title: { color: colour("muted"), ...scale.title },
  });
  return {
    // `edge` is for marks that have no value: 0 is the bottom and 1 the top.
    scales: {
      x: inTheme(x),
      y: inTheme(y),
      edge: { axis: "y", type: "linear", display: false, min: 0, max: 1 },
    },
    layout: { autoPadding: false, padding: { top: 4, right: 8 } },
    plugins: {
      legend: {
        display: legend,
        align: "end",
        labels: {
          color: colour("muted"),
          usePointStyle: true,
          boxWidth: 8,
          boxHeight: 8,
          filter: (item, { datasets }) => item.text && datasets[item.datasetIndex].data.length,
          sort: (a, b) => a.datasetIndex - b.datasetIndex,
        },
      },
      tooltip: {
        displayColors: false,
        filter: ({ raw }, index) => raw.tip && index < 3,
        callbacks: { title: () => "", label: ({ raw }) => raw.tip() },
      },
    },
    ...more,
  };
}

/** `draw` takes a function that returns {series, x, y, ...options}, to call for each theme. */
export function plot(signal, label, size = "normal") {
  const canvas = el("canvas", { role: "img", "aria-label": label });
  let chart = null;
  let describe = null;
  function draw(description) {
    describe = description;
    if (signal.aborted || !describe) return;
    const { series, ...options } = describe();
    const data = { datasets: series.flat().filter(Boolean) };
    if (chart) Object.assign(chart, { data, options: optionsOf(options) }).update();
    else chart = new Chart(canvas, { type: "scatter", data, options: optionsOf(options) });
  }
  onThemeChange(signal, () => draw(describe));
  signal.addEventListener("abort", () => chart?.destroy());
  return { node: el(`div.plot.${size}`, {}, canvas), draw };
}

export function line(label, data, stroke, more = {}) {
  return {
    label,
    data,
    showLine: true,
    borderColor: stroke,
    backgroundColor: stroke,
    borderWidth: 2,
    pointRadius: 0,
    pointHitRadius: 0,
    pointHoverRadius: 0,
    pointStyle: "line",
    order: 2,
    ...more,
  };
}

export function dashed(label, data, stroke, more = {}) {
  return line(label, data, stroke, { borderWidth: 1.5, borderDash: [5, 4], ...more });
}

/** A horizontal line from one x to another. */
export function level(y, [from, to]) {
  return y == null
    ? []
    : [
        { x: from, y },
        { x: to, y },
      ];
}

export function dots(label, data, paint, more = {}) {
  const pointRadius = data.length > 300 ? 1.75 : 3.5;
  return {
    label,
    data,
    borderColor: paint,
    backgroundColor: paint,
    pointRadius,
    order: 1,
    clip: 8,
    ...more,
  };
}

/** The lines of a trial's tooltip. */
function tipOf(trial) {
  const lines = Object.entries({ ...trial.results, ...trial.params })
    .slice(0, 12)
    .map(([name, value]) => `${shorten(name, 28)}: ${shorten(show(value), 28)}`);
  return [`Trial ${trial.id}, ${kindOf(trial)}`, ...lines];
}

/** Points for trials; `place` gives each one's [x, y], and those with a null are left out. */
export function placed(trials, place) {
  return thin(trials, MOST_DOTS).flatMap((trial) => {
    const [x, y] = place(trial);
    return x == null || y == null ? [] : [{ x, y, tip: () => tipOf(trial) }];
  });
}

/** Feasible and infeasible trials, told apart by shape as well as by colour. */
export function trialDots(trials, place, goodLabel) {
  const ofKind = (kind) =>
    placed(
      trials.filter((trial) => kindOf(trial) === kind),
      place,
    );
  return [
    dots(goodLabel, ofKind("completed"), colour("accent", 0.75)),
    dots("Infeasible", ofKind("infeasible"), colour("warning"), { backgroundColor: "transparent" }),
  ];
}
