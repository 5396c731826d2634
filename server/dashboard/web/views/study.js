// One study's frame: its name, its actions and its tabs.
import { action, notice, outcome } from "../lib/actions.js";
import { download } from "../lib/api.js";
import { button, controls, el, fill } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { openStudy, totalOf } from "../lib/live_study.js";
import { modelTab } from "./model.js";
import { overviewTab } from "./overview.js";
import { runTab } from "./run.js";
import { settingsTab } from "./settings.js";
import { loading, refusal } from "./states.js";
import { stateBadge } from "./summary.js";
import { trialsTab } from "./trials.js";

const TABS = new Map([
  ["", ["Overview", overviewTab]],
  ["trials", ["Trials", trialsTab]],
  ["model", ["Model", modelTab]],
  ["run", ["Ask and tell", runTab]],
  ["settings", ["Settings", settingsTab]],
]);

function tabLinks(study, current) {
  return el(
    "nav.tabs",
    { "aria-label": "Study" },
    [...TABS].map(([key, [label]]) =>
      el(
        "a",
        {
          href: `#/studies/${study.name}${key && "/"}${key}`,
          "aria-current": key === current && "page",
        },
        label,
      ),
    ),
  );
}

function heading(signal, study) {
  const state = el("span");
  const place = outcome();
  const isPaused = () => study.status.state === "paused";
  const pause = button(
    "Pause",
    action(place, async () => {
      await study.call("PATCH", "", { body: { state: isPaused() ? "running" : "paused" } });
    }),
  );
  const save = button(
    "Download CSV",
    action(place, () => download(`${study.path}/trials`, {}, `${study.name}.csv`)),
  );
  const actions = controls(pause, save);
  actions.hidden = true;
  study.on("change", signal, () => {
    fill(state, stateBadge(study.status, study.spec.budget));
    fill(pause, isPaused() ? "Resume" : "Pause");
    actions.hidden = false;
  });
  return [el("div.title", {}, el("h1", {}, study.name), state, actions), place];
}

function partialNotice(signal, study) {
  const text = el("span");
  const place = outcome();
  const load = action(place, () =>
    study.loadAll((loaded) => fill(text, `Loaded ${count(loaded, "trial")}…`)),
  );
  const node = el("div", { hidden: true }, notice("info", text, button("Load all", load)), place);
  study.on("change", signal, () => {
    node.hidden = study.isWhole;
    const total = count(totalOf(study.status.counts));
    fill(
      text,
      `Charts and tables show the newest ${count(study.trials.length)} of ${total} trials.`,
    );
  });
  return node;
}

/** A tab is built for one spec, and built again if that is edited. */
function tabBody(signal, study, tab) {
  const body = el("div", {}, loading());
  let spec = null;
  let replaced = new AbortController();
  signal.addEventListener("abort", () => replaced.abort());
  study.on("change", signal, () => {
    if (study.spec === spec) return;
    spec = study.spec;
    replaced.abort();
    replaced = new AbortController();
    fill(body, tab(replaced.signal, study));
  });
  return body;
}

export function studyView(signal, name, wanted) {
  document.title = `${name} · krigd`;
  const key = TABS.has(wanted) ? wanted : "";
  const page = el("div");
  const study = openStudy(name, signal, (error) => fill(page, refusal(error)));
  return fill(
    page,
    heading(signal, study),
    tabLinks(study, key),
    partialNotice(signal, study),
    tabBody(signal, study, TABS.get(key)[1]),
  );
}
