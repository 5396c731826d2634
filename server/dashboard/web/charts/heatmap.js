// A grid of values as colours, below whatever series the chart has.
import { el, fill } from "../lib/dom.js";
import { show } from "../lib/format.js";
import { extent } from "../lib/trials.js";
import { plot } from "./plot.js";

// From dark to light at an even pace, so that it reads in grey and with any colour vision.
const RAMP = [
  [38, 30, 92],
  [44, 88, 150],
  [36, 146, 150],
  [122, 196, 112],
  [250, 232, 110],
];

function shade(share) {
  const place = share * (RAMP.length - 1);
  const stop = Math.min(RAMP.length - 2, Math.floor(place));
  return RAMP[stop].map((from, i) => from + (place - stop) * (RAMP[stop + 1][i] - from));
}

/** The first row goes at the bottom. */
function imageOf(rows, [low, high]) {
  const [width, height] = [rows[0].length, rows.length];
  const pixels = new ImageData(width, height);
  rows.forEach((values, y) =>
    values.forEach((value, x) => {
      const share = high > low ? (value - low) / (high - low) : 0.5;
      if (value != null)
        pixels.data.set([...shade(share), 255], 4 * ((height - 1 - y) * width + x));
    }),
  );
  const image = el("canvas", { width, height });
  image.getContext("2d").putImageData(pixels, 0, 0);
  return image;
}

export function heatmap(signal, label) {
  const chart = plot(signal, label, "tall");
  const ramp = el("span.ramp");
  ramp.style.background = `linear-gradient(to right, ${RAMP.map((stop) => `rgb(${stop})`)})`;
  const key = el("div.colour-key");
  const reading = el("span.reading");

  /** `nameCell(column, row)` says where the pointer is, and `describe` is as for `plot`. */
  function draw({ rows, range = extent(rows.flat()), smooth, nameCell }, describe) {
    const image = imageOf(rows, range);
    fill(
      key,
      el("span", {}, show(range[0], 3)),
      ramp,
      el("span", {}, show(range[1], 3)),
      fill(reading),
    );
    function backdrop({ ctx, chartArea: { left, top, width, height } }) {
      ctx.imageSmoothingEnabled = Boolean(smooth);
      ctx.drawImage(image, left, top, width, height);
    }
    function onHover({ x, y }, _, { chartArea: { left, bottom, width, height } }) {
      const column = Math.floor(((x - left) / width) * image.width);
      const row = Math.floor(((bottom - y) / height) * image.height);
      const value = rows[row]?.[column];
      fill(reading, value != null && `${show(value, 4)} at ${nameCell(column, row)}`);
    }
    chart.draw(() => ({ ...describe(), legend: false, backdrop, onHover }));
  }
  return { node: el("div", {}, chart.node, key), draw };
}
