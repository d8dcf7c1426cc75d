// The shell: signs in, draws the bar, and shows the page that the address names.

import { ApiError, get, post, remove } from "./lib/api.js";
import { fill, h } from "./lib/dom.js";
import { navigate } from "./lib/router.js";
import { empty, failure, toast } from "./lib/states.js";
import { signInForm } from "./sign-in.js";

/** @import { Me, Page } from "./lib/router.js" */

/**
 * @typedef {object} Place
 * @property {RegExp} path its group is the page's `id`
 * @property {string} title
 * @property {() => Promise<{ show: (page: Page) => Promise<unknown> }>} module
 * @property {string} tab the address of the tab that it is under
 * @property {Me["permissions"][number]} [needs]
 */

/** @type {Place[]} */
const PLACES = [
  {
    path: /^\/(?:alerts\/?)?$/,
    title: "Alerts",
    tab: "/",
    module: () => import("./pages/queue.js"),
  },
  {
    path: /^\/alerts\/([^/]+)$/,
    title: "Alert",
    tab: "/",
    module: () => import("./pages/alert.js"),
  },
  {
    path: /^\/explorer$/,
    title: "Explorer",
    tab: "/explorer",
    module: () => import("./pages/explorer.js"),
  },
  {
    path: /^\/orders$/,
    title: "Orders",
    tab: "/orders",
    module: () => import("./pages/orders.js"),
  },
  { path: /^\/tca$/, title: "TCA", tab: "/tca", module: () => import("./pages/tca.js") },
  {
    path: /^\/measures$/,
    title: "Measures",
    tab: "/measures",
    module: () => import("./pages/measures.js"),
  },
  {
    path: /^\/health$/,
    title: "Health",
    tab: "/health",
    needs: "HEALTH",
    module: () => import("./pages/health.js"),
  },
];

/** @type {Me | null} */
let me = null;
let visit = new AbortController();

/** @param {Me} person */
function enter(person) {
  me = person;
  show();
}

/** @param {string} [why] */
function leave(why) {
  me = null;
  visit.abort();
  document.title = "Sign in · Tapelake";
  fill(document.body, signInForm(enter, why));
  document.querySelector("input")?.focus();
}

async function show() {
  if (!me) {
    return;
  }
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const place = PLACES.find(({ path }) => path.test(location.pathname));
  const root = h("main");
  document.title = `${place?.title ?? "Not found"} · Tapelake`;
  fill(document.body, bar(me, place), root);
  if (!place) {
    fill(root, empty("There is no such page.", home()));
    return;
  }
  try {
    const id = decodeURIComponent(place.path.exec(location.pathname)?.[1] ?? "");
    const page = { root, id, query: new URLSearchParams(location.search), signal, me };
    const module = await place.module();
    signal.throwIfAborted();
    await module.show(page);
  } catch (error) {
    const isMissing = error instanceof ApiError && error.code === "NOT_FOUND";
    fill(root, failure(error, show), isMissing && h("p", { class: "way-out" }, home()));
  }
}

function home() {
  return h("a", { href: "/" }, "Go to the alerts");
}

/**
 * @param {Me} person
 * @param {Place | undefined} current
 */
function bar(person, current) {
  const tabs = PLACES.filter(({ path, tab }) => path.test(tab))
    .filter(({ needs }) => !needs || person.permissions.includes(needs))
    .map(({ tab, title }) =>
      h("a", { href: tab, "aria-current": tab === current?.tab && "page" }, title),
    );
  const desks = person.sees_all_desks ? "all desks" : person.desks.join(", ") || "no desk";
  const signOut = () =>
    remove("/v1/session").then(
      () => leave(),
      (error) => toast(error.message),
    );
  return h(
    "header",
    { class: "app-bar" },
    h(
      "a",
      { class: "brand", href: "/" },
      h("img", { src: "/assets/icon.svg", alt: "" }),
      "Tapelake",
    ),
    h("nav", {}, tabs),
    h("span", { class: "push" }, "Times in UTC"),
    h(
      "span",
      { class: "who" },
      h("strong", {}, person.name),
      ` · ${desks}`,
      !person.sees_clients && " · clients masked",
    ),
    h("button", { type: "button", onclick: signOut }, "Sign out"),
  );
}

async function start() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  /** @type {string | undefined} */
  let why;
  if (token) {
    history.replaceState(null, "", location.pathname + location.search);
    await post("/v1/session", { token }).catch((error) => {
      why = error.message;
    });
  }
  try {
    enter(await get("/v1/session"));
  } catch (error) {
    if (error instanceof ApiError && error.code === "NOT_SIGNED_IN") {
      leave(why);
    } else {
      fill(document.body, failure(error, start));
    }
  }
}

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  const isPage = link?.origin === location.origin && !link.pathname.startsWith("/v1/");
  if (isPage && isPlain && !link.target && !link.hash && !event.defaultPrevented) {
    event.preventDefault();
    navigate(link.href);
  }
});
// A link pasted over its own page changes only the fragment.
addEventListener("popstate", () => (location.hash.startsWith("#token=") ? start() : show()));
addEventListener("signed-out", () => me && leave("Your session has ended. Sign in again."));
start();
