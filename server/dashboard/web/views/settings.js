// A study's spec, its limits, and its removal.
import { form } from "../lib/actions.js";
import { card, controls, el, field, input, submit, table } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { conditionsOf } from "../lib/spec.js";

const LIMITS = [
  ["budget", "Budget, in trials"],
  ["max_pending", "Most pending at once"],
  ["lease_seconds", "Lease, in seconds"],
];

function variableCells({ name, type, min, max, step, scale, values, when }) {
  const range = values?.map((value) => show(value)).join(", ") ?? `${show(min)} to ${show(max)}`;
  const remarks = [
    scale === "log" && "log scale",
    step != null && `in steps of ${show(step)}`,
    ...conditionsOf(when).map(([other, levels]) => `when ${other} is ${levels.join(" or ")}`),
  ];
  return [name, type, el("td.fill", {}, [range, ...remarks.filter(Boolean)].join("; "))];
}

function limitsCard(study) {
  const inputs = LIMITS.map(([name]) =>
    input({
      name,
      type: "number",
      min: 0,
      step: "any",
      placeholder: "None",
      value: study.spec[name],
    }),
  );
  async function save() {
    const body = Object.fromEntries(
      inputs.map(({ name, value }) => [name, value ? Number(value) : null]),
    );
    await study.call("PATCH", "", { body });
  }
  return card(
    "Limits",
    "They hold back asks. A result is always accepted.",
    form(
      save,
      controls(
        inputs.map((control, i) => field(LIMITS[i][1], control)),
        submit("Save limits"),
      ),
    ),
  );
}

function removalCard(study) {
  const confirmation = input({ name: "confirm", required: true });
  async function remove() {
    if (confirmation.value.trim() !== study.name)
      throw new Error(`Type ${study.name} to delete this study.`);
    await study.call("DELETE", "", { query: { confirm: study.name } });
    location.hash = "#/";
  }
  return card(
    "Delete this study",
    "Its results go with it, for good. Download the CSV first.",
    form(
      remove,
      controls(field("Type the study's name", confirmation), el("button.danger", {}, "Delete")),
    ),
  );
}

export function settingsTab(_signal, study) {
  const variables = table(
    "Variables",
    ["Name", "Type", "Values"],
    study.spec.variables.map(variableCells),
  );
  const json = el(
    "details",
    {},
    el("summary", {}, "The whole spec, as JSON"),
    el("pre", {}, JSON.stringify(study.spec, null, 2)),
  );
  return el(
    "div.stack",
    {},
    card("Variables", null, variables, json),
    limitsCard(study),
    removalCard(study),
  );
}
