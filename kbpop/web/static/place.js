// What a view keeps for Back, Forward and reload: its scroll position, and whatever it adds.

import { route } from "./dom.js";

const MOST = 100;
const places = new Map(JSON.parse(sessionStorage.getItem("places")));

history.scrollRestoration = "manual";
addEventListener("pagehide", () => sessionStorage.setItem("places", JSON.stringify([...places].slice(-MOST))));

/** The notes of this entry in the browser's history. */
export function here() {
  if (!history.state) history.replaceState(`${Date.now()}-${Math.random()}`, "");
  if (!places.has(history.state)) places.set(history.state, {});
  return places.get(history.state);
}

/** Put a view's state in the address, without loading the view again. */
export function remember(view, parameters) {
  if (location.hash.startsWith(`#/${view}`) || !location.hash) history.replaceState(history.state, "", route(view, parameters));
}

/** A list that lasts as long as the browser's tab. */
export function tabList(name) {
  const read = () => JSON.parse(sessionStorage.getItem(name)) ?? [];
  return { read, change: (edit) => sessionStorage.setItem(name, JSON.stringify(edit(read()))) };
}
