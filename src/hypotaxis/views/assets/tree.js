// A tree, or the predicted beside the gold, in one kind of drawing. It is drawn anew whenever its room changes.
class TreeView {
  constructor(name, Drawing, analysis, select, tools = () => []) {
    this.drawings = analysis.trees.map((tree) => new Drawing(tree, analysis, select));
    const sides = this.drawings.map(({ tree, panel }) => {
      const differing = tree.units.filter((unit) => unit.differences.length).length;
      return html("div", {}, tree.title && html("h2", {}, tree.title,
        html("span", { class: "quiet" }, ` Δ marks the ${differing} of ${tree.units.length} units that differ`)), panel);
    });
    this.element = html("section", { "aria-label": name }, html("div", { class: "trees" }, sides),
      html("div", { class: "toolbar" }, tools(this.drawings), html("span", { class: "quiet key" }, Drawing.KEY)));
  }

  show(selection) {
    for (const drawing of this.drawings) drawing.show(selection);
  }
}

// What both drawings share. Boxes are HTML, so that their words wrap; only the lines are SVG.
class Drawing {
  constructor(tree, analysis) {
    Object.assign(this, { tree, analysis, selection: {}, drawnFor: null });
  }

  get chosen() {
    return this.analysis.across(this.selection.unit, this.tree);
  }

  show(selection) {
    const isNew = selection !== this.selection;
    this.selection = selection;
    const hasOpened = isNew && this.open(this.chosen);
    if (hasOpened || this.drawnFor !== this.conditions()) this.draw();
    this.mark();
    this.settle();
  }

  settle() {
    settleOn(this.panel, this.boxOf(this.chosen[0]));
  }

  mark() {
    const chosen = this.chosen.map((unit) => this.boxOf(unit));
    markOnly(this.panel, "selected", chosen);
    markOnly(this.panel, "referred", this.chosen.map((unit) => this.boxOf(unit.above)).filter((box) => !chosen.includes(box)));
  }

  conditions() {
    return `${this.panel.offsetWidth} ${document.body.className}`;
  }

  lineStyle(unit) {
    return this.analysis.isDoubtful(unit) ? "doubtful" : null;
  }
}
