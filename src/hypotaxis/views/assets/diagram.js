// The RST diagram: a column for each unit or folded subtree, and a bar for each constituent.
class Diagram {
  static COLUMN = 176;
  static GUTTER = 12;
  static LEVEL = 78;
  static MARGIN = 14;

  constructor(tree, threshold) {
    this.units = tree.units;
    this.threshold = threshold;
    this.nodes = tree.nodes.map(([first, last, head, nuclearity, relation, children], id) =>
      ({ id, first, last, head, nuclearity, relation, children, parent: null, folded: false }));
    for (const node of this.nodes) {
      node.children = node.children.map((id) => this.nodes[id]);
      for (const child of node.children) child.parent = node;
    }
    this.roots = tree.roots.map((id) => this.nodes[id]);
  }

  // Opens the widest subtrees first, until about this many columns show.
  foldTo(columns) {
    const shown = [...this.roots];
    for (const node of this.nodes) node.folded = node.children.length > 0 && columns < this.units.length;
    while (shown.length < Math.min(columns, this.units.length) && columns < this.units.length) {
      const widest = shown.reduce((a, b) => (b.last - b.first > a.last - a.first ? b : a));
      widest.folded = false;
      shown.splice(shown.indexOf(widest), 1, ...widest.children);
    }
  }

  // Says whether anything had to be unfolded.
  unfoldTo(unit) {
    const hiding = this.nodes.filter((node) => node.folded && node.first <= unit && unit <= node.last);
    for (const node of hiding) node.folded = false;
    return hiding.length > 0;
  }

  layOut() {
    const { COLUMN, GUTTER, LEVEL, MARGIN } = Diagram;
    const visible = [], agenda = [...this.roots].reverse();
    let x = MARGIN;
    while (agenda.length) {
      const node = agenda.pop();
      visible.push(node);
      node.y = node.parent ? node.parent.y + LEVEL : MARGIN;
      node.isOpen = node.children.length > 0 && !node.folded;
      if (node.isOpen) for (const child of [...node.children].reverse()) agenda.push(child);
      else [node.left, node.right, x] = [x, x + COLUMN, x + COLUMN + GUTTER];
    }
    for (const node of [...visible].reverse()) {
      if (node.isOpen) [node.left, node.right] = [node.children[0].left, node.children.at(-1).right];
      // A span stands right above its one nucleus.
      const nucleus = node.isOpen && node.children.find((child) => !child.relation);
      node.x = nucleus ? nucleus.x : (node.left + node.right) / 2;
    }
    return { visible, width: x - GUTTER + MARGIN };
  }

  draw() {
    const { visible, width } = this.layOut();
    const picture = svg("svg", { class: "diagram", width, role: "group", "aria-label": "RST diagram" });
    let height = 0;
    for (const node of visible) {
      const lines = node.isOpen ? [] : wrapped(this.units[node.head].text, Diagram.COLUMN - 8, node.folded ? 3 : 7);
      if (node.parent) picture.append(this.link(node));
      picture.append(this.box(node, lines));
      height = Math.max(height, node.y + 24 + 15 * lines.length + Diagram.MARGIN);
    }
    picture.setAttribute("height", height);
    return picture;
  }

  box(node, lines) {
    const range = `${node.first + 1}–${node.last + 1}`, isLeaf = !node.children.length;
    const half = node.isOpen ? 44 : Diagram.COLUMN / 2;
    const attributes = isLeaf
      ? { "data-unit": node.head, "aria-label": `${node.head + 1}: ${this.units[node.head].text}` }
      : { "data-node": node.id, "aria-expanded": node.isOpen, "aria-label": `Units ${range}` };
    const hint = isLeaf ? describe(this.units[node.head], node.head) : `${node.isOpen ? "Fold" : "Unfold"} units ${range}`;
    return svg("g", { role: "button", tabindex: -1, ...attributes },
      svg("title", {}, hint),
      svg("rect", { x: node.x - half, y: node.y + 2, width: 2 * half, height: 17 + 15 * lines.length + 4 * !node.isOpen, rx: 4 }),
      svg("path", { class: "bar", d: `M${node.left} ${node.y}H${node.right}` }),
      svg("text", { class: "range", x: node.x, y: node.y + 14 }, isLeaf ? `${node.head + 1}` : `${node.isOpen ? "▾" : "▸"} ${range}`),
      ...lines.map((line, row) => svg("text", { x: node.x, y: node.y + 30 + 15 * row }, line)));
  }

  link(node) {
    const parent = node.parent, top = parent.y + 19, foot = node.y - 30;
    if (!node.relation) return svg("path", { d: `M${parent.x} ${top}V${node.y}` });
    // The first of several nuclei has no arc of its own in this relation.
    const isFirst = node.head === parent.head;
    const unit = isFirst ? { confidence: null, meaning: "" } : this.units[node.head];
    const style = isDoubtful(unit, this.threshold) ? "doubtful" : "";
    const group = svg("g", {}, isFirst ? null : svg("title", {}, describe(unit, node.head)));
    if (node.nuclearity === "satellite") {
      const nucleus = parent.children.find((child) => child.nuclearity === "nucleus");
      const end = nucleus.x + 12 * Math.sign(node.x - nucleus.x);
      group.append(
        svg("path", { class: style, d: `M${node.x} ${foot}C${node.x} ${foot - 22} ${end} ${foot - 34} ${end} ${node.y - 8}` }),
        svg("path", { class: "tip", d: `M${end} ${node.y - 3}l-3 -7h6z` }));
    } else {
      group.append(svg("path", { class: style, d: `M${parent.x} ${top}L${node.x} ${foot}` }));
    }
    const room = Diagram.COLUMN + 8, label = clipped(linkLabel(node.relation, unit, this.threshold), room);
    const meaning = isFirst ? "one of equal parts" : `${unit.meaning} ${unit.head + 1}`;
    group.append(
      svg("text", { class: `label ${unit.difference ? "differs" : ""}`, x: node.x, y: node.y - 18 }, label),
      svg("text", { class: "meaning", x: node.x, y: node.y - 5 }, clipped(meaning, 1.12 * room)));
    return group;
  }
}
