// Shows the view that the address names. Its signal ends its work when it is left.
import { connection, hasToken, setToken } from "./lib/api.js";
import { button, fill } from "./lib/dom.js";
import { themeButton } from "./lib/theme.js";
import { newStudyView } from "./views/new_study.js";
import { playgroundView } from "./views/playground.js";
import { emptyState } from "./views/states.js";
import { studiesView } from "./views/studies.js";
import { studyView } from "./views/study.js";
import { tokenView } from "./views/token.js";

const routes = [
  [/^\/?$/, studiesView],
  [/^\/new$/, newStudyView],
  [/^\/playground$/, playgroundView],
  [/^\/studies\/([A-Za-z0-9][\w.-]*)(?:\/(\w*))?$/, studyView],
];

const main = document.querySelector("main");
const signOut = button(
  "Forget token",
  () => {
    setToken(null);
    location.reload(); // which also drops what the token has fetched
  },
  "quiet",
);
let leaving = new AbortController();

function show(view, ...parts) {
  const focus = document.activeElement.closest(".tabs") ? ".tabs [aria-current]" : "[autofocus]";
  leaving.abort();
  leaving = new AbortController();
  document.title = "krigd";
  signOut.hidden = !hasToken();
  fill(main, view(leaving.signal, ...parts));
  (main.querySelector(focus) ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function route() {
  const path = location.hash.slice(1);
  const [pattern, view] = routes.find(([candidate]) => candidate.test(path)) ?? [];
  if (view) show(view, ...path.match(pattern).slice(1));
  else show(() => emptyState("There is no such page", "A study is at /#/studies/NAME."));
}

connection.addEventListener("unauthorized", () => show(tokenView, route));
connection.addEventListener("reachable", ({ detail }) => {
  document.querySelector("#offline").hidden = detail;
});
addEventListener("hashchange", route);
fill(document.querySelector("#site-controls"), signOut, themeButton());
route();
