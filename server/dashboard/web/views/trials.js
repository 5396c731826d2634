// Every trial in a table that sorts and filters.
import { clipped, controls, el, field, input, refill, select, table } from "../lib/dom.js";
import { count, elapsed } from "../lib/format.js";
import { kindOf, leadersOf } from "../lib/trials.js";
import { openCorrection } from "./correction.js";
import { cellsOf, ID, NOTE, paramColumns, resultColumns, STATUS } from "./trial_columns.js";

const PAGE = 50;
const KINDS = [
  ["", "All"],
  ["best", "★ best"],
  "completed",
  "infeasible",
  "failed",
  "pending",
  "expired",
  "cancelled",
];
const collator = new Intl.Collator(undefined, { numeric: true });

function columnsOf(signal, study, isLeader) {
  const opener = (trial) =>
    el(
      "button.link",
      {
        type: "button",
        "data-key": `trial-${trial.id}`,
        "aria-label": `Open trial ${trial.id}`,
        onclick: () => openCorrection(signal, study, trial),
      },
      String(trial.id),
      isLeader(trial) && el("span.star", { title: "No trial is better" }, " ★"),
    );
  return [
    { ...ID, cell: opener },
    STATUS,
    ...resultColumns(study.spec),
    ...paramColumns(study.spec),
    { label: "Why", read: ({ origin }) => origin },
    { label: "Worker", read: ({ worker }) => worker },
    {
      label: "Ended",
      read: (trial) => trial.completed_at,
      cell: (trial) => elapsed(trial.completed_at, " ago"),
    },
    NOTE,
  ];
}

/** Trials without a value come last either way. */
function sorted(trials, read, direction) {
  const compare = (a, b) =>
    typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b);
  return trials
    .map((trial) => [read(trial), trial])
    .sort(([a], [b]) =>
      a == null || b == null ? (a == null) - (b == null) : direction * compare(a, b),
    )
    .map(([, trial]) => trial);
}

function mentions(trial, text) {
  const searched = () => [
    trial.id,
    trial.worker,
    trial.key,
    trial.note,
    ...Object.values(trial.params),
  ];
  return !text || searched().join("\n").toLowerCase().includes(text);
}

export function trialsTab(signal, study) {
  let leading = new Set();
  const isLeader = ({ id }) => leading.has(id);
  const columns = columnsOf(signal, study, isLeader);
  const view = { column: 0, direction: -1, page: 0, kind: "", text: "" };
  const body = el("div");

  function change(settings) {
    Object.assign(view, { page: 0 }, settings);
    draw();
  }

  function heading({ label }, column) {
    const order = column === view.column && (view.direction > 0 ? "ascending" : "descending");
    const onclick = () => change({ column, direction: order === "ascending" ? -1 : 1 });
    return el(
      "th",
      { scope: "col", "aria-sort": order },
      el("button.sort", { type: "button", "data-key": `sort-${column}`, onclick }, clipped(label)),
    );
  }

  function pager(total) {
    const first = view.page * PAGE;
    const step = (label, by, possible) =>
      Object.assign(
        el(
          "button",
          { type: "button", "data-key": label, onclick: () => change({ page: view.page + by }) },
          label,
        ),
        { disabled: !possible },
      );
    const text = total
      ? `${count(first + 1)}–${count(Math.min(total, first + PAGE))} of ${count(total)}`
      : "No trials to show";
    return el(
      "div.pager",
      {},
      el("span.hint", {}, text),
      step("Previous", -1, first > 0),
      step("Next", 1, first + PAGE < total),
    );
  }

  function draw() {
    const isWanted = (trial) =>
      ["", trial.status, kindOf(trial), isLeader(trial) && "best"].includes(view.kind);
    const found = study.trials.filter((trial) => isWanted(trial) && mentions(trial, view.text));
    view.page = Math.min(view.page, Math.max(0, Math.ceil(found.length / PAGE) - 1));
    const page = sorted(found, columns[view.column].read, view.direction).slice(
      view.page * PAGE,
      (view.page + 1) * PAGE,
    );
    const rows = page.map((trial) => cellsOf(trial, columns));
    refill(
      body,
      el("section.card.flush", {}, table("Trials", columns.map(heading), rows)),
      pager(found.length),
    );
  }

  study.on("results", signal, () => {
    leading = new Set(leadersOf(study).map(({ id }) => id));
    draw();
  });
  const oninput = ({ target }) => change({ text: target.value.trim().toLowerCase() });
  return el(
    "div.stack",
    {},
    controls(
      field(
        "Status",
        select(KINDS, "", (kind) => change({ kind })),
      ),
      field("Search", input({ type: "search", placeholder: "Worker, note, value…", oninput })),
      el("p.hint", {}, "Open a trial by its number to correct or cancel it."),
    ),
    body,
  );
}
