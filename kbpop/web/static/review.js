// The queue: one claim at a time, judged with one key. It is either the most urgent claims, or a random sample.

import { get, store } from "./api.js";
import { claimCard } from "./claim.js";
import { filler, h, route } from "./dom.js";
import { historyRow, reviewHeading } from "./history.js";
import { live } from "./live.js";
import { empty, keyed, noDocuments, relationSelect, section, standing, triple } from "./parts.js";
import { remember, tabList } from "./place.js";
import { exclusively, toast } from "./verdicts.js";

const TIME_TO_NOTICE = 1200; // milliseconds

export async function reviewView({ claim: first, relation, document, sample }) {
  const filter = { relation, document, sample };
  const skipped = tabList(`skipped ${route("review", filter)}`);
  let shown; // the claim on the card, with all that is shown of it

  const move = (edit, id) => () =>
    exclusively(() => {
      skipped.change(edit);
      return fill(id);
    });

  const body = h("div.columns");
  const fill = filler(body, async (pinned) => {
    const passed = skipped.read();
    const [queue, latest, precision, kept] = await Promise.all([
      get("queue", { ...filter, skipped: passed.length }),
      get("history", { size: 4 }),
      get("precision"),
      pinned && get("claim", { id: pinned }).catch(() => null),
    ]);
    const waiting = queue.filter((claim) => !passed.includes(claim.id));
    shown = kept || (waiting[0] && (await get("claim", { id: waiting[0].id })));
    const id = shown?.claim.id;
    remember("review", { ...filter, claim: id });
    const back = keyed("button", "arrowleft", "Back", move((all) => all.slice(0, -1), passed.at(-1)), { disabled: !passed.length });
    const skip = keyed("button", "arrowright", "Skip", move((all) => [...all.filter((other) => other !== id), id]));
    const next = waiting.filter((claim) => claim.id !== id).slice(0, 4);
    return [
      h("div", shown ? claimCard(shown, [back, skip], sample) : finished(queue.length, back, move(() => []))),
      h(
        "aside",
        h("section", h("h2", "Precision"), worth(precision, sample)),
        section("Up next", next.map((claim) => h("li.line", triple(claim), standing(claim)))),
        section("Latest verdicts", latest.map(historyRow)),
      ),
    ];
  });

  live(body, async (change) => {
    if (change?.undone) return fill(change.claim ?? shown?.claim.id);
    if (change) return fill(["relink", "merge"].includes(change.action) ? shown?.claim.id : null);
    const before = shown?.claim;
    await fill(before?.id);
    if (!before || (before.id === shown?.claim.id && before.seen === shown.claim.seen)) return;
    // A key that was meant for the old card must not judge the new one.
    exclusively(() => {
      toast("The store has changed, and this card with it.");
      return new Promise((resolve) => setTimeout(resolve, TIME_TO_NOTICE));
    });
  });

  await fill(first);
  const onchange = (event) => (location.hash = route("review", { ...filter, relation: event.target.value }));
  const order = sample ? "These are drawn at random, to measure the store." : "Conflicts come first, then the most doubtful.";
  const scope = document && [" From one document only. ", h("a.more", { href: route("review") }, "Review all")];
  return [
    reviewHeading(sample ? "Random sample" : "Queue"),
    h("div.line.tally", { onchange }, h("p.muted", `Does the passage state this? ${order}`, scope), !sample && relationSelect(relation)),
    body,
  ];
}

function worth(rows, sample) {
  const invitation = !sample && h("a.more", { href: route("review", { sample: "yes" }) }, "Judge a random sample");
  if (!rows.length) return h("p.muted", "Verdicts on a random sample tell how many claims are right at each threshold. ", invitation);
  const percent = (share) => Math.round(100 * share);
  const row = ({ threshold, claims, sampled, right, low, high }) =>
    h(
      "tr",
      { class: threshold === store.threshold && "current", title: `${claims.toLocaleString("en")} such claims have no verdict` },
      h("td", threshold.toFixed(2)),
      h("td", `${right} of ${sampled}`),
      h("td", sampled ? [`${percent(right / sampled)}% `, h("span.muted", `(${percent(low)}–${percent(high)})`)] : "unknown"),
    );
  const head = h("tr", ["From", "Right", "With 95% interval"].map((name) => h("th", name)));
  return [h("div.panel", h("table.precision", h("thead", head), h("tbody", rows.map(row)))), invitation];
}

function finished(skipped, back, again) {
  if (!store.documents) return noDocuments();
  if (skipped) return empty("That was the last one", `You skipped ${skipped}. `, back, " ", h("button", { onclick: again }, "Start again"));
  return empty("Nothing is left to review", "The next ", h("code", "kbpop train"), " learns from your verdicts.");
}
