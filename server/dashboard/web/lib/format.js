// Numbers and times, to and from the text that people read and type.
import { el } from "./dom.js";

export const NOTHING = "–";

export function show(value, digits = 5) {
  if (value == null) return NOTHING;
  if (typeof value !== "number") return String(value);
  const size = Math.abs(value);
  if (size < 1e7 && (Number.isInteger(value) || size >= 10 ** digits))
    return String(Math.round(value));
  if (Number.isSafeInteger(value) && value % 1000) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return size < 1e-3 || size >= 1e7 ? rounded.toExponential() : String(rounded);
}

export function percent(share) {
  return share == null ? NOTHING : `${Math.round(100 * share)}%`;
}

export function count(number, noun) {
  const digits = number.toLocaleString("en");
  return noun ? `${digits} ${noun}${number === 1 ? "" : "s"}` : digits;
}

export function shorten(text, most) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

function spanSince(time) {
  const seconds = Math.max(0, (Date.now() - Date.parse(time)) / 1000);
  const units = [
    [86400, "d"],
    [3600, "h"],
    [60, "min"],
  ];
  const [length, unit] = units.find(([size]) => seconds >= (size > 60 ? 2 : 1) * size) ?? [1, "s"];
  return `${Math.floor(seconds / length)} ${unit}`;
}

/** The time since a moment, which keeps itself up to date. */
export function elapsed(time, suffix = "") {
  if (!time) return NOTHING;
  const title = new Date(time).toLocaleString();
  return el("span", { title }, el("time", { datetime: time }, spanSince(time)), suffix);
}

setInterval(() => {
  for (const node of document.querySelectorAll("time")) node.textContent = spanSince(node.dateTime);
}, 1000);

/** A typed number, or null for none. A decimal comma is taken unless it could group thousands. */
export function readNumber(typed, what) {
  const text = typed.trim().replaceAll("−", "-");
  if (!text) return null;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    const [plain, pointed] = [text.replace(",", ""), text.replace(",", ".")];
    throw new Error(`${what}: "${text}" is ambiguous. Type ${plain} or ${pointed}.`);
  }
  const number = Number(text.replace(",", "."));
  if (!/^[\d.,e+-]+$/i.test(text) || !Number.isFinite(number)) {
    throw new Error(`${what}: "${text}" is not a number. Type one such as 12.5 or 3e-4.`);
  }
  return number;
}
