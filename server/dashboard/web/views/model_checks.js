// What was fitted, which variables matter, and how well the model predicts what it has not seen.
import { titled } from "../charts/axis.js";
import { dashed, dots, line, plot } from "../charts/plot.js";
import { outcome, redrawing } from "../lib/actions.js";
import { card, clipped, el, facts, fill } from "../lib/dom.js";
import { count, percent, show } from "../lib/format.js";
import { kernelLabel, valueIn } from "../lib/spec.js";
import { colour } from "../lib/theme.js";
import { extent, thin } from "../lib/trials.js";

const MOST_BARS = 20;
const MOST_CHECKED = 500;

function importanceBars({ importance }) {
  const ranked = Object.entries(importance)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_BARS);
  return ranked.map(([name, share]) =>
    el(
      "div.bar",
      {},
      clipped(name),
      el("progress", { value: share ?? 0, "aria-label": name }),
      el("span", {}, percent(share)),
    ),
  );
}

function fitFacts(report) {
  const deviation = (variance) => show(variance == null ? null : Math.sqrt(variance), 3);
  return facts([
    ["Results", count(report.results) + (report.approximation ? ", in local models" : "")],
    ["Kernel", kernelLabel(report.kernel)],
    ["Trend", report.mean],
    ["Transform", report.transform.replaceAll("_", " ")],
    ["Signal deviation", deviation(report.signal_variance)],
    ["Noise deviation", deviation(report.noise_variance)],
    ["Log likelihood", show(report.log_likelihood, 4)],
    ["Experts", count(report.experts.length)],
    ["Trials that look like outliers", clipped(report.outliers.join(", ") || "none")],
  ]);
}

function lengthScales({ length_scale: scales }) {
  return el(
    "details",
    {},
    el("summary", {}, "Length scales"),
    facts(Object.entries(scales).map(([name, scale]) => [name, show(scale, 3)])),
  );
}

function heldOutChart(heldOut) {
  const checks = thin(heldOut, MOST_CHECKED);
  const isCovered = ({ value, lower, upper }) => value >= lower && value <= upper;
  const point = ({ id, value, mean }) => ({
    x: value,
    y: mean,
    tip: () => [`Trial ${id}`, `Measured: ${show(value)}`, `Predicted: ${show(mean)}`],
  });
  const bands = checks.flatMap(({ value: x, lower, upper }) => [
    { x, y: lower },
    { x, y: upper },
    { x, y: null },
  ]);
  const [low, high] = extent(checks.flatMap(({ value, mean }) => [value, mean]));
  const margin = 0.1 * (high - low) || 1;
  const range = { min: low - margin, max: high + margin };
  return {
    series: [
      dots("In its 95% band", checks.filter(isCovered).map(point), colour("accent", 0.8)),
      dots("Outside", checks.filter((check) => !isCovered(check)).map(point), colour("danger"), {
        pointStyle: "triangle",
      }),
      line("", bands, colour("accent", 0.25), { borderWidth: 1 }),
      dashed(
        "",
        [range.min, range.max].map((x) => ({ x, y: x })),
        colour("muted"),
      ),
    ],
    x: titled("Measured", range),
    y: titled("Predicted", range),
  };
}

export function diagnosticCards(signal, lens) {
  const [bars, fit, scores] = [el("div.bars"), el("div"), el("p.scores")];
  const chart = plot(signal, "Leave-one-out predictions against results");
  const place = outcome();
  lens.addEventListener(
    "model",
    redrawing(place, async () => {
      const { outputs } = await lens.study.call("GET", "/model", {
        query: { held_out: true },
        signal,
      });
      const report = valueIn(outputs, lens.output);
      if (!report) return;
      const { r2, rmse, coverage } = report.leave_one_out;
      fill(bars, importanceBars(report));
      fill(fit, fitFacts(report), lengthScales(report));
      fill(
        scores,
        `R² ${show(r2, 3)} · typical error ${show(rmse, 3)} · ${percent(coverage)} within their bands`,
      );
      chart.draw(() => heldOutChart(report.held_out));
    }),
  );
  return [
    card("Importance", "Each variable's share in the variation of the mean", bars, place),
    card(
      "Leave one out",
      "Each result, predicted from all the others. A good model keeps to the diagonal",
      chart.node,
      scores,
    ),
    card("Fit", "What krigd chose for this output", fit),
  ];
}
