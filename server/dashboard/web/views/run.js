// A campaign by hand: ask for a plate of trials, and type in their results.
import { action, form, notice, outcome } from "../lib/actions.js";
import { download } from "../lib/api.js";
import {
  button,
  card,
  checkbox,
  controls,
  el,
  field,
  input,
  row,
  submit,
  table,
} from "../lib/dom.js";
import { count, readNumber } from "../lib/format.js";
import { namesOf, outputNames } from "../lib/spec.js";
import { cellsOf, ID, labelsOf, paramColumns } from "./trial_columns.js";
import { uploadCard } from "./upload.js";

const MOST_ROWS = 400;
const SETTING_DIGITS = 8;
/** Where the server's advice is a request to send, and the page has a button for it. */
const ADVICE = {
  paused: "The study is paused. Resume it to ask for trials.",
  budget_spent: "The budget is spent. Raise it under Settings to go on.",
};

function askCard(study) {
  const size = input({
    name: "count",
    type: "number",
    min: 1,
    max: 1000,
    value: 8,
    required: true,
  });
  const worker = input({ name: "worker", placeholder: "Optional" });
  const boxes = namesOf(study.spec.variables).map((name) => checkbox(name, { value: name }));
  async function ask() {
    const shared = boxes
      .map(({ control }) => control)
      .filter(({ checked }) => checked)
      .map(({ value }) => value);
    const body = { count: size.valueAsNumber, worker: worker.value.trim() || undefined, shared };
    const { trials } = await study.call("POST", "/ask", { body }).catch((error) => {
      throw new Error(ADVICE[error.code] ?? error.message);
    });
    return `${count(trials.length, "trial")} to run.`;
  }
  return card(
    "Ask for trials",
    "One, or a whole plate. They differ from one another and from those still pending.",
    form(
      ask,
      controls(field("How many", size), field("Who runs them", worker), submit("Ask")),
      el(
        "details",
        {},
        el("summary", {}, "Variables that take one value across the plate"),
        controls(boxes),
      ),
    ),
  );
}

function draftKey(study, id) {
  return `krigd.draft.${study.name}.${id}`;
}

/** What is typed in a row outlives a reload or a look at another tab, until it is saved. */
function keepDraft(key, node) {
  const inputs = [...node.querySelectorAll("input")];
  const state = ({ type }) => (type === "checkbox" ? "checked" : "value");
  const draft = new Map(JSON.parse(sessionStorage.getItem(key)));
  for (const control of inputs) control[state(control)] = draft.get(control.ariaLabel) ?? "";
  node.oninput = () =>
    sessionStorage.setItem(
      key,
      JSON.stringify(inputs.map((control) => [control.ariaLabel, control[state(control)]])),
    );
}

/** One pending trial's row. `record` gives what to tell, or null if it was left blank. */
function entry(trial, columns, outputs) {
  const named = (what) => ({ "aria-label": `${what} of trial ${trial.id}` });
  const results = outputs.map((name) => input({ class: "number", ...named(name) }));
  const failed = input({ type: "checkbox", ...named("Failure") });
  const note = input(named("Note"));
  function record() {
    const common = { id: trial.id, note: note.value || undefined };
    if (failed.checked) return { ...common, status: "failed" };
    const values = outputs.map((name, i) => [
      name,
      readNumber(results[i].value, `Trial ${trial.id}, ${name}`),
    ]);
    return values.some(([, value]) => value !== null)
      ? { ...common, results: Object.fromEntries(values) }
      : null;
  }
  const isTouched = () => failed.checked || results.some(({ value }) => value.trim());
  return {
    node: row([...cellsOf(trial, columns, SETTING_DIGITS), ...results, failed, note]),
    record,
    isTouched,
  };
}

function entryCard(signal, study) {
  const columns = [ID, ...paramColumns(study.spec)];
  const outputs = outputNames(study.spec);
  const entries = new Map();
  const rows = el("tbody");
  const none = el("p.hint", {}, "Nothing is pending. Ask for trials above.");
  const overflow = notice("info", `These are the first ${MOST_ROWS}. The download has them all.`);
  const place = outcome();

  function showSheet() {
    none.hidden = entries.size > 0;
    sheet.hidden = !none.hidden;
  }

  function forget(id) {
    entries.get(id)?.node.remove();
    entries.delete(id);
    sessionStorage.removeItem(draftKey(study, id));
  }

  // Rows are added and removed one by one, so that news never wipes what is being typed.
  function follow() {
    const waiting = study.trials.filter(
      ({ status }) => status === "pending" || status === "expired",
    );
    const shown = new Map(waiting.slice(0, MOST_ROWS).map((trial) => [trial.id, trial]));
    for (const [id, { isTouched }] of entries) if (!shown.has(id) && !isTouched()) forget(id);
    for (const [id, trial] of shown) {
      if (entries.has(id)) continue;
      entries.set(id, entry(trial, columns, outputs));
      keepDraft(draftKey(study, id), rows.appendChild(entries.get(id).node));
    }
    showSheet();
    overflow.hidden = waiting.length <= MOST_ROWS;
  }

  async function tell() {
    const trials = [...entries.values()].map(({ record }) => record()).filter(Boolean);
    if (!trials.length)
      throw new Error("Type a result, or mark a trial as failed. Blank rows stay pending.");
    const { warnings } = await study.call("POST", "/tell", { body: { trials } });
    for (const { id } of trials) forget(id);
    showSheet();
    return [`Saved ${count(trials.length, "result")}.`, ...warnings].join(" ");
  }

  const save = action(place, () =>
    download(`${study.path}/trials`, { status: "pending" }, `${study.name}-pending.csv`),
  );
  const sheet = el(
    "div.stack",
    {},
    table("Pending trials", [...labelsOf(columns), ...outputs, "Failed", "Note"], rows),
    overflow,
    controls(submit("Save results"), button("Download as a sheet to fill in", save)),
  );
  study.on("results", signal, follow);
  return card(
    "Type in results",
    "A blank row stays pending. A blank cell in a filled row means not measured.",
    form(tell, none, sheet),
    place,
  );
}

export function runTab(signal, study) {
  return el("div.stack", {}, askCard(study), entryCard(signal, study), uploadCard(study));
}
