// Elements are only ever built here, from text nodes, so a document's text cannot become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, children);
}

function builder(create) {
  return (selector, ...children) => {
    const [tag, ...classes] = selector.split(".");
    const attributes = children[0]?.constructor === Object ? children.shift() : {};
    const names = [...classes, attributes.class].filter(Boolean).join(" ") || null;
    return fill(create(tag), { ...attributes, class: names }, children);
  };
}

/** h("a.name", { href, onclick }, "text", [more, children]). The attributes may be left out. */
export const h = builder((tag) => document.createElement(tag));
export const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

/** Replace an element's children. Lists are flattened, and false, null, 0 and "" are left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function queryString(parameters) {
  return String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
}

export function route(view, parameters = {}) {
  const query = queryString(parameters);
  return `#/${view}${query && "?"}${query}`;
}

/** Open a dialog, which is removed once it closes. */
export function modal(title, ...content) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", title), content);
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function field(label, control) {
  control.ariaLabel = label;
  return h("label.field", h("span", label), control);
}

/** A function that fills an element with what `load` gives. Only its latest call takes effect. */
export function filler(element, load) {
  let latest = 0;
  return async (...values) => {
    const turn = ++latest;
    element.ariaBusy = "true";
    const content = await load(...values).catch((error) => h("p.failure", { role: "alert" }, error.message));
    if (turn !== latest) return;
    show(element, content).ariaBusy = "false";
  };
}

export function debounced(action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 160);
  };
}

export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
