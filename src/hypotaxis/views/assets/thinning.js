// The slider that hides the units far from the root. Whatever stays keeps all that it needs, such as who says it.
class Thinning {
  constructor(analysis, edus, changed) {
    Object.assign(this, { analysis, edus, kept: [] });
    const deepest = analysis.depths.reduce((a, b) => Math.max(a, b), 0);
    this.slider = html("input", { type: "range", min: 0, max: deepest, value: deepest, input: () => (this.apply(), changed()) });
    this.count = html("output", { class: "quiet" });
    this.element = html("label", { class: "thinning", hidden: deepest ? null : "" }, "Main points", this.slider, "All", this.count);
  }

  keep(units) {
    this.kept = units;
    this.apply();
  }

  apply() {
    const { depths, needs, claim } = this.analysis;
    const shown = new Set([...depths.keys()].filter((index) => depths[index] <= this.slider.valueAsNumber));
    for (const unit of [...claim, ...this.kept]) shown.add(unit.index);
    for (const index of shown) for (const needed of needs[index]) shown.add(needed);
    this.edus.forEach((edu, index) => {
      edu.classList.toggle("thinned", !shown.has(index));
      edu.classList.toggle("gap", !shown.has(index) && (index === 0 || shown.has(index - 1)));
    });
    this.count.textContent = `${shown.size} of ${this.edus.length} units`;
  }
}
