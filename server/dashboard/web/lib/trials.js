// Rankings of trials. They are worked out here because the server's `best` may cost a fit.
import { admits, objectivesOf, valueIn } from "./spec.js";

export function resultOf(trial, name) {
  return trial.status === "completed" ? valueIn(trial.results, name) : null;
}

export function paramOf(trial, name) {
  return valueIn(trial.params, name);
}

/** The status, or for a completed trial that breaks a constraint, "infeasible". */
export function kindOf(trial) {
  return trial.status === "completed" && trial.feasible === false ? "infeasible" : trial.status;
}

/** The objective as a loss: less is better. */
export function lossOf(trial, { name, goal }) {
  return goal === "maximize" ? -resultOf(trial, name) : resultOf(trial, name);
}

/** The trials that could be best. */
function contenders(spec, trials) {
  return trials.filter(
    (trial) =>
      trial.feasible &&
      objectivesOf(spec).every(({ name }) => resultOf(trial, name) != null) &&
      admits(spec, trial.params),
  );
}

/** Each trial that beat all those before it. */
export function records(spec, trials, objective) {
  const found = [];
  for (const trial of contenders(spec, trials)) {
    if (!found.length || lossOf(trial, objective) < lossOf(found.at(-1), objective))
      found.push(trial);
  }
  return found;
}

/** In lexical order, a trial can be beaten only by an earlier one. */
export function paretoFront(spec, trials) {
  const ranked = contenders(spec, trials)
    .map((trial) => ({ trial, losses: objectivesOf(spec).map((goal) => lossOf(trial, goal)) }))
    .sort((a, b) => a.losses.map((loss, i) => loss - b.losses[i]).find((gap) => gap) ?? 0);
  const beats = (a, b) => a.every((loss, i) => loss <= b[i]) && a.some((loss, i) => loss < b[i]);
  const front = [];
  for (const entry of ranked) {
    if (!front.findLast(({ losses }) => beats(losses, entry.losses))) front.push(entry);
  }
  return front.map(({ trial }) => trial);
}

/** The best trial or, with several objectives, the Pareto front of the trials at hand. */
export function leadersOf({ spec, status: { best }, trials }) {
  return objectivesOf(spec).length > 1 ? paretoFront(spec, trials) : [best].filter(Boolean);
}

/** At most `most` items, evenly spaced, and always the last. */
export function thin(items, most) {
  const stride = Math.ceil(items.length / most);
  return stride > 1 ? items.filter((_, i) => (items.length - 1 - i) % stride === 0) : items;
}

/** The least and the greatest of the numbers; spreading a long list would overflow the stack. */
export function extent(numbers) {
  return numbers.reduce(
    ([low, high], number) =>
      number == null ? [low, high] : [Math.min(low, number), Math.max(high, number)],
    [Infinity, -Infinity],
  );
}
