// Making elements. Users' text only ever becomes text nodes and attribute values, never markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const refill = (element, ...children) => (element.replaceChildren(), fill(element, {}, children));
const button = (name, click, attributes = {}) => html("button", { type: "button", click, ...attributes }, name);
// Shown only while Labels is ticked.
const technical = (...children) => html("span", { class: "technical" }, children);

// Moves a class to these elements, from all others below the root.
function markOnly(root, name, elements) {
  for (const element of root.querySelectorAll(`.${name}`)) element.classList.remove(name);
  for (const element of elements) element?.classList.add(name);
}
