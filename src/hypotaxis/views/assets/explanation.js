// The selection in words. Each quoted unit is a way to that unit.
class Explanation {
  static DIFFERENCES = {
    extent: "where it starts or ends", root: "whether it is the root", head: "its head", nuclearity: "its nuclearity",
    relation: "its relation", subtype: "its relation's subtype", order: "the order in which it attaches",
  };

  constructor(analysis, goTo) {
    Object.assign(this, { analysis, goTo });
    this.element = html("aside", { class: "details", "aria-label": "Explanation", "aria-live": "polite", tabindex: -1 });
  }

  show(selection) {
    if (selection === this.selection) return;
    const { unit, note } = this.selection = selection;
    if (note) refill(this.element, this.aboutNote(note));
    else if (unit) refill(this.element, this.aboutUnit(unit));
    else refill(this.element, html("p", { class: "quiet" }, "Select any part of the text to see what it does. The arrow keys move on from there."));
    this.element.scrollTop = 0;
  }

  aboutUnit(unit) {
    const { trees, edges, signals } = this.analysis;
    const units = [unit, ...trees.filter((tree) => tree !== unit.tree).flatMap((tree) => this.analysis.across(unit, tree))];
    const differences = new Intl.ListFormat("en").format(unit.differences.map((name) => Explanation.DIFFERENCES[name]));
    return [
      differences && html("p", { class: "delta" }, `Δ This unit differs in ${differences}.`),
      units.map((other) => this.link(other, other === unit)),
      [...edges, ...signals].filter((note) => note.units.some((own) => units.includes(own))).map((note) => this.aboutNote(note)),
    ];
  }

  aboutNote(note) {
    return html("div", { class: "note" }, NOTE_WORDING[note.kind](note, this.analysis, (runs, target) => this.quote(runs, target)));
  }

  link(unit, isSelected) {
    const { above, tree, confidence } = unit;
    const role = above ? unit.meaning : tree.isAnnotated ? "is central: it serves no other part." : "has no annotated link.";
    const facts = dotted(above ? `unit ${unit.number} → ${above.number}` : `unit ${unit.number}`,
      above ? unit.relation ?? "unlabelled" : tree.isAnnotated && "root", unit.nuclearity, confidence !== null && percent(confidence));
    return html("p", {}, tree.title && html("b", { class: tree.title.toLowerCase() }, `${tree.title}: `),
      html("span", { class: "subject" }, this.quote([unit.run], isSelected ? null : unit, 80)), " ", html("b", {}, role), " ",
      above && html("span", { class: "object" }, this.quote([above.run], above)),
      this.analysis.isDoubtful(unit) && html("span", { class: "quiet" }, " The parser is unsure of this."), " ", technical(facts));
  }

  quote(runs, target, most = 130) {
    const words = html("q", {}, this.analysis.quote(runs, most));
    if (!target) return words;
    const go = (event) => {
      event.preventDefault();
      this.element.focus({ preventScroll: true });
      this.goTo(target);
    };
    // A button could not wrap with the words around it.
    return html("span", { role: "link", tabindex: 0, title: "Go there", click: go, keydown: (event) => event.key === "Enter" && go(event) }, words);
  }
}
