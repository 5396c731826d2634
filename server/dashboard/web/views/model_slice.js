// The model along one variable, with the data and the acquisition curve.
import { axisOf } from "../charts/axis.js";
import { dashed, dots, level, placed, plot } from "../charts/plot.js";
import { acquisitionChart, SAMPLES, SLICE_POINTS, sliceChart } from "../charts/posterior.js";
import { outcome, redrawing } from "../lib/actions.js";
import { card, checkbox, controls, field, select } from "../lib/dom.js";
import { constraintsOf, limitsOf, namesOf, variableNamed } from "../lib/spec.js";
import { colour } from "../lib/theme.js";
import { paramOf, resultOf } from "../lib/trials.js";

/** Of each other variable's range. */
const NEAR = 0.1;

/** The values along a variable, and the params to predict at for them. */
export function sliceThrough(lens, variable) {
  const axis = axisOf(variable);
  const values = axis.span(SLICE_POINTS);
  const at = lens.through(variable);
  return { axis, values, points: values.map((value) => at(value)) };
}

/** Only trials that lie near the slice need to agree with it, so the others are faint. */
function dataSeries(lens, variable, { axis, points: [held] }, withFar) {
  const others = lens.study.spec.variables
    .filter((other) => other !== variable && Object.hasOwn(held, other.name))
    .map((other) => [other.name, axisOf(other)]);
  const isNear = (trial) =>
    others.every(([name, { levels, share }]) =>
      levels
        ? paramOf(trial, name) === held[name]
        : Math.abs(share(paramOf(trial, name)) - share(held[name])) <= NEAR,
    );
  const place = (trial) => [
    axis.position(paramOf(trial, variable.name)),
    resultOf(trial, lens.output),
  ];
  const { measured } = lens;
  return [
    dots("Near", placed(measured.filter(isNear), place), colour("text"), { order: 0 }),
    withFar &&
      dots(
        "Elsewhere",
        placed(
          measured.filter((trial) => !isNear(trial)),
          place,
        ),
        colour("muted", 0.3),
        { borderWidth: 0 },
      ),
  ];
}

function limitSeries({ study, output }, { scale }) {
  const constraint = constraintsOf(study.spec).find(({ name }) => name === output);
  return limitsOf(constraint ?? {}).map((limit) =>
    dashed("", level(limit, [scale.min, scale.max]), colour("warning")),
  );
}

export function sliceCard(signal, lens) {
  const { study } = lens;
  const [belief, worth] = [
    plot(signal, "Slice of the model"),
    plot(signal, "Acquisition", "strip"),
  ];
  const place = outcome();
  const draw = redrawing(place, async () => {
    const { output, sliced: variable } = lens;
    const slice = sliceThrough(lens, variable);
    const body = { points: slice.points, samples: SAMPLES, acquisition: true };
    Object.assign(slice, await study.call("POST", "/predict", { body, signal }));
    belief.draw(() =>
      sliceChart(slice, output, [
        dataSeries(lens, variable, slice, far.control.checked),
        limitSeries(lens, slice.axis),
      ]),
    );
    worth.draw(() => acquisitionChart(slice));
  });
  const along = select(namesOf(study.spec.variables), lens.sliced.name, (name) => {
    lens.sliced = variableNamed(study.spec, name);
    draw();
  });
  const far = checkbox("Show trials far from the slice", { checked: true, onchange: draw });
  lens.addEventListener("view", draw);
  return card(
    "Slice",
    "What the model expects along one variable and, below, what a trial there is worth",
    controls(field("Along", along), far),
    belief.node,
    worth.node,
    place,
  );
}
