// Dependency arcs: a row for each unit, with an arrow in the margin that leads to its head.
class Arcs extends Drawing {
  static KEY = "An arrow leads from a unit to the one that it serves. A dashed link is doubtful.";

  constructor(tree, analysis, select) {
    super(tree, analysis);
    this.links = [
      ...tree.units.filter((unit) => unit.above).map((unit) => ({ from: unit.index, to: unit.head, style: this.lineStyle(unit) })),
      ...tree.edges.map(({ source, target }) => ({ from: source.unit, to: target.unit, style: "secondary" })),
    ];
    this.lanes = assignLanes(this.links, tree.units.length);
    this.rows = tree.units.map((unit) => html("div", { ...ITEM, class: "row", "data-unit": unit.index },
      html("span", { class: "quiet" }, `${unit.number}`),
      html("div", {}, html("div", analysis.prose, analysis.quote([unit.run])),
        html("div", { class: "caption" }, unit.above ? `${unit.meaning} ${unit.above.number} ` : "is central ",
          html("span", { class: "technical label" }, unit.above ? dotted(unit.relation, unit.nuclearity) : "root"), " ", differenceMark(unit)),
        tree.edges.filter((edge) => edge.source.unit === unit.index).map(secondaryCaption))));
    this.lines = svg("svg", { "aria-hidden": true });
    this.panel = itemPanel({ class: "tree" }, ".row", (row) => select(tree.units[row.dataset.unit]));
    this.panel.append(html("div", { class: "arcs" }, this.lines, this.rows));
  }

  open() {
    return false;
  }

  boxOf(unit) {
    return this.rows[unit?.index];
  }

  draw() {
    const picture = this.panel.firstChild, step = Math.min(9, Math.min(260, this.panel.clientWidth / 4) / this.lanes), edge = 18 + step * this.lanes;
    picture.style.paddingLeft = `${edge + 2}px`;
    const tops = this.rows.map((row) => row.offsetTop);
    fill(this.lines, { width: edge, height: picture.offsetHeight }, []);
    refill(this.lines, this.links.map(({ from, to, lane, style }) => {
      const end = tops[to] + (to < from ? 23 : 7);
      return [svg("path", { class: style, d: `M${edge} ${tops[from] + 15}H${edge - 10 - step * lane}V${end}H${edge - 6}` }),
        svg("path", { class: style === "secondary" ? "secondary tip" : "tip", d: `M${edge - 1} ${end}l-6 -2.5v5z` })];
    }));
    this.drawnFor = this.conditions();
  }
}

// Short arcs lie innermost, and each takes the lane outside all those that it passes. Gives the number of lanes.
function assignLanes(links, size) {
  const outermost = Array(size).fill(0), highest = (lanes) => lanes.reduce((a, b) => Math.max(a, b), 0);
  for (const link of [...links].sort((a, b) => Math.abs(a.from - a.to) - Math.abs(b.from - b.to))) {
    const low = Math.min(link.from, link.to), high = Math.max(link.from, link.to);
    link.lane = highest(outermost.slice(low, high)) + 1;
    outermost.fill(link.lane, low, high);
  }
  return Math.max(1, highest(outermost));
}
