// The running text, in the shape of its headings, lists and lines.
class TextView {
  static TAGS = { item: "li", code: "pre", row: "pre", metadata: "pre", quote: "blockquote" };

  constructor(analysis, select) {
    this.analysis = analysis;
    this.panel = itemPanel({ class: "text" }, ".edu:not(.thinned)",
      (edu) => select(analysis.units[edu.dataset.unit]));
    this.pieces = analysis.pieces.map((text) => html("span", {}, text));
    this.edus = analysis.units.map((unit) => this.edu(unit));
    this.layOut();
    this.markLayers();
    this.thinning = new Thinning(analysis, this.edus, () => this.settle());
    const threads = analysis.threads.length > 1 && html("ul", { class: "threads technical", "aria-label": "Topic threads" },
      analysis.threads.map((words, index) =>
        html("li", {}, html("span", { class: `thread-${index % 6}` }, `T${index + 1}`), " ", html("bdi", analysis.prose, words.join(", ")))));
    this.element = html("section", { class: "text-view", "aria-label": "Text" }, this.panel, threads, this.thinning.element);
  }

  edu(unit) {
    const { threads, units } = this.analysis, hasThread = threads.length > 1 && unit.thread !== null;
    const tag = hasThread && units[unit.index - 1]?.thread !== unit.thread ? ` T${unit.thread + 1}` : "";
    const names = ["edu", hasThread && `thread-${unit.thread % 6}`, unit.differences.length && "differs"];
    return html("span", { ...ITEM, class: names.filter(Boolean).join(" "), "data-unit": unit.index, "data-tag": unit.number + tag },
      this.pieces.slice(...unit.run));
  }

  layOut() {
    const { blocks } = this.analysis;
    blocks.forEach(({ kind, level, start, isMarked }, index) => {
      const pieces = this.pieces.slice(start, blocks[index + 1]?.start);
      const tag = kind === "heading" ? `h${Math.min(6, 1 + (level ?? 1))}` : TextView.TAGS[kind] ?? "p";
      const block = html(tag, { class: `block ${kind}${isMarked ? " marked" : ""}`, ...this.analysis.prose, ...(tag === "pre" && kind !== "row" && { dir: "auto" }), style: `--level: ${Math.min(level ?? 1, 6)}` },
        [...new Set(pieces.map((piece) => piece.parentElement ?? piece))]);
      pieces[0].textContent = pieces[0].textContent.replace(/^\s*\n/, "");
      pieces.at(-1).textContent = pieces.at(-1).textContent.trimEnd();
      if (kind !== "item") this.panel.append(block);
      else if (blocks[index - 1]?.kind === "item") this.panel.lastChild.append(block);
      else this.panel.append(html("ul", {}, block));
    });
    if (!blocks.length) this.panel.append(html("p", { class: "quiet" }, "This document has no text."));
  }

  markLayers() {
    const { relations, signals, claim, units, trees } = this.analysis;
    markOnly(this.panel, "connective", this.within(relations.flatMap((relation) => relation.cue)));
    markOnly(this.panel, "signal", this.within(signals.flatMap((signal) => signal.cue)));
    markOnly(this.panel, "claim", claim.map((unit) => this.edus[unit.index]));
    const starts = new Set(units.map((unit) => unit.run[0])), goldStarts = trees[1]?.units.map((unit) => unit.run[0]) ?? [];
    markOnly(this.panel, "gold-cut", goldStarts.filter((start) => !starts.has(start)).map((start) => this.pieces[start]));
  }

  within(runs = []) {
    return runs.flatMap((run) => this.pieces.slice(...run));
  }

  // Lights a note's parts, and scrolls nothing. Without one, the selected note's return.
  light(note = this.note) {
    for (const part of ["arg1", "arg2", "cue"]) markOnly(this.panel, part, this.within(note?.[part]));
  }

  show({ unit, note }) {
    const { analysis, panel } = this, [tree, gold] = analysis.trees, own = analysis.across(unit, tree);
    const lit = note ? analysis.units.filter((other) => note.cue?.concat(note.arg1 ?? [], note.arg2).some((run) => overlap(run, other.run))) : [];
    const head = note ? note.units[1] : unit?.above;
    this.thinning.keep([...own, ...analysis.across(head, tree), ...lit]);
    markOnly(panel, "selected", note ? [] : own.map((other) => this.edus[other.index]));
    markOnly(panel, "referred", head && !note ? this.within([head.run]) : []);
    markOnly(panel, "gold-extent", gold && !note ? this.within(analysis.across(unit, gold).map((other) => other.run)) : []);
    this.note = note;
    this.light();
    this.stop = this.edus[own[0]?.index];
    this.target = note ? this.within(note.cue)[0] ?? this.within(note.arg2)[0] : this.stop;
    this.settle();
  }

  settle() {
    makeTabStop(this.panel, this.stop ?? this.panel.querySelector(".edu:not(.thinned)"));
    reveal(this.panel, this.target);
  }
}
