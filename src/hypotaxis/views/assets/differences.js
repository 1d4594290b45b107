// Stepping through the units at which the predicted and the gold tree differ.
class Differences {
  constructor(analysis, select) {
    const [predicted, gold] = analysis.trees.map((tree) => tree.units.filter((unit) => unit.differences.length));
    // A gold unit's explanation covers the predicted ones that share its text.
    const covered = new Set(gold.flatMap(({ run: [start, end] }) => Array.from({ length: end - start }, (_, at) => start + at)));
    this.stops = [...gold, ...predicted.filter((unit) => !covered.has(unit.run[0]))].sort((a, b) => a.run[0] - b.run[0]);
    const step = (name, way, attributes) =>
      button(name, () => select(this.stops.at(this.after(way) % this.stops.length)), { disabled: this.stops.length ? null : "", ...attributes });
    this.count = html("output", { class: "quiet" });
    this.element = html("div", { class: "differences" }, this.count, step("‹", -1, { "aria-label": "Previous difference" }), step("Next difference", 1));
  }

  after(way) {
    if (this.at >= 0) return this.at + way;
    const passed = this.stops.filter((stop) => stop.run[0] < (this.unit?.run[0] ?? 0)).length;
    return way > 0 ? passed : passed - 1;
  }

  show({ unit }) {
    this.unit = unit;
    this.at = this.stops.includes(unit) ? this.stops.indexOf(unit) : this.stops.findIndex((stop) => unit && overlap(stop.run, unit.run));
    const total = this.stops.length;
    this.count.textContent = !total ? "The trees agree" : this.at < 0 ? counted(total, "difference") : `${this.at + 1} of ${total}`;
  }
}
