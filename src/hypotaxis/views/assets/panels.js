// Scrolling panels, and moving through them by keyboard.
function isInView(panel, element) {
  const outer = panel.getBoundingClientRect(), inner = element.getBoundingClientRect();
  return inner.bottom > outer.top && inner.top < outer.bottom && inner.right > outer.left && inner.left < outer.right;
}

// What is partly in view moves as little as it can; what is not comes to the middle.
function reveal(panel, element) {
  if (!element || !panel.clientHeight) return;
  const outer = panel.getBoundingClientRect(), inner = element.getBoundingClientRect();
  const shift = (low, high, start, room) => {
    if (low >= start && high <= start + room) return 0;
    if (high - low > room - 16) return low - start - 8;
    if (high < start || low > start + room) return (low + high - room) / 2 - start;
    return low < start ? low - start - 8 : high - start - room + 8;
  };
  panel.scrollBy(shift(inner.left, inner.right, outer.left + panel.clientLeft, panel.clientWidth),
    shift(inner.top, inner.bottom, outer.top + panel.clientTop, panel.clientHeight));
}

// A panel is one stop for the Tab key. The arrow keys move among its items, and Enter presses one.
function itemPanel(attributes, selector, press, arrive = press) {
  const panel = html("div", attributes);
  panel.classList.add("scrolls");
  panel.addEventListener("click", (event) => {
    const item = event.target.closest('[role="button"]');
    if (item) press(item);
  });
  panel.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const items = [...panel.querySelectorAll(selector)], at = items.indexOf(event.target);
    const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0, End: items.length - 1 };
    const next = items[moves[event.key]], isPress = at >= 0 && (event.key === "Enter" || event.key === " ");
    if (isPress || next) event.preventDefault();
    if (isPress) press(event.target);
    if (!next) return;
    makeTabStop(panel, next).focus({ preventScroll: true });
    reveal(panel, next);
    arrive(next);
  });
  return panel;
}

const ITEM = { role: "button", tabindex: -1 };

function makeTabStop(panel, item) {
  item ??= panel.querySelector('[tabindex="0"]') ?? panel.querySelector('[role="button"]');
  panel.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  item?.setAttribute("tabindex", 0);
  return item;
}

// The Tab key then arrives at the item, and so scrolls nothing.
function settleOn(panel, item) {
  makeTabStop(panel, item);
  reveal(panel, item);
}
