// The model's belief along one variable, and what trying each point would be worth.
import { show } from "../lib/format.js";
import { colour } from "../lib/theme.js";
import { titled } from "./axis.js";
import { dots, line } from "./plot.js";

export const SLICE_POINTS = 121;
export const SAMPLES = 4;

/** A fixed width lines a slice up with the curve below it. */
function alignedAxis(title, options) {
  return titled(title, { ...options, afterFit: (scale) => (scale.width = 76) });
}

function curve({ axis, values, predictions }, read) {
  return values.map((value, i) => ({ x: axis.position(value), y: read(predictions[i]) }));
}

function levelBeliefs(slice, belief) {
  const bars = curve(slice, belief).flatMap(({ x, y }) => [
    { x, y: y.lower },
    { x, y: y.upper },
    { x, y: null },
  ]);
  const means = curve(slice, belief).map(({ x, y }) => ({
    x,
    y: y.mean,
    tip: () => `${show(y.mean)} (${show(y.lower)} to ${show(y.upper)})`,
  }));
  return [
    dots("Mean", means, colour("accent"), {
      pointStyle: "line",
      pointRadius: 14,
      pointHoverRadius: 14,
      borderWidth: 3,
    }),
    line("95% band", bars, colour("accent", 0.2), {
      borderWidth: 28,
      pointStyle: "rect",
      pointBorderWidth: 0,
    }),
  ];
}

/** A slice is {axis, values, predictions}. */
export function beliefSeries(slice, output) {
  const belief = (prediction) => prediction.results[output];
  if (slice.axis.levels) return levelBeliefs(slice, belief);
  const part = (key) => curve(slice, (prediction) => belief(prediction)[key]);
  const shade = colour("accent", 0.16);
  const samples = (belief(slice.predictions[0]).samples ?? []).map((_, i) =>
    line(
      i ? "" : "Samples",
      curve(slice, (prediction) => belief(prediction).samples[i]),
      colour("accent", 0.35),
      { borderWidth: 1 },
    ),
  );
  return [
    line("Mean", part("mean"), colour("accent")),
    line("95% band", part("upper"), shade, { borderWidth: 0, fill: "+1", pointStyle: "rect" }),
    line("", part("lower"), shade, { borderWidth: 0 }),
    ...samples,
  ];
}

export function sliceChart(slice, output, extraSeries, yOptions = {}) {
  return {
    series: [beliefSeries(slice, output), ...extraSeries],
    x: { ...slice.axis.scale, title: { display: false } },
    y: alignedAxis(output, yOptions),
  };
}

export function acquisitionChart(slice) {
  const worth = curve(slice, ({ acquisition }) => acquisition);
  const area = { fill: "start", backgroundColor: colour("good", 0.15), borderWidth: 1.5 };
  return {
    series: [
      slice.axis.levels ? dots("", worth, colour("good")) : line("", worth, colour("good"), area),
    ],
    x: slice.axis.scale,
    y: alignedAxis("Acquisition", {
      ticks: { maxTicksLimit: 3, callback: (value) => show(value, 2) },
    }),
    legend: false,
  };
}
