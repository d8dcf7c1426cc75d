import { post } from "./lib/api.js";
import { field, fill, h } from "./lib/dom.js";
import { failure } from "./lib/states.js";

/**
 * @param {(me: import("./lib/router.js").Me) => void} enter
 * @param {string} [why] the form is shown
 */
export function signInForm(enter, why) {
  const user = h("input", { name: "user", autocomplete: "username", required: true });
  const password = h("input", {
    name: "password",
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
  const problem = h("div", {}, why && failure(why));
  const button = h("button", { class: "primary" }, "Sign in");
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    try {
      enter(await post("/v1/session", { user: user.value, password: password.value }));
    } catch (error) {
      fill(problem, failure(error));
      password.select();
    }
    button.disabled = false;
  };
  return h(
    "form",
    { class: "sign-in panel stack", onsubmit },
    h("h1", { class: "brand" }, h("img", { src: "/assets/icon.svg", alt: "" }), "Tapelake"),
    field("User", user),
    field("Password", password),
    problem,
    button,
    h(
      "p",
      { class: "muted" },
      "The stack's owner signs in by the link that ",
      h("code", {}, "tapelake console"),
      " prints.",
    ),
  );
}
