// One document: its views under their tabs, with one selection among them.
class Viewer {
  // From this width the text has a place of its own, and needs no tab. Firefox updates a kept query only after `resize`.
  static isWide = () => matchMedia("(min-width: 56rem)").matches;

  constructor(root, analysis, tab) {
    const select = (unit, note) => this.select(unit, note), { outline, units, relations, edges, signals } = analysis;
    Object.assign(this, { root, selection: {}, views: {}, text: new TextView(analysis, select), explanation: new Explanation(analysis, (unit) => this.goTo(unit)) });
    const list = (name, notes) => notes.length > 0 && (() => new NoteList(name, notes, analysis, select, (note) => this.text.light(note)));
    const erst = [edges.length && counted(edges.length, "secondary edge"), signals.length && counted(signals.length, "signal")].filter(Boolean).join(", ");
    // A view is made when it is first shown.
    this.makers = {
      Outline: outline && (() => new OutlineView(analysis, select)),
      Text: () => this.text,
      Diagram: units.length > 0 && (() => new TreeView("Diagram", Diagram, analysis, select, Diagram.tools)),
      Arcs: units.length > 0 && (() => new TreeView("Arcs", Arcs, analysis, select)),
      Relations: list("Relations", relations),
      Signals: list("Signals", [...edges, ...signals]),
    };
    this.tabs = Object.keys(this.makers).filter((name) => this.makers[name])
      .map((name) => button(name === "Signals" ? erst : name, () => this.open(name), { "data-view": name }));
    this.differences = analysis.isComparison ? new Differences(analysis, select) : null;
    refill(root, html("nav", { "aria-label": "Views" }, this.tabs, this.differences?.element), this.text.element, this.explanation.element);
    this.open([tab, analysis.isComparison && "Diagram", "Outline", "Relations", "Text"].find((name) => this.makers[name]));
  }

  open(tab) {
    this.tab = tab;
    this.refresh();
  }

  select(unit, note) {
    this.selection = { unit, note };
    this.refresh();
  }

  // The outline and the lists may not have the unit, and a narrow window has no text beside them.
  goTo(unit) {
    if (!Viewer.isWide() && !(this.views[this.tab] instanceof TreeView)) this.tab = "Text";
    this.select(unit);
  }

  refresh() {
    const isWide = Viewer.isWide(), name = isWide && this.tab === "Text" ? this.tabs[0].dataset.view : this.tab;
    if (!this.views[name]) this.root.firstChild.after((this.views[name] = this.makers[name]()).element);
    const shown = new Set([this.views[name], isWide && this.text].filter(Boolean));
    for (const view of [this.text, ...Object.values(this.views)]) view.element.hidden = !shown.has(view);
    for (const tab of this.tabs) tab.setAttribute("aria-pressed", tab.dataset.view === name);
    this.root.classList.toggle("broad", name === "Diagram" || (name === "Arcs" && this.differences !== null));
    // The explanation comes first, since its height decides how much room the views have.
    for (const part of [this.explanation, this.differences, ...shown]) part?.show(this.selection);
  }
}
