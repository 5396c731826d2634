// Builds elements. Strings always become text nodes, so users' text is never parsed as markup.

function nodesOf(children) {
  return children.flat(Infinity).filter((child) => child != null && child !== false);
}

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

/** Replaces the children. Lists are flattened, and null and false are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...nodesOf(children));
  return node;
}

/** `el("p.note.small", {title: "..."}, "text")`; attributes named on... are listeners. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return furnish(node, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, onclick, style) {
  return el("button", { type: "button", class: style, onclick }, label);
}

export function submit(label) {
  return el("button.primary", { type: "submit" }, label);
}

export function field(label, control) {
  return el("label.field", {}, el("span", { title: label }, label), control);
}

export function input(attributes = {}) {
  return el("input", { autocomplete: "off", spellcheck: "false", ...attributes });
}

export function checkbox(label, attributes = {}) {
  return el("label.check", {}, input({ type: "checkbox", ...attributes }), label);
}

/** Each choice is a value, or a pair of a value and its label. */
export function select(choices, chosen, onchange, attributes = {}) {
  const options = choices.map((choice) => {
    const [value, label] = Array.isArray(choice) ? choice : [choice, choice];
    return el("option", { value: String(value), selected: value === chosen }, String(label));
  });
  return el(
    "select",
    { ...attributes, onchange: (event) => onchange?.(event.target.value) },
    options,
  );
}

export function card(title, hint, ...children) {
  const heading = el("header", {}, el("h2", {}, title), hint && el("p.hint", {}, hint));
  return el("section.card", {}, heading, children);
}

export function wide(node) {
  node.classList.add("wide");
  return node;
}

export function controls(...children) {
  return el("div.controls", {}, children);
}

/** Long text is cut short, and shown whole on hover. */
export function clipped(text) {
  return el("span.clipped", { title: text }, text);
}

export function badge(text) {
  return el("span.badge", { "data-kind": text }, text);
}

function cell(tag, content) {
  if (content instanceof HTMLTableCellElement) return content;
  return el(
    tag,
    { scope: tag === "th" && "col" },
    typeof content === "string" ? clipped(content) : content,
  );
}

export function row(cells) {
  return el(
    "tr",
    {},
    cells.map((content) => cell("td", content)),
  );
}

/** The body is a tbody, or a list of lists of cells. */
export function table(label, headings, body) {
  const head = el(
    "thead",
    {},
    el(
      "tr",
      {},
      headings.map((content) => cell("th", content)),
    ),
  );
  const rows = Array.isArray(body) ? el("tbody", {}, body.map(row)) : body;
  return el(
    "div.scroller",
    { tabindex: 0, role: "region", "aria-label": label },
    el("table", {}, head, rows),
  );
}

/** Pairs of a name and a value. */
export function facts(pairs) {
  return el(
    "dl.facts",
    {},
    pairs.map(([name, value]) => el("div", {}, el("dt", {}, clipped(name)), el("dd", {}, value))),
  );
}

/** Like `fill`, but the keyboard stays on the element that has the same `data-key`. */
export function refill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  const scrolled = node.querySelector(".scroller")?.scrollLeft;
  fill(node, children);
  if (scrolled) node.querySelector(".scroller")?.scrollTo(scrolled, 0);
  if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}
