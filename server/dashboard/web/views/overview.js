// How the search is going.
import { constraintChart, paretoChart, progressChart } from "../charts/history.js";
import { parallelPlot } from "../charts/parallel.js";
import { plot } from "../charts/plot.js";
import {
  card,
  checkbox,
  clipped,
  controls,
  el,
  facts,
  field,
  fill,
  refill,
  select,
  table,
  wide,
} from "../lib/dom.js";
import { count, elapsed, NOTHING, show } from "../lib/format.js";
import { constraintsOf, describeLimits, namesOf, objectivesOf, outputNames } from "../lib/spec.js";
import { paretoFront, resultOf } from "../lib/trials.js";
import { noResults } from "./states.js";
import { progress } from "./summary.js";

const MOST_CHARTS = 12;
const MOST_PENDING = 100;

function tile(label, value, remark) {
  return el(
    "div.tile",
    {},
    el("span.label", {}, clipped(label)),
    el("strong", {}, value),
    el("small", {}, remark),
  );
}

function bestTile({ spec, status: { best, counts }, trials, isWhole }) {
  const objectives = objectivesOf(spec);
  if (!objectives.length)
    return tile("Outputs", count(outputNames(spec).length), "modelled, not optimized");
  if (objectives.length > 1) {
    const among = isWhole ? "trials that none beats" : "among the newest trials";
    return tile("Pareto front", count(paretoFront(spec, trials).length), among);
  }
  const [{ name }] = objectives;
  if (best) return tile(`Best ${name}`, show(resultOf(best, name), 6), `trial ${best.id}`);
  return tile(
    `Best ${name}`,
    NOTHING,
    counts.completed ? "nothing feasible yet" : "no results yet",
  );
}

function tiles(signal, study) {
  const node = el("div.tiles");
  study.on("change", signal, () => {
    const { counts, last_tell_at: told, created_at: created } = study.status;
    fill(
      node,
      bestTile(study),
      tile("Evaluated", progress(counts, study.spec.budget), `${count(counts.failed)} failed`),
      tile("Pending", count(counts.pending), `${count(counts.expired)} expired`),
      tile("Last result", elapsed(told, " ago"), ["created ", elapsed(created, " ago")]),
    );
  });
  return node;
}

/** `describe` is as for `plot`. The controls are made with the function that redraws. */
function chartCard(signal, study, title, hint, describe, makeControls) {
  const chart = plot(signal, title);
  const draw = () => chart.draw(describe);
  study.on("results", signal, draw);
  return card(title, hint, chart.node, makeControls?.(draw));
}

function progressCard(signal, study, output) {
  let scale = "linear";
  const toggle = (draw) =>
    checkbox("Log scale, if all results are positive", {
      onchange: ({ target }) => {
        scale = target.checked ? "log" : "linear";
        draw();
      },
    });
  const hint = output.goal ? `To ${output.goal}` : "Modelled, but not optimized";
  return chartCard(
    signal,
    study,
    output.name,
    hint,
    () => progressChart(study, output, scale),
    toggle,
  );
}

function constraintCard(signal, study, constraint) {
  const hint = `Must be ${describeLimits(constraint)}`;
  return chartCard(signal, study, constraint.name, hint, () => constraintChart(study, constraint));
}

function paretoCard(signal, study) {
  const names = namesOf(objectivesOf(study.spec));
  const axes = names.slice(0, 2);
  const pickers = (draw) =>
    names.length > 2 &&
    controls(
      ["Across", "Up"].map((label, i) =>
        field(
          label,
          select(names, axes[i], (name) => {
            axes[i] = name;
            draw();
          }),
        ),
      ),
    );
  return chartCard(
    signal,
    study,
    "Pareto front",
    "The feasible trials that no other beats in every objective",
    () => paretoChart(study, ...axes),
    pickers,
  );
}

function bestCard(signal, study) {
  const body = el("div");
  const listed = (values) =>
    facts(Object.entries(values).map(([name, value]) => [name, clipped(show(value))]));
  study.on("results", signal, () => {
    const { best } = study.status;
    fill(
      body,
      best
        ? [listed(best.params), listed(best.results)]
        : el("p.hint", {}, "No trial is feasible yet."),
    );
  });
  return card("Best trial", "Its settings and its results", body);
}

function parallelCard(signal, study) {
  const chart = parallelPlot(signal, study);
  study.on("results", signal, chart.draw);
  const hint =
    "Stronger lines are better trials, green is the best, and amber is infeasible. Drag along an axis to filter.";
  return wide(card("Parallel coordinates", hint, chart.node));
}

function pendingCard(signal, study) {
  const body = el("div");
  const node = card("Pending trials", "Who holds what, the longest first", body);
  const settings = ({ params }) =>
    Object.entries(params)
      .map(([name, value]) => `${name} = ${show(value, 4)}`)
      .join(", ");
  study.on("results", signal, () => {
    const pending = study.trials.filter(({ status }) => status === "pending");
    node.hidden = !pending.length;
    const rows = pending
      .slice(0, MOST_PENDING)
      .map((trial) => [
        String(trial.id),
        show(trial.worker),
        elapsed(trial.created_at),
        trial.origin,
        el("td.fill", {}, clipped(settings(trial))),
      ]);
    refill(
      body,
      table("Pending trials", ["Trial", "Worker", "Held for", "Why", "Settings"], rows),
      pending.length > MOST_PENDING &&
        el("p.hint", {}, `${count(pending.length - MOST_PENDING)} more are under Trials.`),
    );
  });
  return node;
}

function charts(signal, study) {
  const { spec } = study;
  const objectives = objectivesOf(spec);
  const followed = objectives.length ? objectives : (spec.outputs ?? []);
  return el(
    "div.grid",
    {},
    objectives.length > 1 && paretoCard(signal, study),
    followed.slice(0, MOST_CHARTS).map((output) => progressCard(signal, study, output)),
    objectives.length === 1 && bestCard(signal, study),
    constraintsOf(spec)
      .slice(0, MOST_CHARTS)
      .map((constraint) => constraintCard(signal, study, constraint)),
    parallelCard(signal, study),
  );
}

export function overviewTab(signal, study) {
  const empty = noResults(study, "Charts appear here as soon as a worker, or you, tell one.");
  const body = charts(signal, study);
  study.on("change", signal, () => {
    const { completed, failed } = study.status.counts;
    empty.hidden = completed + failed > 0;
    body.hidden = !empty.hidden;
  });
  return el("div.stack", {}, tiles(signal, study), empty, body, pendingCard(signal, study));
}
