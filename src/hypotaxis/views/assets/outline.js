// The central claim, and under it each part's main sentence with what that does for the whole.
class OutlineView {
  constructor(analysis, select) {
    Object.assign(this, { analysis, level: 0, unit: null });
    this.panel = itemPanel({ class: "outline" }, '[role="button"]', (item) => select(analysis.units[item.dataset.unit]));
    this.less = button("Less detail", () => this.open(-1));
    this.more = button("More detail", () => this.open(1));
    const steps = analysis.outline.levels.length > 1 && html("div", { class: "toolbar" }, this.less, this.more);
    this.element = html("section", { "aria-label": "Outline" }, this.panel, steps);
    this.open(0);
  }

  open(step) {
    const { title, levels, candidates } = this.analysis.outline;
    this.level += step;
    this.less.disabled = this.level === 0;
    this.more.disabled = this.level === levels.length - 1;
    this.rows = [];
    const [claim, ...points] = levels[this.level];
    refill(this.panel,
      title && html("h2", this.analysis.prose, title),
      this.row(claim, candidates.length ? "Central claim, probably" : "Central claim", "entry central"),
      points.map((entry) => this.row(entry, `${entry.role} ${entry.depth > 1 ? "the point above" : "the claim"}`, "entry")),
      candidates.length > 0 && html("p", { class: "quiet" }, "The parser is unsure of the central claim. It could also be:"),
      candidates.map((entry) => this.row(entry, null, "entry candidate")));
    this.show(this);
  }

  row({ run, unit, depth, label, text }, role, name) {
    const element = html("div", { ...ITEM, class: name, "data-unit": unit, style: `--depth: ${Math.min(depth, 6)}` },
      role && html("div", { class: "role" }, role, label && technical(` ${label}`)),
      html("div", { class: "sentence", ...this.analysis.prose }, text));
    this.rows.push({ run, element });
    return element;
  }

  show({ unit }) {
    this.unit = unit;
    const holding = (other) => this.rows.filter((row) => other && overlap(row.run, other.run)).map((row) => row.element);
    const chosen = holding(unit);
    markOnly(this.panel, "selected", chosen);
    markOnly(this.panel, "referred", holding(unit?.above).filter((row) => !chosen.includes(row)));
    settleOn(this.panel, chosen.find((row) => row === document.activeElement) ?? chosen[0]);
  }
}
