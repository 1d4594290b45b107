// A document's data, with its parts linked to each other. A run is a range of the text's pieces.
const overlap = (a, b) => a[0] < b[1] && b[0] < a[1];

class Analysis {
  constructor(data) {
    Object.assign(this, data);
    // The attributes of whatever holds the document's own words. An empty language is an unknown one.
    this.prose = { lang: this.language ?? "", dir: this.direction };
    this.isComparison = this.trees.length > 1;
    this.units = this.trees[0].units;
    this.trees.forEach((tree, side) => {
      tree.title = this.isComparison ? ["Predicted", "Gold"][side] : null;
      tree.units.forEach((unit, index) => Object.assign(unit, { tree, index, number: index + 1, above: tree.units[unit.head] }));
    });
    this.claim = this.units.filter((unit) => this.outline && overlap(unit.run, this.outline.levels[0][0].run));
    this.relations = this.relations.map((relation) =>
      ({ ...relation, kind: "relation", units: relation.units.map((index) => this.units[index]) }));
    this.edges = this.trees.flatMap((tree) => tree.edges = tree.edges.map((edge) => ({
      ...edge, kind: "edge", tree, arg1: [edge.target.run], arg2: [edge.source.run],
      units: [tree.units[edge.source.unit], tree.units[edge.target.unit]],
    })));
    this.signals = this.trees.flatMap((tree) => tree.signals.map((signal) =>
      ({ ...signal, kind: "signal", tree, arg2: [signal.source.run], cue: signal.runs, units: [tree.units[signal.source.unit]] })));
  }

  // The units of a tree that share text with this one.
  across(unit, tree) {
    if (!unit) return [];
    return unit.tree === tree ? [unit] : tree.units.filter((other) => overlap(other.run, unit.run));
  }

  isDoubtful(item) {
    return item.confidence !== null && item.confidence < this.doubtful;
  }

  quote(runs, most = Infinity) {
    const text = runs.map((run) => this.pieces.slice(...run).join("").trim().replace(/\s+/g, " ")).join(" … ");
    return html("bdi", this.prose, shortened(text, most));
  }
}
