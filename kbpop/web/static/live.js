// Keeping the view in step with the store, whoever changes that.

import { get, refreshStore, store } from "./api.js";

const EVERY = 2000; // milliseconds
const refreshers = new WeakMap();

/** Let `refresh` show the store's changes in an element. The innermost such element is asked. */
export function live(element, refresh) {
  element.dataset.live = "";
  refreshers.set(element, refresh);
  return element;
}

/** `change` is the verdict that this page has just given or undone, if that is the cause. */
export async function refresh(change) {
  await refreshStore();
  await refreshers.get([...document.querySelectorAll("[data-live]")].pop())(change);
}

/** Nothing moves while the person is in a dialog, or has words selected. */
export async function watch() {
  const engaged = () => document.hidden || document.querySelector("dialog[open], body.busy, [aria-busy=true]") || !getSelection().isCollapsed;
  try {
    if (!engaged() && (await get("version")) !== store.version && !engaged()) await refresh();
  } catch {
    // The server is away. The next thing that the person asks for says so.
  }
  setTimeout(watch, EVERY);
}
