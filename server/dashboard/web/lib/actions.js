// Runs what the user asked for, and says how it went.
import { el, fill } from "./dom.js";

/** A place for an action's result or its error. */
export function outcome() {
  return el("div.outcome", { "aria-live": "polite" });
}

export function notice(kind, ...children) {
  return el("p", { class: `notice ${kind}`, role: kind === "error" && "alert" }, children);
}

/** Wraps an async action, which may return a message. It does not start again while it runs. */
export function action(place, run) {
  let running = false;
  return async (...inputs) => {
    if (running) return;
    running = true;
    fill(place).ariaBusy = "true";
    try {
      const message = await run(...inputs);
      fill(place, message && notice("success", message));
    } catch (error) {
      if (error.name !== "AbortError") fill(place, notice("error", error.message));
    } finally {
      running = false;
      place.ariaBusy = "false";
    }
  };
}

export function form(run, ...children) {
  const place = outcome();
  const send = action(place, run);
  const onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  return el("form", { onsubmit }, children, place);
}

/** Wraps an async redraw. Calls that come while it runs are merged into one more run. */
export function redrawing(place, run) {
  const attempt = action(place, run);
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await attempt();
    }
    running = false;
  };
}
