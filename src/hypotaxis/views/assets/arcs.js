// Dependency arcs: a row for each unit, with an arrow in the margin that leads to its head.
function drawArcs(units, threshold, room) {
  const ROW = 38, lanes = arcLanes(units), deepest = lanes.reduce((a, b) => Math.max(a, b), 1);
  const step = Math.min(9, Math.min(260, room / 4) / deepest), edge = 24 + step * deepest;
  const width = Math.max(room - 18, edge + 420), middle = (index) => 6 + ROW * index + ROW / 2;
  const picture = svg("svg", { class: "arcs", width, height: ROW * units.length + 12, role: "group", "aria-label": "Dependency arcs" });
  const characters = Math.floor((width - edge - 50) / 6.4);
  units.forEach((unit, index) => {
    const y = middle(index);
    if (unit.head !== null) {
      const x = edge - 12 - step * lanes[index], end = middle(unit.head) + (unit.head < index ? 7 : -7);
      picture.append(
        svg("path", { class: isDoubtful(unit, threshold) ? "doubtful" : "", d: `M${edge} ${y}H${x}V${end}H${edge - 6}` }),
        svg("path", { class: "tip", d: `M${edge - 1} ${end}l-6 -2.5v5z` }));
    }
    const text = unit.text.length > characters ? [...unit.text].slice(0, characters).join("") + "…" : unit.text;
    const label = linkLabel(unit.head === null ? "root" : unit.relation ?? "unlabelled", unit, threshold);
    picture.append(svg("g", { role: "button", tabindex: -1, "data-unit": index },
      svg("rect", { x: edge + 2, y: y - ROW / 2 + 1, width: width - edge - 6, height: ROW - 2, rx: 4 }),
      svg("text", { class: "range", x: edge + 7, y: y - 3 }, `${index + 1}`),
      svg("text", { x: edge + 38, y: y - 3 }, `\u200e\u2068${text}\u2069`),
      svg("text", { x: edge + 38, y: y + 12 },
        svg("tspan", { class: `label ${unit.difference ? "differs" : ""}` }, label),
        svg("tspan", { class: "meaning" }, unit.head === null ? " a central unit" : ` ${unit.meaning} ${unit.head + 1}`))));
  });
  return picture;
}

// Short arcs lie innermost. Each takes the lane outside all those that it passes.
function arcLanes(units) {
  const lanes = units.map(() => 0), outermost = units.map(() => 0);
  const attached = [...units.keys()].filter((index) => units[index].head !== null);
  for (const index of attached.sort((a, b) => Math.abs(a - units[a].head) - Math.abs(b - units[b].head))) {
    const low = Math.min(index, units[index].head), high = Math.max(index, units[index].head);
    for (let gap = low; gap < high; gap++) lanes[index] = Math.max(lanes[index], outermost[gap] + 1);
    outermost.fill(lanes[index], low, high);
  }
  return lanes;
}
