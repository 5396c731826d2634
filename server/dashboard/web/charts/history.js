// Outputs against the trials' order, and against one another.
import { constraintsOf, limitsOf, objectivesOf } from "../lib/spec.js";
import { colour } from "../lib/theme.js";
import { extent, paretoFront, records, resultOf } from "../lib/trials.js";
import { logarithmic, titled } from "./axis.js";
import { dashed, dots, level, line, placed, trialDots } from "./plot.js";

function goodLabel(spec) {
  return constraintsOf(spec).length ? "Feasible" : "Completed";
}

/** A failed trial has no result, so it is marked along the edge where results are worst. */
function overTrials(study, { name, goal }, scale) {
  const { trials, spec } = study;
  const [low] = extent(trials.map((trial) => resultOf(trial, name)));
  const edge = goal === "maximize" ? 0 : 1;
  const failed = placed(
    trials.filter(({ status }) => status === "failed"),
    ({ id }) => [id, edge],
  );
  return {
    ids: extent(trials.filter(({ status }) => status !== "pending").map(({ id }) => id)),
    series: [
      trialDots(trials, (trial) => [trial.id, resultOf(trial, name)], goodLabel(spec)),
      dots("Failed", failed, colour("danger"), {
        yAxisID: "edge",
        pointStyle: "crossRot",
        pointRadius: 5,
        borderWidth: 1.5,
      }),
    ],
    x: titled("Trial", { ticks: { precision: 0 }, grid: { display: false } }),
    y: titled(name, scale === "log" && low > 0 ? logarithmic() : {}),
  };
}

function bestLine(study, objective, ids) {
  if (!study.isWhole) {
    const { best } = study.status;
    return dashed(
      "Best of all",
      level(best && resultOf(best, objective.name), ids),
      colour("good"),
    );
  }
  const steps = records(study.spec, study.trials, objective).map((trial) => ({
    x: trial.id,
    y: resultOf(trial, objective.name),
  }));
  if (steps.length) steps.push({ x: ids[1], y: steps.at(-1).y });
  return line("Best so far", steps, colour("good"), { stepped: "before" });
}

/** Any output that is not a constraint; an objective gets its best so far. */
export function progressChart(study, output, scale) {
  const { ids, series, ...axes } = overTrials(study, output, scale);
  return { ...axes, series: [output.goal && bestLine(study, output, ids), ...series] };
}

export function constraintChart(study, constraint) {
  const {
    ids,
    series: [results],
    ...axes
  } = overTrials(study, constraint);
  const limits = limitsOf(constraint)
    .filter((limit) => limit != null)
    .map((limit, i) => dashed(i ? "" : "Limit", level(limit, ids), colour("text")));
  return { ...axes, series: [limits, results] };
}

export function paretoChart({ spec, trials }, across, up) {
  const place = (trial) => [resultOf(trial, across), resultOf(trial, up)];
  const front = placed(paretoFront(spec, trials), place);
  // With more objectives, the front is no curve in any two of them.
  const joined = { showLine: objectivesOf(spec).length === 2, borderWidth: 1.5 };
  return {
    series: [
      dots("Pareto front", front, colour("good"), {
        ...joined,
        pointStyle: "rectRot",
        pointRadius: 6,
        order: 0,
      }),
      trialDots(trials, place, goodLabel(spec)),
    ],
    x: titled(across),
    y: titled(up),
  };
}
