// Results from a file or a spreadsheet's clipboard. The server reads them, first as a dry run.
import { action, notice, outcome, redrawing } from "../lib/actions.js";
import { button, card, controls, el, field, fill, input, select, table } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { cellsOf, labelsOf, NOTE, paramColumns, resultColumns, STATUS } from "./trial_columns.js";

const MOST_PREVIEWED = 100;
const PREVIEW_DIGITS = 10;
const CHARSETS = [
  ["", "UTF-8"],
  ["windows-1252", "Windows Western"],
  ["UTF-16", "UTF-16"],
];
const DECIMALS = [
  ["", "As written"],
  ["point", "Point: 1,234.5"],
  ["comma", "Comma: 1.234,5"],
];

function summaryOf({ trials, duplicates }) {
  return `${count(trials.length - duplicates, "row")} new or changed, ${count(duplicates)} already known`;
}

function previewOf(study, receipt) {
  const id = {
    label: "Trial",
    read: (trial) => (study.isWhole && !study.trial(trial.id) ? "new" : trial.id),
  };
  const columns = [id, STATUS, ...resultColumns(study.spec), ...paramColumns(study.spec), NOTE];
  const rows = receipt.trials
    .slice(0, MOST_PREVIEWED)
    .map((trial) => cellsOf(trial, columns, PREVIEW_DIGITS));
  return [
    notice(
      "info",
      `Nothing is stored yet: ${summaryOf(receipt)}.`,
      receipt.trials.length > MOST_PREVIEWED && ` These are the first ${MOST_PREVIEWED}.`,
    ),
    receipt.warnings.map((warning) => notice("warning", warning)),
    table("Preview", labelsOf(columns), rows),
  ];
}

export function uploadCard(study) {
  const preview = el("div.stack");
  const place = outcome();
  const check = redrawing(place, dryRun);
  const file = input({
    type: "file",
    accept: ".csv,.tsv,.txt,text/csv",
    onchange: () => choose(pasted),
  });
  // Without this, choosing the same file again after mending it would count as no change.
  file.onclick = clear;
  const pasted = el("textarea", { rows: 3, spellcheck: "false", oninput: () => choose(file) });
  const charset = select(CHARSETS, "", check);
  const decimal = select(DECIMALS, "", check);

  function choose(otherSource) {
    otherSource.value = "";
    check();
  }

  function clear() {
    file.value = pasted.value = "";
    fill(preview);
  }

  async function dryRun() {
    fill(preview);
    const [chosen] = file.files;
    if (!chosen && !pasted.value.trim()) return;
    // A copy, so that what is stored is what was previewed even if the file is saved again.
    const body = new Blob([chosen ? await chosen.arrayBuffer() : pasted.value]);
    const query = { charset: (chosen && charset.value) || null, decimal: decimal.value || null };
    const store = action(place, async () => {
      const receipt = await study.call("POST", "/tell", { body, query });
      clear();
      return `Stored: ${summaryOf(receipt)}.`;
    });
    const receipt = await study.call("POST", "/tell", { body, query: { ...query, dry_run: true } });
    fill(
      preview,
      previewOf(study, receipt),
      controls(button("Store these results", store, "primary"), button("Discard", clear)),
    );
  }

  return card(
    "Upload results",
    "A filled-in sheet, or earlier data with a column for each variable and output. You see a preview first.",
    el(
      "div.stack",
      {},
      controls(field("CSV file", file), field("Encoding", charset), field("Decimal mark", decimal)),
      field("Or paste cells, with their headings", pasted),
      preview,
    ),
    place,
  );
}
