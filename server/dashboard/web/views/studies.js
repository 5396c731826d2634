// The list of studies, live.
import { call, pages, watch } from "../lib/api.js";
import { button, clipped, controls, el, fill, input, refill, table } from "../lib/dom.js";
import { count, elapsed, NOTHING, show } from "../lib/format.js";
import { objectivesOf } from "../lib/spec.js";
import { resultOf } from "../lib/trials.js";
import { emptyState, linkButton, loading, refusal } from "./states.js";
import { progress, stateBadge } from "./summary.js";

const SHOWN = 50;
const HEADINGS = ["Study", "State", "Evaluated", "Pending", "Failed", "Best", "Last result"];

function bestOf(study, spec) {
  const objectives = spec ? objectivesOf(spec) : [];
  if (objectives.length > 1) return el("small", {}, count(objectives.length, "objective"));
  if (!study.best || !objectives.length) return NOTHING;
  const [{ name }] = objectives;
  return el("span.pair", {}, show(resultOf(study.best, name)), el("small", {}, clipped(name)));
}

function cellsOf(study, spec) {
  const { name, counts } = study;
  return [
    el("a.name", { href: `#/studies/${name}`, "data-key": name }, clipped(name)),
    stateBadge(study, spec?.budget),
    progress(counts, spec?.budget),
    count(counts.pending),
    count(counts.failed),
    bestOf(study, spec),
    elapsed(study.last_tell_at, " ago"),
  ];
}

function welcome() {
  return emptyState(
    "No studies yet",
    "A study says what can be set and what is measured. Make one here or through the API, and it appears at once.",
    controls(
      linkButton("New study", "#/new", "primary"),
      linkButton("Try the playground", "#/playground"),
    ),
  );
}

export function studiesView(signal) {
  const list = el("div", {}, loading());
  const filter = input({
    type: "search",
    placeholder: "Filter by name",
    "aria-label": "Filter by name",
    oninput: update,
  });
  const statuses = new Map();
  let studies = [];
  let shown = SHOWN;

  const matching = () =>
    studies.filter(({ name }) => name.toLowerCase().includes(filter.value.trim().toLowerCase()));

  function draw() {
    if (!studies.length) return fill(list, welcome());
    const found = matching();
    const rows = found
      .slice(0, shown)
      .map((study) => cellsOf(study, statuses.get(study.name)?.spec));
    const more = () => {
      shown += SHOWN;
      update();
    };
    return refill(
      list,
      el("section.card.flush.studies", {}, table("Studies", HEADINGS, rows)),
      !found.length && el("p.hint", {}, "No study has that in its name."),
      found.length > shown && controls(button(`Show more of the ${count(found.length)}`, more)),
    );
  }

  /** The list leaves out the spec, which holds the budget and the objective's name. */
  async function update() {
    const stale = matching()
      .slice(0, shown)
      .filter(({ name, revision }) => statuses.get(name)?.revision !== revision);
    await Promise.allSettled(
      stale.map(async ({ name }) => statuses.set(name, await call("GET", `/${name}`, { signal }))),
    );
    draw();
  }

  async function follow(first) {
    const all = [...first.studies];
    if (first.next)
      for await (const page of pages("", { after: first.next }, signal)) all.push(...page.studies);
    studies = all;
    await update();
  }

  watch("", signal, follow, (error) => fill(list, refusal(error)));
  const title = el(
    "div.title",
    {},
    el("h1", {}, "Studies"),
    controls(filter, linkButton("New study", "#/new", "primary")),
  );
  return [title, list];
}
