// The parts of a status that both the list and a study show.
import { badge, el } from "../lib/dom.js";
import { count } from "../lib/format.js";

export function stateBadge({ state, counts }, budget) {
  const isDone = budget != null && counts.completed + counts.failed >= budget;
  return badge(isDone && state === "running" ? "finished" : state);
}

/** How many trials have ended, against the budget if there is one. */
export function progress({ completed, failed }, budget) {
  const ended = completed + failed;
  if (budget == null) return count(ended);
  const bar = el("progress", { value: ended, max: budget, "aria-label": "Budget spent" });
  return el(
    "span.progress",
    {},
    el("span", {}, count(ended), el("small", {}, ` of ${count(budget)}`)),
    bar,
  );
}
