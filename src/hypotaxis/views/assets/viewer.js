// One tree, drawn either way. Its units are linked to those of the text by `shown`.
class TreePanel {
  constructor(viewer, tree, title) {
    Object.assign(this, { viewer, units: tree.units, title, diagram: new Diagram(tree, viewer.data.doubtful) });
    this.panel = html("div", { class: "tree scrolls" });
    const differing = this.units.filter((unit) => unit.difference).length;
    const note = html("span", { class: "quiet" }, ` Δ marks the ${differing} of ${this.units.length} units that differ`);
    this.element = html("div", {}, title ? html("h2", {}, title, note) : null, this.panel);
    this.panel.addEventListener("click", (event) => this.activate(event.target.closest('[role="button"]')));
    arrowKeys(this.panel, '[role="button"]', (item) => item.dataset.unit && this.activate(item));
  }

  activate(item) {
    if (item?.dataset.unit) this.viewer.select(this.units[item.dataset.unit].shown[0], this.panel);
    if (!item?.dataset.node) return;
    const node = this.diagram.nodes[item.dataset.node];
    node.folded = !node.folded;
    this.draw();
    const redrawn = makeTabStop(this.panel, this.panel.querySelector(`[data-node="${node.id}"]`));
    redrawn.focus({ preventScroll: true });
    reveal(this.panel, redrawn.querySelector("rect"));
  }

  foldToFit() {
    const fitting = Math.max(4, Math.floor(this.panel.clientWidth / (Diagram.COLUMN + Diagram.GUTTER)));
    this.diagram.foldTo(this.units.length <= 12 ? Infinity : fitting);
  }

  draw() {
    const { view, data } = this.viewer;
    this.panel.replaceChildren(view === "arcs" ? drawArcs(this.units, data.doubtful, this.panel.clientWidth) : this.diagram.draw());
    makeTabStop(this.panel, this.panel.querySelector('[role="button"]'));
    this.mark();
  }

  chosen() {
    return this.units.findIndex((unit) => unit.shown.includes(this.viewer.selected));
  }

  mark() {
    const chosen = this.chosen();
    for (const item of this.panel.querySelectorAll("[data-unit]")) {
      item.classList.toggle("selected", Number(item.dataset.unit) === chosen);
      item.classList.toggle("thinned", this.units[item.dataset.unit].depth > this.viewer.detail);
    }
  }

  follow(source) {
    if (source !== this.panel && this.diagram.unfoldTo(this.chosen()) && this.viewer.view === "diagram") this.draw();
    this.mark();
    const item = this.panel.querySelector(".selected");
    if (item && source !== this.panel) reveal(this.panel, makeTabStop(this.panel, item));
  }
}

// One document: its text, trees and relations, with one selection among them.
class Viewer {
  constructor(root) {
    this.root = root;
    this.data = JSON.parse(root.querySelector('script[type="application/json"]').textContent);
    Object.assign(this, { units: this.data.trees[0].units, view: "diagram", selected: -1, detail: Infinity, lit: [] });
    this.setUpText();
    this.setUpRelations();
    this.setUpTrees();
    this.setUpThinning();
  }

  setUpText() {
    this.text = this.root.querySelector(".text");
    this.edus = [...this.text.querySelectorAll(".edu")];
    this.pieces = [...this.text.querySelectorAll("[data-piece]")];
    this.edus.forEach((edu, index) => {
      fill(edu, { role: "button", tabindex: index ? -1 : 0, title: describe(this.units[index], index) }, []);
      edu.classList.toggle("differs", Boolean(this.units[index].difference));
    });
    const choose = (edu) => edu && this.select(Number(edu.dataset.unit), this.text);
    this.text.addEventListener("click", (event) => choose(event.target.closest(".edu")));
    arrowKeys(this.text, ".edu:not(.thinned)", choose);
  }

  setUpRelations() {
    this.list = this.root.querySelector(".relations");
    this.rows = this.data.relations.map((relation, index) => {
      const cue = relation.connective.text || (relation.inserted ? `(${relation.inserted})` : "");
      const chance = relation.confidence === null ? "" : ` ${percent(relation.confidence)}`;
      const facts = [relation.type, ...relation.senses].join(" · ") + chance + (isDoubtful(relation, this.data.doubtful) ? " ?" : "");
      const row = html("li", { tabindex: index ? -1 : 0 },
        html("bdi", { class: "connective" }, cue), ` ${relation.meaning} `, html("span", { class: "quiet" }, facts),
        ...["arg1", "arg2"].map((name, n) =>
          html("div", {}, html("span", { class: name }, `Arg${n + 1}`), " ", html("bdi", {}, relation[name].text))));
      for (const start of ["mouseenter", "focus"]) row.addEventListener(start, () => this.light(relation));
      for (const end of ["mouseleave", "blur"]) row.addEventListener(end, () => this.light(null));
      row.addEventListener("click", () => relation.units.length && this.select(relation.units[0], this.list));
      this.list.append(row);
      return row;
    });
    if (this.list) arrowKeys(this.list, "li", () => {});
  }

  setUpTrees() {
    const holder = this.root.querySelector(".trees"), isPaired = this.data.trees.length > 1;
    this.trees = !holder ? [] : this.data.trees.map((tree, index) => new TreePanel(this, tree, isPaired && ["Predicted", "Gold"][index]));
    holder?.classList.toggle("paired", isPaired);
    holder?.append(...this.trees.map((tree) => tree.element));
    const redraw = (change) => this.trees.forEach((tree) => { change(tree); tree.draw(); });
    redraw((tree) => tree.foldToFit());
    for (const button of this.root.querySelectorAll("[data-fold]")) {
      button.addEventListener("click", () => redraw((tree) => tree.diagram.foldTo(button.dataset.fold === "none" ? Infinity : 2)));
    }
    const views = [...this.root.querySelectorAll("[data-view]")];
    views.forEach((button) => button.addEventListener("click", () => {
      this.view = button.dataset.view;
      for (const other of views) other.setAttribute("aria-pressed", other === button);
      for (const fold of this.root.querySelectorAll("[data-fold]")) fold.hidden = this.view === "arcs";
      for (const tree of this.trees) { tree.draw(); tree.follow(null); }
    }));
  }

  setUpThinning() {
    const slider = this.root.querySelector('input[type="range"]');
    slider.max = this.units.reduce((deepest, unit) => Math.max(deepest, unit.depth), 0);
    slider.value = slider.max;
    slider.parentElement.hidden = slider.max === "0";
    const thin = () => {
      this.detail = Number(slider.value);
      this.edus.forEach((edu, index) => edu.classList.toggle("thinned", this.units[index].depth > this.detail));
      const kept = this.edus.filter((edu) => !edu.classList.contains("thinned"));
      slider.nextElementSibling.textContent = `${kept.length} of ${this.units.length} units`;
      makeTabStop(this.text, kept[0]);
      for (const tree of this.trees) tree.mark();
    };
    slider.addEventListener("input", thin);
    thin();
  }

  light(relation) {
    for (const piece of this.lit.splice(0)) piece.classList.remove("arg1", "arg2");
    for (const name of relation ? ["arg1", "arg2"] : []) {
      for (const piece of relation[name].pieces.flatMap(([start, end]) => this.pieces.slice(start, end))) {
        piece.classList.add(name);
        this.lit.push(piece);
      }
    }
    if (this.lit.length) reveal(this.text, this.lit.at(-1));
  }

  select(index, source) {
    this.edus[this.selected]?.classList.remove("selected");
    this.selected = index;
    makeTabStop(this.text, this.edus[index]).classList.add("selected");
    if (source !== this.text) reveal(this.text, this.edus[index]);
    for (const tree of this.trees) tree.follow(source);
    this.rows.forEach((row, at) => row.classList.toggle("selected", this.data.relations[at].units.includes(index)));
    const row = this.list?.querySelector(".selected");
    if (row && source !== this.list) reveal(this.list, row);
    const notes = this.trees.filter((tree) => tree.chosen() >= 0).map((tree) => {
      const unit = tree.units[tree.chosen()];
      const difference = unit.difference ? ` Its ${unit.difference} differs.` : "";
      return (tree.title ? `${tree.title}: ` : "") + describe(unit, tree.chosen()) + difference;
    });
    this.root.querySelector(".details").textContent = notes.join(" ");
  }
}

// The first document is built at once, and each other one as it comes near the screen.
const articles = [...document.querySelectorAll(".document")];
const watcher = new IntersectionObserver((entries) => {
  for (const entry of entries.filter((item) => item.isIntersecting)) {
    watcher.unobserve(entry.target);
    new Viewer(entry.target);
  }
}, { rootMargin: "100%" });
articles.forEach((article, index) => (index ? watcher.observe(article) : new Viewer(article)));
document.getElementById("jump")?.addEventListener("change", (event) => articles[event.target.selectedIndex].scrollIntoView());
