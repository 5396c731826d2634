// The public HTTP API. Paths are relative, so the page also works below a proxy's prefix.
import { el } from "./dom.js";

const TOKEN_KEY = "krigd.token";
const WAIT_SECONDS = 25;
const LEAST_GAP_MS = 200;
const RETRY_MS = 2000;

/** Announces "unauthorized", and "reachable" with a boolean detail. */
export const connection = new EventTarget();

class ApiError extends Error {
  constructor(status, { code, detail }) {
    super(detail[0].toUpperCase() + detail.slice(1));
    Object.assign(this, { status, code });
  }
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

export function setToken(token) {
  if (token) sessionStorage.setItem(TOKEN_KEY, token);
  else sessionStorage.removeItem(TOKEN_KEY);
}

/** A Blob is sent as CSV, byte for byte, and any other body as JSON. */
async function send(method, path, { body, query = {}, signal } = {}) {
  const headers = {};
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem(TOKEN_KEY)}`;
  if (body) headers["Content-Type"] = body instanceof Blob ? "text/csv" : "application/json";
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  const response = await fetch(`v1/studies${path}?${search}`, {
    method,
    headers,
    signal,
    cache: "no-store",
    body: body instanceof Blob ? body : JSON.stringify(body),
  }).catch((error) => {
    if (signal?.aborted) throw error;
    throw new ApiError(0, { detail: "the request did not reach krigd. Is it running?" });
  });
  if (response.ok) return response;
  if (response.status === 401 && !signal?.aborted)
    connection.dispatchEvent(new Event("unauthorized"));
  const unexplained = { detail: `the server answered with status ${response.status}` };
  throw new ApiError(response.status, await response.json().catch(() => unexplained));
}

export async function call(method, path, options) {
  const response = await send(method, path, options);
  return response.status === 204 ? null : response.json();
}

/** A plain link could not carry the token. */
export async function download(path, query, fileName) {
  const response = await send("GET", path, { query: { ...query, format: "csv" } });
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Every page of a list of trials or studies, from `query.after` on. */
export async function* pages(path, query, signal) {
  let after = query.after;
  do {
    const page = await call("GET", path, { query: { ...query, after }, signal });
    yield page;
    after = page.next;
  } while (after != null);
}

function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

function untilVisible() {
  return new Promise((resume) => {
    if (document.hidden) document.addEventListener("visibilitychange", resume, { once: true });
    else resume();
  });
}

/** A browser has only six connections to a server, so a hidden tab gives its own up. */
async function waitForChange(path, since, signal) {
  await untilVisible();
  const waiting = new AbortController();
  const giveUp = () => waiting.abort();
  document.addEventListener("visibilitychange", giveUp, { signal: waiting.signal });
  signal.addEventListener("abort", giveUp, { signal: waiting.signal });
  try {
    signal.throwIfAborted();
    return await call("GET", path, {
      query: { since, wait: WAIT_SECONDS },
      signal: waiting.signal,
    });
  } catch (error) {
    if (!waiting.signal.aborted) throw error;
    return null;
  } finally {
    giveUp();
  }
}

/** Awaits `onchange` with each new state of a status or the list, until the signal or a refusal. */
export async function watch(path, signal, onchange, onrefusal) {
  const announce = (detail) => connection.dispatchEvent(new CustomEvent("reachable", { detail }));
  let revision = null;
  while (!signal.aborted) {
    try {
      const state = await (revision === null
        ? call("GET", path, { signal })
        : waitForChange(path, revision, signal));
      announce(true);
      if (state && state.revision !== revision) await onchange(state);
      revision = state?.revision ?? revision;
      await pause(LEAST_GAP_MS);
    } catch (error) {
      if (signal.aborted) return;
      if (error.status >= 400 && error.status < 500) return onrefusal(error);
      if (!(error instanceof ApiError)) reportError(error);
      announce(false);
      revision = null;
      await pause(RETRY_MS);
    }
  }
}
