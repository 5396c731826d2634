// A dialog to look at one trial, and to correct or cancel it.
import { form } from "../lib/actions.js";
import { button, controls, el, field, input, select, submit, table } from "../lib/dom.js";
import { readNumber, show } from "../lib/format.js";
import { outputNames, valueIn } from "../lib/spec.js";
import { cellsOf, labelsOf, NOTE, paramColumns, resultColumns, STATUS } from "./trial_columns.js";

/** An editor is {name, was, control, read}. */
function numberEditor(name, was) {
  const control = input({ name, value: was });
  return { name, was, control, read: () => readNumber(control.value, name) };
}

function choiceEditor(name, was, values) {
  const choices = [...new Set([was, ...values])];
  const control = select(
    choices.map((value, i) => [i, show(value, 15)]),
    0,
    null,
    { name },
  );
  return { name, was, control, read: () => choices[control.value] };
}

function paramEditor({ name, values, when }, trial) {
  const was = valueIn(trial.params, name);
  return values
    ? choiceEditor(name, was, when ? [...values, null] : values)
    : numberEditor(name, was);
}

/** Only what was changed is sent, so that nobody else's correction is undone. */
function changesIn(editors) {
  const changed = editors.filter(({ was, read }) => read() !== was);
  return changed.length
    ? Object.fromEntries(changed.map(({ name, read }) => [name, read()]))
    : undefined;
}

function group(legend, editors) {
  return el(
    "fieldset",
    {},
    el("legend", {}, legend),
    controls(editors.map(({ name, control }) => field(name, control))),
  );
}

function earlierValues(spec, { history }) {
  const columns = [
    { label: "Replaced", read: (earlier) => new Date(earlier.replaced_at).toLocaleString() },
    STATUS,
    ...resultColumns(spec),
    ...paramColumns(spec),
    NOTE,
  ];
  return (
    history.length > 0 &&
    el(
      "details",
      {},
      el("summary", {}, "Earlier values"),
      table(
        "Earlier values",
        labelsOf(columns),
        history.map((earlier) => cellsOf(earlier, columns)),
      ),
    )
  );
}

export function openCorrection(signal, study, trial) {
  const { spec } = study;
  const results = outputNames(spec).map((name) => numberEditor(name, valueIn(trial.results, name)));
  const params = spec.variables.map((variable) => paramEditor(variable, trial));
  const status = choiceEditor("status", trial.status, ["completed", "failed", "cancelled"]);
  const note = input({ name: "note", value: trial.note });

  async function save() {
    const body = { results: changesIn(results), params: changesIn(params), ...changesIn([status]) };
    if (note.value !== note.defaultValue.replace(/[\r\n]/g, "")) body.note = note.value;
    if (Object.values(body).some((part) => part !== undefined))
      await study.call("PATCH", `/trials/${trial.id}`, { body });
    dialog.close();
  }

  const dialog = el(
    "dialog",
    { "aria-label": `Trial ${trial.id}`, onclose: () => dialog.remove() },
    el("h2", {}, `Trial ${trial.id}`),
    el("p.hint", {}, "A correction keeps the earlier values in the trial's history."),
    form(
      save,
      group("Results", results),
      group("Settings, as they were run", params),
      controls(field("Status", status.control), field("Note", note)),
      earlierValues(spec, trial),
      controls(
        submit("Save correction"),
        button("Close", () => dialog.close()),
      ),
    ),
  );
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}
