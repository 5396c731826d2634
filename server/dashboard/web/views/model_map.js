// The model over two variables.
import { axisOf } from "../charts/axis.js";
import { heatmap } from "../charts/heatmap.js";
import { dots, placed } from "../charts/plot.js";
import { outcome, redrawing } from "../lib/actions.js";
import { card, controls, field, select } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { constraintsOf, namesOf, variableNamed } from "../lib/spec.js";
import { paramOf } from "../lib/trials.js";

const CELLS = 40;
const LAYERS = {
  mean: { label: "Mean", read: ({ results }, output) => results[output].mean },
  std: { label: "Uncertainty", read: ({ results }, output) => results[output].std },
  feasible: { label: "Feasibility", read: ({ feasible }) => feasible, range: [0, 1] },
};

/** Outlined, as the map below is the same in both themes and runs from dark to light. */
function marks(lens, variables, axes) {
  const place = (trial) => variables.map(({ name }, i) => axes[i].position(paramOf(trial, name)));
  const { best } = lens.study.status;
  const outline = { borderColor: "#111" };
  return [
    dots("Best", placed(best ? [best] : [], place), "#ff5a4d", {
      ...outline,
      pointStyle: "rectRot",
      pointRadius: 7,
      order: 0,
    }),
    dots("Trials", placed(lens.measured, place), "#fff", outline),
  ];
}

export function mapCard(signal, lens) {
  const { study } = lens;
  const { spec } = study;
  const map = heatmap(signal, "Map of the model");
  const place = outcome();

  const draw = redrawing(place, async () => {
    const variables = pickers.map(({ value }) => variableNamed(spec, value));
    const axes = variables.map(axisOf);
    const [xs, ys] = axes.map((axis) => axis.cells(CELLS));
    const at = lens.through(...variables);
    const points = ys.flatMap((y) => xs.map((x) => at(x, y)));
    const { predictions } = await study.call("POST", "/predict", { body: { points }, signal });
    const { read, range } = LAYERS[layer.value];
    const rows = ys.map((_, row) =>
      xs.map((_, column) => read(predictions[row * xs.length + column], lens.output)),
    );
    const nameCell = (column, row) => `${show(xs[column], 3)}, ${show(ys[row], 3)}`;
    const [x, y] = axes.map(({ scale }) => ({ ...scale, grid: { display: false } }));
    map.draw({ rows, range, nameCell, smooth: !axes.some(({ levels }) => levels) }, () => ({
      series: marks(lens, variables, axes),
      x,
      y,
    }));
  });

  const continuousFirst = [...spec.variables].sort((a, b) => Boolean(a.values) - Boolean(b.values));
  let chosen = namesOf(continuousFirst).slice(0, 2);
  const pickers = chosen.map((name, i) =>
    select(namesOf(spec.variables), name, (wanted) => {
      if (wanted === chosen[1 - i]) pickers[1 - i].value = chosen[i];
      chosen = pickers.map(({ value }) => value);
      draw();
    }),
  );
  const layers = Object.entries(LAYERS).filter(
    ([key]) => key !== "feasible" || constraintsOf(spec).length,
  );
  const layer = select(
    layers.map(([key, { label }]) => [key, label]),
    "mean",
    draw,
  );
  lens.addEventListener("view", draw);
  return card(
    "Map",
    "Dots are the trials, seen from above; the diamond is the best",
    controls(field("Across", pickers[0]), field("Up", pickers[1]), field("Colour", layer)),
    map.node,
    place,
  );
}
