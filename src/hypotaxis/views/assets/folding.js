// A tree's constituents, and which of them are folded.
class Folding {
  constructor(tree) {
    this.nodes = tree.nodes.map(([first, last, head, nuclearity, relation, children], id) =>
      ({ id, first, last, head, nuclearity, relation, children, parent: null, isFolded: false }));
    for (const node of this.nodes) {
      node.children = node.children.map((id) => this.nodes[id]);
      for (const child of node.children) child.parent = node;
    }
    this.roots = this.nodes.filter((node) => !node.parent);
  }

  unfoldAll() {
    for (const node of this.nodes) node.isFolded = false;
  }

  // Opens the widest subtrees first, until about this many columns show.
  foldTo(columns) {
    const shown = [...this.roots];
    for (const node of this.nodes) node.isFolded = node.children.length > 0;
    while (shown.length < columns && shown.some((node) => node.isFolded)) {
      const widest = shown.reduce((a, b) => (b.last - b.first > a.last - a.first ? b : a));
      widest.isFolded = false;
      shown.splice(shown.indexOf(widest), 1, ...widest.children.slice(0, columns));
    }
  }

  // Says whether anything had to be unfolded.
  unfoldTo(units) {
    const hiding = this.nodes.filter((node) => node.isFolded && units.some(({ index }) => node.first <= index && index <= node.last));
    for (const node of hiding) node.isFolded = false;
    return hiding.length > 0;
  }

  // Parents first, then left to right.
  visible() {
    const found = [], agenda = [...this.roots].reverse();
    while (agenda.length) {
      const node = agenda.pop();
      found.push(node);
      node.isOpen = node.children.length > 0 && !node.isFolded;
      if (node.isOpen) for (const child of [...node.children].reverse()) agenda.push(child);
    }
    return found;
  }
}
