// Asks for the token when the server wants one.
import { form, notice } from "../lib/actions.js";
import { hasToken, setToken } from "../lib/api.js";
import { card, controls, el, field, input, submit } from "../lib/dom.js";

export function tokenView(_signal, resume) {
  const token = input({ type: "password", name: "token", required: true, autofocus: true });
  function enter() {
    if (/[^ -~]/.test(token.value.trim()))
      throw new Error("A token has only plain ASCII characters. Copy it again.");
    setToken(token.value.trim());
    resume();
  }
  return el(
    "div.narrow",
    {},
    card(
      "This server needs a token",
      "It is the value of KRIGD_TOKEN, or in the token file that krigd names when it starts. This tab keeps it until it is closed.",
      form(enter, controls(field("Token", token), submit("Continue"))),
      hasToken() && notice("error", "That token was not accepted."),
    ),
  );
}
