// Users' text only ever becomes text nodes and attribute values, never markup.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== null));
  return element;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "600 12px system-ui, sans-serif";
const widthOf = (text) => ruler.measureText(text).width;

function clipped(text, width) {
  if (widthOf(text) <= width) return text;
  const characters = [...text.slice(0, 200)];
  while (characters.length && widthOf(characters.join("") + "…") > width) characters.pop();
  return characters.join("") + "…";
}

function wrapped(text, width, maxLines) {
  const lines = [""];
  for (const word of text.split(" ", 20 * maxLines)) {
    const longer = lines.at(-1) ? `${lines.at(-1)} ${word}` : word;
    if (!lines.at(-1) || lines.length === maxLines || widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => clipped(line, width));
}

const percent = (confidence) => `${Math.min(99, Math.round(100 * confidence))}%`;
const isDoubtful = (item, threshold) => item.confidence !== null && item.confidence < threshold;
const linkLabel = (name, unit, threshold) =>
  (unit.difference ? "Δ " : "") + name + (isDoubtful(unit, threshold) ? " ?" : "");

function describe(unit, index) {
  const link = unit.head === null
    ? "is a central unit: nothing lies above it"
    : `${unit.meaning} unit ${unit.head + 1} (${unit.relation ?? "unlabelled"}, ${unit.nuclearity ?? "satellite"})`;
  const chance = unit.confidence === null ? "" : ` The chance that this is right is ${percent(unit.confidence)}.`;
  return `Unit ${index + 1} ${link}.${chance}`;
}

// Scrolls a panel, and never the page.
function reveal(panel, element) {
  const outer = panel.getBoundingClientRect(), inner = element.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) panel.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.right > outer.right) {
    panel.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
  }
}

// A panel is one stop for the Tab key, and the arrow keys move among its items.
function arrowKeys(panel, selector, onArrive) {
  panel.addEventListener("keydown", (event) => {
    const items = [...panel.querySelectorAll(selector)];
    const at = items.indexOf(event.target);
    if (at >= 0 && (event.key === "Enter" || event.key === " ")) {
      event.preventDefault();
      event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }
    const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 };
    const next = items[moves[event.key]];
    if (!next) return;
    event.preventDefault();
    makeTabStop(panel, next).focus();
    onArrive(next);
  });
}

function makeTabStop(panel, item) {
  panel.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  item?.setAttribute("tabindex", 0);
  return item;
}
