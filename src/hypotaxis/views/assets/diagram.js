// The RST diagram: a column for each unit or folded subtree, and a bar for each constituent.
class Diagram extends Drawing {
  static KEY = "An arrow leads from a supporting part to its main point. A dashed link is doubtful. Press a range to fold it.";
  static COLUMN = 176;
  static GUTTER = 12;
  static MARGIN = 14;

  static tools = (diagrams) => [
    button("Unfold all", () => diagrams.forEach((diagram) => diagram.refold(() => diagram.folding.unfoldAll()))),
    button("Fold", () => diagrams.forEach((diagram) => diagram.refold(() => diagram.folding.foldTo(2)))),
  ];

  constructor(tree, analysis, select) {
    super(tree, analysis);
    this.folding = new Folding(tree);
    const arrive = (box) => box.dataset.unit && select(tree.units[box.dataset.unit]);
    this.panel = itemPanel({ class: "tree" }, '[role="button"]',
      (box) => (box.dataset.node ? this.toggle(this.folding.nodes[box.dataset.node]) : arrive(box)), arrive);
  }

  open(units) {
    const fitting = Math.floor(this.panel.clientWidth / (Diagram.COLUMN + Diagram.GUTTER));
    if (!this.drawnFor && this.tree.units.length > 12) this.folding.foldTo(Math.max(4, fitting));
    return this.folding.unfoldTo(units);
  }

  boxOf(unit) {
    return unit ? this.columnOf[unit.index].box : null;
  }

  settle() {
    const node = this.columnOf[this.chosen[0]?.index];
    reveal(this.panel, node?.caption);
    super.settle();
  }

  refold(change) {
    change();
    this.draw();
    this.mark();
    if (!this.chosen.length) reveal(this.panel, this.folding.roots[0].box);
    this.settle();
  }

  // The pressed range stays under the pointer, unless that would push the selection out of view.
  toggle(node) {
    const before = node.box.getBoundingClientRect(), selected = this.boxOf(this.chosen[0]);
    const wasInView = selected && isInView(this.panel, selected);
    node.isFolded = !node.isFolded;
    this.draw();
    this.mark();
    const after = node.box.getBoundingClientRect();
    this.panel.scrollBy((after.left + after.right - before.left - before.right) / 2, after.top - before.top);
    makeTabStop(this.panel, node.box).focus({ preventScroll: true });
    reveal(this.panel, wasInView ? this.boxOf(this.chosen[0]) : node.box);
  }

  draw() {
    const visible = this.folding.visible(), columns = visible.filter((node) => !node.isOpen);
    const hadFocus = this.panel.contains(document.activeElement);
    this.columnOf = columns.flatMap((node) => Array(node.last - node.first + 1).fill(node));
    for (const node of visible) [node.box, node.caption] = [this.box(node), this.caption(node)];
    const lines = svg("svg", { "aria-hidden": true });
    const picture = html("div", { class: "diagram", style: `--column: ${Diagram.COLUMN}px` }, lines, visible.map((node) => [node.caption, node.box]));
    // The old picture holds the scroll position while the new one is measured.
    const old = this.panel.firstChild;
    this.panel.append(picture);
    const { width, height } = this.place(visible, columns);
    fill(lines, { width, height }, [visible.map((node) => this.lines(node)), this.tree.edges.map((edge) => this.secondaryLine(edge))]);
    Object.assign(picture.style, { width: `${width}px`, height: `${height}px` });
    old?.remove();
    if (hadFocus) this.boxOf(this.chosen[0])?.focus({ preventScroll: true });
    if (!old) reveal(this.panel, this.folding.roots[0].box);
    this.drawnFor = this.conditions();
  }

  place(visible, columns) {
    const { COLUMN, GUTTER, MARGIN } = Diagram, tallest = (heights) => heights.reduce((a, b) => Math.max(a, b), 0);
    for (const node of visible) [node.height, node.captionHeight] = [node.box.offsetHeight, node.caption?.offsetHeight ?? 0];
    columns.forEach((node, at) => [node.left, node.right] = [MARGIN + at * (COLUMN + GUTTER), MARGIN + at * (COLUMN + GUTTER) + COLUMN]);
    for (const node of [...visible].reverse()) {
      if (node.isOpen) [node.left, node.right] = [node.children[0].left, node.children.at(-1).right];
      // A span stands right above its one nucleus.
      node.x = (node.isOpen && node.children.find((child) => !child.relation)?.x) || (node.left + node.right) / 2;
      node.drop = node.isOpen && node.height + 26 + tallest(node.children.map((child) => child.captionHeight));
    }
    for (const node of visible) {
      node.y = node.parent ? node.parent.y + node.parent.drop : MARGIN;
      for (const part of [node.box, node.caption]) Object.assign(part?.style ?? {}, { left: `${node.x}px`, top: `${node.y}px` });
    }
    const room = MARGIN + 24 * (this.tree.edges.length > 0);
    return { width: columns.at(-1).right + MARGIN, height: tallest(columns.map((node) => node.y + node.height)) + room };
  }

  box(node) {
    const unit = this.tree.units[node.head], isLeaf = !node.children.length, range = extentName([node.first, node.last]);
    if (node.isOpen) return html("div", { ...ITEM, class: "box open", "data-node": node.id, "aria-expanded": true }, `▾ ${range}`);
    const differing = this.tree.units.slice(node.first, node.last + 1).filter((other) => other.differences.length).length;
    const edges = this.tree.edges.filter(({ source }) => node.first <= source.unit && source.unit <= node.last);
    return html("div", { ...ITEM, class: "box", ...(isLeaf ? { "data-unit": unit.index } : { "data-node": node.id, "aria-expanded": false }) },
      html("div", { class: "quiet" }, isLeaf ? range : `▸ ${range}`, " ",
        isLeaf ? differenceMark(unit) : differing > 0 && html("span", { class: "delta" }, `Δ ${differing} inside`)),
      this.analysis.quote([unit.run], isLeaf ? 600 : 90),
      isLeaf ? edges.map((edge) => secondaryCaption(edge)) : edges.length > 0 && html("div", { class: "secondary" }, counted(edges.length, "secondary edge")));
  }

  caption(node) {
    if (!node.relation) return null;
    // The first of several nuclei has no arc of its own in this relation.
    const unit = node.head === node.parent.head ? null : this.tree.units[node.head];
    return html("div", { class: "caption" }, html("div", { class: "technical label" }, node.relation),
      unit ? `${unit.meaning} ${unit.above.number}` : "one of equal parts", " ", unit && node.isOpen && differenceMark(unit));
  }

  lines(node) {
    const { parent, x, y } = node, bar = svg("path", { class: "bar", d: `M${node.left} ${y}H${node.right}` });
    if (!parent) return bar;
    const top = parent.y + parent.height, foot = y - node.captionHeight - 2;
    const style = node.head === parent.head ? null : this.lineStyle(this.tree.units[node.head]);
    if (node.nuclearity !== "satellite") return [bar, svg("path", { class: style, d: `M${parent.x} ${top}L${x} ${node.relation ? foot : y}` })];
    const end = parent.x + 12 * Math.sign(x - parent.x);
    return [bar, svg("path", { class: style, d: `M${x} ${foot}C${x} ${top - 8} ${end} ${top - 8} ${end} ${y - 8}` }),
      svg("path", { class: "tip", d: `M${end} ${y - 3}l-3 -7h6z` })];
  }

  // It runs beneath the columns, where nothing else is drawn.
  secondaryLine(edge) {
    const ends = [edge.source.unit, edge.target.unit], [from, to] = ends.map((index) => this.columnOf[index]);
    if (from === to) return null;
    const bottom = (node) => node.y + node.height;
    const low = 20 + this.columnOf.slice(Math.min(...ends), Math.max(...ends) + 1).reduce((y, node) => Math.max(y, bottom(node)), 0);
    return [svg("path", { class: "secondary", d: `M${from.x - 8} ${bottom(from)}V${low}H${to.x + 8}V${bottom(to) + 8}` }),
      svg("path", { class: "secondary tip", d: `M${to.x + 8} ${bottom(to) + 2}l-3 7h6z` })];
  }
}
