// Kernels side by side, and the Gram matrix. What is costly waits to be asked for.
import { titled } from "../charts/axis.js";
import { heatmap } from "../charts/heatmap.js";
import { plot } from "../charts/plot.js";
import { beliefSeries } from "../charts/posterior.js";
import { action, outcome, redrawing } from "../lib/actions.js";
import { button, card, checkbox, controls, el, facts, fill, wide } from "../lib/dom.js";
import { count, percent, show } from "../lib/format.js";
import { KERNELS, outputNames } from "../lib/spec.js";
import { extent } from "../lib/trials.js";
import { sliceThrough } from "./model_slice.js";

const MOST_GRAM_ROWS = 500;
/** Matrices with fewer entries than this, over all outputs, are drawn without being asked for. */
const FEW_ENTRIES = 30_000;

function scoresOf({ log_likelihood: likelihood, leave_one_out: { rmse, coverage } }) {
  return facts([
    ["Log likelihood", show(likelihood, 4)],
    ["Leave-one-out error", show(rmse, 3)],
    ["Within bands", percent(coverage)],
  ]);
}

export function kernelsCard(signal, lens) {
  const panels = KERNELS.map(([, label]) => ({
    label,
    chart: plot(signal, label, "small"),
    scores: el("div"),
  }));
  const body = el(
    "div.multiples",
    { hidden: true },
    panels.map(({ label, chart, scores }) =>
      el("div", {}, el("h3", {}, label), chart.node, scores),
    ),
  );
  const place = outcome();

  async function compare() {
    const { output, study } = lens;
    const slice = sliceThrough(lens, lens.sliced);
    const request = { models: KERNELS.map(([kernel]) => ({ kernel })), points: slice.points };
    const { models } = await study.call("POST", "/model/compare", { body: request, signal });
    const beliefs = models.flatMap(({ predictions }) =>
      predictions.map(({ results }) => results[output]),
    );
    const [suggestedMin, suggestedMax] = extent(
      beliefs.flatMap(({ lower, upper }) => [lower, upper]),
    );
    body.hidden = false;
    models.forEach(({ outputs, predictions }, i) => {
      fill(panels[i].scores, scoresOf(outputs[output]));
      panels[i].chart.draw(() => ({
        series: beliefSeries({ ...slice, predictions }, output),
        x: slice.axis.scale,
        y: { type: "linear", suggestedMin, suggestedMax },
        legend: false,
      }));
    });
  }

  lens.addEventListener("output", () => (body.hidden = true));
  return wide(
    card(
      "Kernels side by side",
      "The slice under each kernel, from the smoothest to the roughest. The study is not changed",
      controls(button("Compare kernels", action(place, compare))),
      body,
      place,
    ),
  );
}

export function gramCard(signal, lens) {
  const map = heatmap(signal, "Gram matrix");
  const place = outcome();
  const draw = redrawing(place, async () => {
    const { output, study } = lens;
    if (study.status.counts.completed > MOST_GRAM_ROWS) {
      throw new Error(`The matrix is drawn for up to ${count(MOST_GRAM_ROWS, "result")}.`);
    }
    const { outputs } = await study.call("GET", "/model", { query: { gram: true }, signal });
    const { trials, with_noise: noisy, without_noise: plain } = outputs[output].gram;
    const size = trials.length;
    const scale = (more) =>
      titled("Trial", {
        min: -0.5,
        max: size - 0.5,
        grid: { display: false },
        ticks: { precision: 0, callback: (i) => trials[i] },
        ...more,
      });
    map.node.hidden = false;
    map.draw(
      {
        rows: (noise.control.checked ? noisy : plain).reverse(),
        nameCell: (column, row) => `trials ${trials[size - 1 - row]} and ${trials[column]}`,
      },
      () => ({ series: [], x: scale(), y: scale({ reverse: true }) }),
    );
  });
  const noise = checkbox("With noise on the diagonal", { onchange: draw });
  map.node.hidden = true;
  lens.addEventListener("output", () => (map.node.hidden = true));
  const ask = button("Draw the matrix", draw);
  lens.addEventListener("model", () => {
    const { spec, status } = lens.study;
    ask.hidden = status.counts.completed ** 2 * outputNames(spec).length < FEW_ENTRIES;
    if (ask.hidden) draw();
  });
  return card(
    "Gram matrix",
    "How alike the kernel takes each pair of trials to be",
    controls(ask, noise),
    map.node,
    place,
  );
}
