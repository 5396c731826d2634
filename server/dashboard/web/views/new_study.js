// The form that creates a study. The server judges the spec; this only turns text into values.
import { form } from "../lib/actions.js";
import { call } from "../lib/api.js";
import { button, card, checkbox, controls, el, field, input, select, submit } from "../lib/dom.js";
import { readNumber } from "../lib/format.js";

const TYPES = [
  ["float", "Number"],
  ["int", "Whole number"],
  ["categorical", "Choice"],
  ["ordinal", "Ordered choice"],
];
const ROLES = [
  ["minimize", "Minimize"],
  ["maximize", "Maximize"],
  ["limit", "Keep within limits"],
  ["target", "Hit a target"],
  ["model", "Only model"],
];

/** `read(owner)` names the owner in an error, and gives undefined for a blank. */
function numberField(label, name, required = false) {
  const control = input({ name, class: "number", required });
  return {
    node: field(label, control),
    read: (owner) => readNumber(control.value, `${owner}, ${label}`) ?? undefined,
  };
}

/** Fields that exist only for some choices. Disabled ones are not validated. */
function onlyFor(choice, values, ...fields) {
  const node = el("fieldset.inline", {}, fields);
  const follow = () => (node.hidden = node.disabled = !values.includes(choice.value));
  choice.addEventListener("change", follow);
  follow();
  return node;
}

/** Levels are numbers only if all are written as plain numbers, so that lot 007 keeps its name. */
function readLevels(text) {
  const words = text
    .split(text.includes(";") ? ";" : ",")
    .map((word) => word.trim())
    .filter(Boolean);
  return words.every((word) => /^-?(0|[1-9]\d{0,14})(\.\d+)?(e-\d+)?$/.test(word))
    ? words.map(Number)
    : words;
}

function variableRow() {
  const name = input({ name: "variable", required: true });
  const type = select(TYPES, "float", null, { name: "type" });
  const [min, max, step] = [
    numberField("From", "min", true),
    numberField("To", "max", true),
    numberField("Step", "step"),
  ];
  const log = checkbox("Log scale");
  const values = input({
    name: "values",
    class: "long",
    required: true,
    placeholder: "water, ethanol, toluene",
  });
  function read() {
    const common = { name: name.value.trim(), type: type.value };
    if (!values.matches(":disabled")) return { ...common, values: readLevels(values.value) };
    const [from, to, by] = [min, max, step].map((number) => number.read(common.name));
    return {
      ...common,
      min: from,
      max: to,
      step: by,
      scale: log.control.checked ? "log" : undefined,
    };
  }
  const fields = [
    field("Name", name),
    field("Type", type),
    onlyFor(type, ["float", "int"], min.node, max.node, step.node, log),
    onlyFor(
      type,
      ["categorical", "ordinal"],
      field("Values, between commas or semicolons", values),
    ),
  ];
  return { fields, read };
}

/** `read` gives the list of the spec that the output belongs in, and its entry. */
function outputRow() {
  const label = input({ name: "output", required: true });
  const role = select(ROLES, "minimize", null, { name: "role" });
  const [min, max] = [numberField("At least", "least"), numberField("At most", "most")];
  const [equals, tolerance] = [
    numberField("Target", "equals", true),
    numberField("Tolerance", "tolerance", true),
  ];
  function read() {
    const name = label.value.trim();
    if (role.value === "model") return ["outputs", { name }];
    if (role.value === "limit")
      return ["constraints", { name, min: min.read(name), max: max.read(name) }];
    if (role.value === "target")
      return ["constraints", { name, equals: equals.read(name), tolerance: tolerance.read(name) }];
    return ["objectives", { name, goal: role.value }];
  }
  const fields = [
    field("Name", label),
    field("Aim", role),
    onlyFor(role, ["limit"], min.node, max.node),
    onlyFor(role, ["target"], equals.node, tolerance.node),
  ];
  return { fields, read };
}

function rowList(makeRow, addLabel) {
  const readers = new Map();
  const rows = el("div.rows");
  const adder = button(addLabel, () => add().querySelector("input").focus());
  function add() {
    const { fields, read } = makeRow();
    const node = controls(
      fields,
      button(
        "Remove",
        () => {
          readers.delete(node);
          node.remove();
          adder.focus();
        },
        "quiet remove",
      ),
    );
    readers.set(node, read);
    return rows.appendChild(node);
  }
  add();
  return {
    nodes: [rows, controls(adder)],
    read: () => [...readers.values()].map((read) => read()),
  };
}

export function newStudyView() {
  const name = input({
    name: "study",
    required: true,
    autofocus: true,
    class: "long",
    maxlength: 128,
    pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]*",
    title: "Letters, digits, dots, dashes and underscores, with no spaces",
  });
  const budget = input({ name: "budget", type: "number", min: 1, placeholder: "None" });
  const variables = rowList(variableRow, "Add a variable");
  const outputs = rowList(outputRow, "Add an output");

  async function create() {
    const body = {
      variables: variables.read(),
      budget: budget.value ? budget.valueAsNumber : undefined,
    };
    for (const [list, entry] of outputs.read()) (body[list] ??= []).push(entry);
    await call("PUT", `/${name.value}`, { body });
    location.hash = `#/studies/${name.value}/run`;
  }

  return [
    el("div.title", {}, el("h1", {}, "New study")),
    form(
      create,
      card(
        "Study",
        "Its name is part of its address: letters, digits, dots, dashes and underscores.",
        controls(field("Name", name), field("Budget, in trials", budget)),
      ),
      card("Variables", "What you can set, in your own units.", variables.nodes),
      card(
        "Outputs",
        "What you measure. Several to minimize or maximize make a Pareto search.",
        outputs.nodes,
      ),
      controls(submit("Create study")),
    ),
  ];
}
