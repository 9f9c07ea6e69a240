// All the verdicts, and the heading that the views of review share.

import { get, store } from "./api.js";
import { debounced, filler, h, route } from "./dom.js";
import { live } from "./live.js";
import { empty, pager, searchBox } from "./parts.js";
import { remember } from "./place.js";
import { reviewer, undo } from "./verdicts.js";

const TABS = { Queue: route("review"), "Random sample": route("review", { sample: "yes" }), Entities: route("suggestions"), History: route("history") };

export function reviewHeading(current) {
  const tabs = Object.entries(TABS).map(([name, href]) => h("a.chip", { href, "aria-current": name === current && "page" }, name));
  const oninput = (event) => localStorage.setItem("reviewer", event.target.value.trim());
  const onkeydown = (event) => event.key === "Enter" && event.target.blur();
  const name = h("input", { value: reviewer(), placeholder: "Your name", size: 12, oninput, onkeydown });
  return h("div.line.heading", h("div.title", h("h1", "Review"), h("div.chips", tabs)), !store.read_only && h("label.check.muted", "Reviewer", name));
}

export async function historyView(wanted) {
  const results = h("div.results");
  const fill = filler(results, () => listed(wanted));
  const box = searchBox("Search verdicts, reviewers and notes", wanted.text);
  const oninput = debounced(() => {
    remember("history", (wanted = { text: box.value }));
    fill();
  });
  await fill();
  return [reviewHeading("History"), h("div.filters", { role: "search", oninput }, box), live(results, fill)];
}

async function listed({ text, offset = 0 }) {
  const start = Number(offset);
  const entries = await get("history", { text, offset });
  if (!entries.length) return text ? empty("No verdicts match", "Try a name, or a reviewer.") : empty("No verdicts yet", "Each one is kept here, and can be undone.");
  const shown = entries.slice(0, store.page);
  const at = (first) => route("history", { text, offset: Math.max(first, 0) });
  const end = start + shown.length;
  return [h("ul.panel", shown.map(historyRow)), pager(start > 0 && at(start - store.page), `${start + 1}–${end}`, entries.length > shown.length && at(end))];
}

export function historyRow(entry) {
  const { decision, summary, claim, undone_by } = entry;
  const undone = undone_by !== null;
  const text = h("a.summary", { href: claim ? route("claim", { id: claim }) : null }, summary);
  const button = undone ? h("span.badge.loaded", `undone${undone_by && ` by ${undone_by}`}`) : !store.read_only && h("button.quiet", { onclick: () => undo(entry) }, "Undo");
  return h("li.line.verdict", { class: undone ? "undone" : `did-${decision}` }, h("div", text, h("div", signature(entry))), button);
}

export function signature({ number, reviewer, time, note, replaces }) {
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return h("span.meta", [`No. ${number}`, reviewer, when, replaces && `in place of ${replaces}`, note && `“${note}”`].filter(Boolean).join(" · "));
}
