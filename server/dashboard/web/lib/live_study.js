// A copy of one study that follows the server. It reads only the status and the trials, so it
// never causes a fit.
import { call, pages, watch } from "./api.js";

const NEWEST = 3000;
const PAGE = 3000;

export function totalOf(counts) {
  return Object.values(counts).reduce((sum, count) => sum + count, 0);
}

/** Announces "change" for any news, "results" for what could alter the model, and "refused". */
class LiveStudy extends EventTarget {
  status = null;
  /** Why the study can no longer be followed. */
  refusal = null;
  /** In order of id. Of a large study, the newest and the pending ones, until `loadAll`. */
  trials = [];
  #byId = new Map();
  #signal;

  constructor(name, signal) {
    super();
    this.name = name;
    this.path = `/${name}`;
    this.#signal = signal;
    watch(
      this.path,
      signal,
      (status) => this.#follow(status),
      (error) => {
        this.refusal = error;
        this.dispatchEvent(new Event("refused"));
      },
    );
  }

  get spec() {
    return this.status.spec;
  }

  get isWhole() {
    return this.trials.length >= totalOf(this.status.counts);
  }

  trial(id) {
    return this.#byId.get(id);
  }

  /** Calls the listener at each "change" or "results", and now if the study has loaded. */
  on(type, signal, listener) {
    this.addEventListener(type, listener, { signal });
    if (this.status) listener();
  }

  call(method, suffix, options) {
    return call(method, this.path + suffix, options);
  }

  async loadAll(onprogress) {
    const status = this.status;
    await this.#load({}, () => onprogress(this.#byId.size));
    // A page read early may have replaced a trial that changed meanwhile.
    await this.#load({ since: status.revision });
    this.#publish(this.status, true);
  }

  async #follow(status) {
    const known = this.status;
    const succeeds = known?.created_at === status.created_at && known.revision < status.revision;
    const sameSpec = succeeds && JSON.stringify(known.spec) === JSON.stringify(status.spec);
    const flooded = succeeds && totalOf(status.counts) - totalOf(known.counts) > NEWEST;
    if (known?.revision === status.revision) return;
    if (sameSpec && !flooded) {
      this.#publish({ ...status, spec: known.spec }, await this.#load({ since: known.revision }));
    } else {
      await this.#loadNewest(totalOf(status.counts));
      this.#publish(sameSpec ? { ...status, spec: known.spec } : status, true);
    }
  }

  async #loadNewest(total) {
    this.#byId = new Map();
    if (total <= NEWEST) return this.#load({});
    // Ids are consecutive, but start above those of a deleted study of the same name.
    const { trials } = await this.call("GET", "/trials", {
      query: { limit: 1 },
      signal: this.#signal,
    });
    const after = trials[0].id - 1 + total - NEWEST;
    return Promise.all([this.#load({ after }), this.#load({ status: "pending" })]);
  }

  /** Returns whether any trial is new or altered, as one is not by a heartbeat. */
  async #load(query, onpage) {
    let altered = false;
    for await (const page of pages(
      `${this.path}/trials`,
      { ...query, limit: PAGE },
      this.#signal,
    )) {
      for (const trial of page.trials) {
        altered ||= JSON.stringify(this.#byId.get(trial.id)) !== JSON.stringify(trial);
        this.#byId.set(trial.id, trial);
      }
      onpage?.();
    }
    return altered;
  }

  #publish(status, altered) {
    this.status = status;
    if (altered) this.trials = [...this.#byId.values()].sort((a, b) => a.id - b.id);
    this.dispatchEvent(new Event("change"));
    if (altered) this.dispatchEvent(new Event("results"));
  }
}

let held = null;

/** Follows a study until the signal. A view that takes over at once gets the same copy. */
export function openStudy(name, signal, onrefusal) {
  if (held?.study.name !== name || held.study.refusal) {
    const following = new AbortController();
    held = { following, study: new LiveStudy(name, following.signal) };
  }
  const own = Object.assign(held, { signal });
  signal.addEventListener("abort", () =>
    queueMicrotask(() => {
      if (own.signal !== signal) return;
      own.following.abort();
      if (held === own) held = null;
    }),
  );
  own.study.addEventListener("refused", () => onrefusal(own.study.refusal), { signal });
  return own.study;
}
