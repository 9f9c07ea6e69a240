// The queue: one claim at a time, conflicts first, judged with one key.

import { get, post, refreshStore, store } from "./api.js";
import { claimCard } from "./claim.js";
import { filler, h, remember, route } from "./dom.js";
import { empty, keyed, noDocuments, relationSelect, section, standing, triple } from "./parts.js";
import { exclusively, toast } from "./verdicts.js";

export async function reviewView(filter) {
  let offset = 0; // the number of claims skipped
  const shownAt = new Map(); // by verdict, so that undoing one brings its claim back

  const judge = (place) => (action, values) =>
    exclusively(async () => {
      const verdict = await post(action, values);
      shownAt.set(verdict.id, place);
      await fill(["accept", "reject"].includes(action) ? null : place.id);
    });
  const undo = ({ id }) =>
    exclusively(async () => {
      toast(`Undone: ${(await post("undo", { verdict: id })).summary}`);
      offset = shownAt.get(id)?.offset ?? offset;
      await fill(shownAt.get(id)?.id);
    });
  const move = (step) => () =>
    exclusively(() => {
      offset += step;
      return fill();
    });

  const body = h("div.columns");
  const fill = filler(body, async (pinned) => {
    const [queue, { latest }] = await Promise.all([get("queue", { ...filter, offset }), get("verdicts"), refreshStore()]);
    const id = pinned ?? queue[0]?.id;
    const back = keyed("button", "arrowleft", "Back", move(-1), { disabled: !offset });
    const skip = keyed("button", "arrowright", "Skip", move(id === queue[0]?.id ? 1 : 0));
    const card = id ? claimCard(await get("claim", { id }), judge({ id, offset }), [back, skip]) : finished(offset, back);
    const waiting = queue.filter((claim) => claim.id !== id).slice(0, 5);
    return [
      h("div", card),
      h(
        "aside",
        section("Up next", waiting.map((claim) => h("li.line", triple(claim), standing(claim)))),
        section("Latest verdicts", latest.map((verdict, n) => verdictRow(verdict, n === 0, () => undo(verdict)))),
      ),
    ];
  });

  const onchange = (event) => {
    filter = { ...filter, relation: event.target.value };
    remember("review", filter);
    event.target.blur();
    offset = 0;
    fill();
  };
  await fill();
  const scope = filter.document && [" From one document only. ", h("a.more", { href: route("review") }, "Review all")];
  const heading = h("div", h("h1", "Review"), h("p.muted", "Does the passage state this? Conflicts come first, then the most doubtful.", scope));
  return [h("div.line.heading", { onchange }, heading, relationSelect(filter.relation)), body];
}

function verdictRow({ decision, summary }, latest, onclick) {
  const button = latest ? keyed("button.quiet", "u", "Undo", onclick) : h("button.quiet", { onclick }, "Undo");
  return h("li.line.verdict", { class: decision }, h("span", summary), !store.read_only && button);
}

function finished(skipped, back) {
  if (!store.documents) return noDocuments();
  if (skipped) return empty("That was the last one", `You skipped ${skipped}. `, back);
  return empty("Nothing is left to review", "The next ", h("code", "kbpop train"), " learns from your verdicts.");
}
