// A real study of a function of one variable, to try the search by hand.
import { axisOf } from "../charts/axis.js";
import { dashed, dots, placed, plot } from "../charts/plot.js";
import { acquisitionChart, SAMPLES, SLICE_POINTS, sliceChart } from "../charts/posterior.js";
import { action, form, outcome, redrawing } from "../lib/actions.js";
import { call } from "../lib/api.js";
import { button, card, checkbox, controls, el, field, fill, input, select } from "../lib/dom.js";
import { count, show } from "../lib/format.js";
import { openStudy } from "../lib/live_study.js";
import { KERNELS } from "../lib/spec.js";
import { colour } from "../lib/theme.js";
import { resultOf } from "../lib/trials.js";
import { emptyState, refusal } from "./states.js";

const NAME_KEY = "krigd.playground";
const X = { name: "x", type: "float", min: 0, max: 10 };
const Y_RANGE = { min: -6, max: 6 };
const FIRST_POINTS = [0.8, 2.4, 4.8, 9.4];
const AUTO = ["auto", "Automatic"];
const CRITERIA = [
  AUTO,
  ["ei", "Expected improvement"],
  ["pi", "Probability of improvement"],
  ["lcb", "Lower confidence bound"],
  ["wb2", "WB2"],
  ["wb2s", "WB2, scaled"],
  ["mean", "Lowest mean"],
  ["variance", "Greatest uncertainty"],
];

const truth = (x) => Math.sin(1.7 * x) * (0.7 + 0.16 * x) + 0.03 * (x - 5.5) ** 2;
const recordAt = (x, y = truth(x)) => ({ params: { x }, results: { y } });

/** The name is drawn at random, so that starting over can never delete somebody's own study. */
async function createStudy() {
  const name = `playground-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  const spec = {
    variables: [X],
    objectives: [{ name: "y", goal: "minimize" }],
    search: { initial_size: FIRST_POINTS.length },
  };
  await call("PUT", `/${name}`, { body: spec });
  await call("POST", `/${name}/tell`, { body: { trials: FIRST_POINTS.map((x) => recordAt(x)) } });
  localStorage.setItem(NAME_KEY, name);
}

const pendingOf = (study) => study.trials.filter(({ status }) => status === "pending");

function overlay(study, values, withTruth) {
  const upright = ({ params: { x } }) => [
    { x, y: Y_RANGE.min },
    { x, y: Y_RANGE.max },
    { x, y: null },
  ];
  return [
    dots(
      "Results",
      placed(study.trials, (trial) => [trial.params.x, resultOf(trial, "y")]),
      colour("text"),
      { pointRadius: 5, order: 0 },
    ),
    withTruth &&
      dashed(
        "True function",
        values.map((x) => ({ x, y: truth(x) })),
        colour("muted"),
      ),
    dashed("Next point", pendingOf(study).flatMap(upright), colour("good"), { borderWidth: 2 }),
  ];
}

function picture(signal, study, place) {
  const [belief, worth] = [
    plot(signal, "The model's belief", "tall"),
    plot(signal, "Acquisition", "strip"),
  ];
  const add = action(
    place,
    async (record) => void (await study.call("POST", "/tell", { body: record })),
  );
  function onClick({ x, y }, _, { scales }) {
    const at = Math.min(X.max, Math.max(X.min, scales.x.getValueForPixel(x)));
    add(freehand.control.checked ? recordAt(at, scales.y.getValueForPixel(y)) : recordAt(at));
  }
  const trouble = outcome();
  const draw = redrawing(trouble, async () => {
    const axis = axisOf(X);
    // With the trials among the points, the band closes on each of them.
    const tried = study.trials.map(({ params }) => params.x);
    const values = [...new Set([...axis.span(SLICE_POINTS), ...tried])].sort((a, b) => a - b);
    const body = { points: values.map((x) => ({ x })), samples: SAMPLES, acquisition: true };
    const slice = { axis, values, ...(await study.call("POST", "/predict", { body, signal })) };
    belief.draw(() => ({
      ...sliceChart(slice, "y", overlay(study, values, reveal.control.checked), Y_RANGE),
      onClick,
    }));
    worth.draw(() => acquisitionChart(slice));
  });
  const reveal = checkbox("Show the true function", { checked: true, onchange: draw });
  const freehand = checkbox("Put points where I click, off the function");
  study.on("results", signal, draw);
  belief.node.classList.add("clickable");
  return [belief.node, worth.node, trouble, controls(reveal, freehand)];
}

function searchControls(signal, study, place) {
  const edit = (patch) => (value) =>
    action(place, async () => void (await study.call("PATCH", "", { body: patch(value) })))();
  const kernel = select(
    [AUTO, ...KERNELS],
    "auto",
    edit((name) => ({ model: { kernel: name } })),
  );
  const criterion = select(
    CRITERIA,
    "auto",
    edit((name) => ({ search: { acquisition: name } })),
  );
  const step = button(
    "",
    action(place, async () => {
      const [next] = pendingOf(study);
      if (next)
        await study.call("POST", "/tell", {
          body: { id: next.id, results: { y: truth(next.params.x) } },
        });
      else await study.call("POST", "/ask", { body: { worker: "playground" } });
    }),
    "primary step",
  );
  study.on("change", signal, () => {
    const [next] = pendingOf(study);
    fill(step, next ? `Evaluate x = ${show(next.params.x, 3)}` : "Ask for the next point");
    kernel.value = study.spec.model?.kernel ?? "auto";
    criterion.value = study.spec.search?.acquisition ?? "auto";
  });
  return controls(field("Kernel", kernel), field("Criterion", criterion), step);
}

function pointForm(study) {
  const x = input({
    name: "x",
    type: "number",
    min: X.min,
    max: X.max,
    step: "any",
    required: true,
    class: "number",
  });
  const add = async () =>
    void (await study.call("POST", "/tell", { body: recordAt(x.valueAsNumber) }));
  return form(add, controls(field("Or type an x", x), el("button", {}, "Add point")));
}

function game(signal, name, onEnd) {
  const node = el("div");
  const study = openStudy(name, signal, (error) =>
    error.code === "unknown_study" ? onEnd() : fill(node, refusal(error)),
  );
  const place = outcome();
  const score = el("span");
  study.on("change", signal, () => {
    const { best, counts } = study.status;
    fill(
      score,
      `${count(counts.completed, "result")}; the lowest is ${show(best?.results.y, 4)}. `,
    );
  });
  const end = button(
    "Delete and start over",
    action(place, async () => {
      await study.call("DELETE", "", { query: { confirm: name } });
      onEnd();
    }),
    "quiet",
  );
  return fill(
    node,
    card(
      "Find the lowest point",
      "Click the chart to evaluate the function there, or let krigd choose",
      searchControls(signal, study, place),
      picture(signal, study, place),
      place,
      pointForm(study),
      el(
        "div.pager",
        {},
        el(
          "span.hint",
          {},
          score,
          "This is the study ",
          el("a", { href: `#/studies/${name}` }, name),
          ".",
        ),
        end,
      ),
    ),
  );
}

export function playgroundView(signal) {
  document.title = "Playground · krigd";
  const body = el("div");
  let playing = new AbortController();
  signal.addEventListener("abort", () => playing.abort());

  function invite() {
    playing.abort();
    localStorage.removeItem(NAME_KEY);
    const place = outcome();
    const start = action(place, () => createStudy().then(play));
    fill(
      body,
      emptyState(
        "Watch the search think",
        "Add points to a function, switch the kernel or the criterion, and see the model respond. This makes a small study on this server.",
        button("Start", start, "primary"),
        place,
      ),
    );
  }

  function play() {
    if (signal.aborted) return;
    playing = new AbortController();
    fill(body, game(playing.signal, localStorage.getItem(NAME_KEY), invite));
  }

  if (localStorage.getItem(NAME_KEY)) play();
  else invite();
  return [el("div.title", {}, el("h1", {}, "Playground")), body];
}
