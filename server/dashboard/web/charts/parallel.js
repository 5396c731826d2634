// Parallel coordinates: a line for each trial. Dragging along an axis filters them.
import { el, fill, svg } from "../lib/dom.js";
import { shorten, show } from "../lib/format.js";
import { objectivesOf, outputNames } from "../lib/spec.js";
import { extent, kindOf, leadersOf, lossOf, paramOf, resultOf, thin } from "../lib/trials.js";
import { axisOf } from "./axis.js";

const [HEIGHT, TOP, BOTTOM, MARGIN, LEAST_GAP] = [320, 36, 306, 76, 120];
const [MOST_LINES, MOST_AXES, MOST_LABELS] = [400, 40, 12];

const heightOf = (share) => BOTTOM - share * (BOTTOM - TOP);

function column(variable, read) {
  const axis = axisOf(variable);
  const ticks = axis.levels ? thin(axis.levels, MOST_LABELS) : axis.span(5);
  return {
    name: variable.name,
    ticks,
    axis,
    shareOf: (trial) => axis.share(read(trial, variable.name)),
  };
}

function columnsOf(spec, trials) {
  const outputs = outputNames(spec).flatMap((name) => {
    const [min, max] = extent(trials.map((trial) => resultOf(trial, name)));
    return min > max ? [] : [column({ name, min, max }, resultOf)];
  });
  const variables = spec.variables.slice(0, MOST_AXES).map((variable) => column(variable, paramOf));
  return [...variables, ...outputs.slice(0, MOST_AXES)];
}

/** Worst first, so that the best are drawn on top. */
function ranked(spec, trials) {
  const [objective] = objectivesOf(spec);
  const isGood = (trial) => (kindOf(trial) === "completed" ? 1 : 0);
  return [...trials].sort(
    (a, b) =>
      isGood(a) - isGood(b) || (objective ? lossOf(b, objective) - lossOf(a, objective) : 0),
  );
}

/** The line breaks where a variable does not exist. */
function pathOf(trial, columns) {
  let joined = false;
  return columns
    .map(({ x, shareOf }) => {
      const share = shareOf(trial);
      const move = joined ? "L" : "M";
      joined = Number.isFinite(share);
      return joined
        ? `${move}${x},${heightOf(Math.min(1.03, Math.max(-0.03, share))).toFixed(1)}`
        : "";
    })
    .join("");
}

function drawAxis({ name, x, ticks, axis }, room, brushes, onbrush) {
  const mark = svg("rect", { class: "brush", x: x - 6, width: 12 });
  const grip = svg("rect", {
    class: "grip",
    x: x - 16,
    y: TOP - 8,
    width: 32,
    height: BOTTOM - TOP + 16,
  });
  function brush(from, to) {
    const [low, high] = extent([from, to]);
    if (high - low > 3) brushes.set(name, [low, high]);
    else brushes.delete(name);
    mark.setAttribute("y", low);
    mark.setAttribute("height", brushes.has(name) ? high - low : 0);
    onbrush();
  }
  grip.onpointerdown = (down) => {
    const at = (event) => event.clientY - grip.ownerSVGElement.getBoundingClientRect().top;
    grip.setPointerCapture(down.pointerId);
    grip.onpointermove = (move) => brush(at(down), at(move));
    grip.onlostpointercapture = () => (grip.onpointermove = null);
    brush(0, 0);
  };
  if (brushes.has(name)) brush(...brushes.get(name));
  const labels = ticks.map((value) =>
    svg(
      "text",
      { class: "tick", x: x - 6, y: heightOf(axis.share(value)) + 4 },
      shorten(show(value, 3), 10),
    ),
  );
  const title = svg(
    "text",
    { class: "name", x, y: 16 },
    shorten(name, room),
    svg("title", {}, name),
  );
  return svg(
    "g",
    {},
    svg("line", { x1: x, x2: x, y1: TOP, y2: BOTTOM }),
    mark,
    labels,
    title,
    grip,
  );
}

export function parallelPlot(signal, study) {
  const picture = svg("svg", {
    class: "parallel",
    height: HEIGHT,
    role: "img",
    "aria-label": "Parallel coordinates",
  });
  const node = el("div.scroller", { tabindex: 0 }, picture);
  const brushes = new Map();

  function draw() {
    if (!node.clientWidth) return;
    const leaders = leadersOf(study);
    const leading = new Set(leaders.map(({ id }) => id));
    const others = study.trials.filter(
      ({ id, status }) => status === "completed" && !leading.has(id),
    );
    const trials = [...thin(ranked(study.spec, others), MOST_LINES), ...thin(leaders, MOST_LINES)];
    const columns = columnsOf(study.spec, trials);
    const gap = Math.max(
      LEAST_GAP,
      (node.clientWidth - 2 * MARGIN) / Math.max(1, columns.length - 1),
    );
    columns.forEach((entry, i) => (entry.x = Math.floor(MARGIN + i * gap)));
    const faintest = trials.length > 100 ? 0.12 : 0.3;
    const paths = trials.map((trial, rank) =>
      svg(
        "path",
        {
          class: leading.has(trial.id) ? "best" : kindOf(trial),
          d: pathOf(trial, columns),
          "stroke-opacity": faintest + 0.55 * ((rank + 1) / trials.length) ** 6,
        },
        svg("title", {}, `Trial ${trial.id}`),
      ),
    );
    const isKept = (trial) =>
      columns.every(({ name, shareOf }) => {
        if (!brushes.has(name)) return true;
        const [[low, high], share] = [brushes.get(name), shareOf(trial)];
        return share != null && heightOf(share) >= low && heightOf(share) <= high;
      });
    const dim = () =>
      paths.forEach((path, i) => path.classList.toggle("dimmed", !isKept(trials[i])));
    const room = Math.floor(Math.min(gap, 2 * MARGIN) / 8);
    picture.setAttribute("width", columns.at(-1).x + MARGIN);
    fill(
      picture,
      paths,
      columns.map((entry) => drawAxis(entry, room, brushes, dim)),
    );
  }

  const resizing = new ResizeObserver(() => requestAnimationFrame(draw));
  resizing.observe(node);
  signal.addEventListener("abort", () => resizing.disconnect());
  return { node, draw };
}
