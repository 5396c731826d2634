// What stands in for a view that has nothing to show.
import { el } from "../lib/dom.js";

export function emptyState(title, text, ...more) {
  return el("section.empty", {}, el("h2", {}, title), el("p", {}, text), more);
}

export function linkButton(label, href, style = "") {
  return el("a", { class: `button ${style}`, href }, label);
}

export function loading() {
  return el("p.hint.loading", {}, "Loading…");
}

export function refusal(error) {
  const [title, text] =
    error.code === "unknown_study"
      ? ["There is no such study", "Its name may be misspelt, or it has been deleted."]
      : ["krigd refused the request", error.message];
  return emptyState(title, text, linkButton("All studies", "#/"));
}

export function noResults(study, text) {
  return emptyState(
    "No results yet",
    text,
    linkButton("Ask for trials", `#/studies/${study.name}/run`, "primary"),
  );
}
