// Giving verdicts, and taking back those that were given in this tab.

import { post, store } from "./api.js";
import { h, modal, show } from "./dom.js";
import { refresh } from "./live.js";
import { tabList } from "./place.js";

export const given = tabList("given");
let busy = false;
let fading;

export function toast(...content) {
  const element = show(document.getElementById("toast"), content);
  clearTimeout(fading);
  fading = setTimeout(() => show(element), 7000);
}

export function reviewer() {
  return localStorage.getItem("reviewer") || store.reviewer;
}

/** Run an action unless another is under way, so that a verdict never lands on a claim not yet shown. */
export async function exclusively(action) {
  if (busy) return;
  busy = true;
  document.body.classList.add("busy");
  try {
    await action();
  } catch (error) {
    toast(h("span.trouble", error.message));
    await refresh().catch(() => {});
  } finally {
    busy = false;
    document.body.classList.remove("busy");
  }
}

/** What names a claim in a verdict. The server refuses it if the claim is no longer as it was shown. */
export function about(claim) {
  return { claim: claim.id, seen: claim.seen };
}

/** Give a verdict. If the ontology speaks against it, ask first. */
export function give(action, values) {
  return exclusively(() =>
    send(action, values).catch((error) => {
      if (!error.implausible) throw error;
      ask("Is that meant?", h("p.failure", error.message), "Do it anyway", action, () => ({ ...values, force: true }));
    }),
  );
}

/** A dialog that gives a verdict, with what `values` makes of its form. It stays open if that is refused. */
export function ask(title, content, label, action, values) {
  const trouble = h("div", { role: "alert" });
  const onsubmit = (event) => {
    event.preventDefault();
    const wanted = { force: event.submitter?.name === "force", ...values(Object.fromEntries(new FormData(form))) };
    exclusively(() =>
      send(action, wanted, () => dialog.close()).catch((error) => {
        show(trouble, h("p.failure.line", error.message, error.implausible && h("button", { name: "force" }, "Do it anyway")));
      }),
    );
  };
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = h("form", { onsubmit, oninput: () => show(trouble) }, content, h("div.actions", h("span.gap"), cancel, h("button.primary", label)), trouble);
  const dialog = modal(title, form);
  return form;
}

export function undo({ number, time }) {
  return exclusively(async () => {
    const own = given.read().find((verdict) => verdict.number === number);
    const forget = () => given.change((all) => all.filter((verdict) => verdict.number !== number));
    const entry = await post("undo", { verdict: number, time, reviewer: reviewer() }).finally(forget);
    toast(h("span", `Undone: ${told(entry)}`));
    await refresh({ undone: true, claim: own?.claim });
  });
}

export function undoLatest() {
  const latest = given.read().pop();
  if (store.read_only) return;
  if (latest) undo(latest);
  else toast(h("span", "You have no verdict to undo in this tab. ", h("a", { href: "#/history" }, "The history has them all.")));
}

async function send(action, values, recorded = () => {}) {
  const entry = await post(action, { ...values, reviewer: reviewer() });
  recorded();
  given.change((all) => [...all, { number: entry.number, time: entry.time, claim: values.claim }]);
  toast(h("span", told(entry)), h("button", { onclick: () => undo(entry) }, "Undo", h("kbd", { "aria-hidden": "true" }, "U")));
  await refresh({ action, entry });
}

function told({ summary, replaces, pending, undone_by }) {
  const later = pending ? " It takes effect when the command that is writing to the store next commits." : "";
  return `${summary}${replaces && undone_by === null ? `, in place of ${replaces}` : ""}.${later}`;
}
