// The columns that tables of trials share. A column is {label, read, cell?}.
import { badge } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { namesOf, outputNames, valueIn } from "../lib/spec.js";
import { kindOf, paramOf } from "../lib/trials.js";

export const ID = { label: "Trial", read: ({ id }) => id };
export const STATUS = { label: "Status", read: kindOf, cell: (trial) => badge(kindOf(trial)) };
export const NOTE = { label: "Note", read: ({ note }) => note };

export function paramColumns(spec) {
  return namesOf(spec.variables).map((name) => ({
    label: name,
    read: (trial) => paramOf(trial, name),
  }));
}

export function resultColumns(spec) {
  return outputNames(spec).map((name) => ({
    label: name,
    read: (trial) => valueIn(trial.results, name),
  }));
}

export function labelsOf(columns) {
  return columns.map(({ label }) => label);
}

export function cellsOf(trial, columns, digits) {
  return columns.map(({ read, cell }) => cell?.(trial) ?? show(read(trial), digits));
}
