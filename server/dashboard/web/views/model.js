// What the model believes, and how far to trust it. The cards share an output and an anchor: the
// point through which slices and maps pass.
import { axisOf } from "../charts/axis.js";
import { button, controls, el, field, fill, input, select } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { activeParams, enabling, outputNames } from "../lib/spec.js";
import { paramOf, resultOf } from "../lib/trials.js";
import { diagnosticCards } from "./model_checks.js";
import { gramCard, kernelsCard } from "./model_internals.js";
import { mapCard } from "./model_map.js";
import { sliceCard } from "./model_slice.js";
import { noResults } from "./states.js";

const REFIT_GAP_MS = 1500;
const MOST_RESULTS_FOLLOWED = 2000;
const SLIDER_STEPS = 200;

/**
 * Announces "output" for a new output, "model" for that or new results, and "view" for either of
 * those or a new anchor.
 */
class Lens extends EventTarget {
  /** Values that the user has moved away from the base trial's. */
  moved = new Map();

  constructor(study) {
    super();
    this.study = study;
    [this.output] = outputNames(study.spec);
    this.sliced = study.spec.variables.find(({ values }) => !values) ?? study.spec.variables[0];
  }

  get measured() {
    return this.study.trials.filter((trial) => resultOf(trial, this.output) != null);
  }

  get base() {
    return this.study.status.best ?? this.measured.at(-1);
  }

  /** A value for every variable, even those that do not exist at the base trial. */
  get anchor() {
    const { base } = this;
    return Object.fromEntries(
      this.study.spec.variables.map((variable) => [
        variable.name,
        this.moved.get(variable.name) ??
          paramOf(base, variable.name) ??
          axisOf(variable).valueAt(0.5),
      ]),
    );
  }

  /** A function from values of these variables to the params there. */
  through(...variables) {
    const { spec } = this.study;
    const anchor = variables.reduce(
      (params, variable) => enabling(spec, variable, params),
      this.anchor,
    );
    return (...values) =>
      activeParams(spec, {
        ...anchor,
        ...Object.fromEntries(variables.map(({ name }, i) => [name, values[i]])),
      });
  }

  announce(...types) {
    if (this.measured.length) for (const type of types) this.dispatchEvent(new Event(type));
  }
}

function anchorControl(lens, variable, value) {
  const axis = axisOf(variable);
  function move(to) {
    lens.moved.set(variable.name, to);
    lens.announce("view");
  }
  if (axis.levels) {
    const choices = axis.levels.map((level, i) => [i, show(level)]);
    return field(
      variable.name,
      select(choices, axis.position(value), (i) => move(axis.levels[i])),
    );
  }
  const reading = el("output", {}, show(value, 4));
  const oninput = ({ target }) => {
    move(axis.valueAt(target.valueAsNumber / SLIDER_STEPS));
    fill(reading, show(lens.moved.get(variable.name), 4));
  };
  const slider = input({
    type: "range",
    max: SLIDER_STEPS,
    value: SLIDER_STEPS * axis.share(value),
    oninput,
  });
  return field(variable.name, el("span.pair", {}, slider, reading));
}

function anchorPanel(lens) {
  const summary = el("summary");
  const body = controls();
  let baseId = null;
  function rebuild() {
    const { anchor, study } = lens;
    const reset = button("Reset", () => {
      lens.moved.clear();
      rebuild();
      lens.announce("view");
    });
    baseId = lens.base.id;
    fill(
      body,
      study.spec.variables.map((variable) => anchorControl(lens, variable, anchor[variable.name])),
      reset,
    );
  }
  lens.addEventListener("view", () => {
    if (baseId !== lens.base.id) rebuild();
    const which = lens.study.status.best ? "best" : "latest";
    fill(
      summary,
      `Other variables are held at ${lens.moved.size ? "your values" : `the ${which} trial, ${baseId}`}`,
    );
  });
  return el("details.anchor", {}, summary, body);
}

/** Returns the button that stands in for following a large study, whose every fit is costly. */
function followResults(signal, study, refresh) {
  let timer = null;
  let last = -Infinity;
  signal.addEventListener("abort", () => clearTimeout(timer));
  const update = button("Update with the new results", () => {
    update.hidden = true;
    refresh();
  });
  study.on("results", signal, () => {
    update.hidden = last < 0 || study.status.counts.completed <= MOST_RESULTS_FOLLOWED;
    if (!update.hidden) return;
    // A busy study would otherwise keep the server fitting without a break.
    timer ??= setTimeout(
      () => {
        [timer, last] = [null, performance.now()];
        refresh();
      },
      last + REFIT_GAP_MS - performance.now(),
    );
  });
  return update;
}

export function modelTab(signal, study) {
  const lens = new Lens(study);
  const empty = noResults(study, "There is a model to look at once this output has a result.");
  const anchor = anchorPanel(lens);
  const cards = el(
    "div.grid",
    {},
    sliceCard(signal, lens),
    study.spec.variables.length > 1 && mapCard(signal, lens),
    diagnosticCards(signal, lens),
    gramCard(signal, lens),
    kernelsCard(signal, lens),
  );
  function arrange() {
    empty.hidden = lens.measured.length > 0;
    anchor.hidden = cards.hidden = !empty.hidden;
  }
  function refresh() {
    arrange();
    lens.announce("model", "view");
  }
  const output = select(outputNames(study.spec), lens.output, (name) => {
    lens.output = name;
    lens.announce("output");
    refresh();
  });
  arrange();
  const update = followResults(signal, study, refresh);
  return el("div.stack", {}, controls(field("Output", output), anchor, update), empty, cards);
}
