import { fill } from "../lib/dom.js";
import { empty } from "../lib/states.js";

/** @param {import("../lib/router.js").Page} page */
export async function show(page) {
  fill(page.root, empty("This page is not built yet."));
}
