// Notes are what lies beside the tree: relations, secondary edges and signals. Each has a wording, and they have lists.
const PARTS = { arg1: ["A", "Arg1"], arg2: ["B", "Arg2"] };
const partName = (part) =>
  html("span", { class: `part ${part}` }, html("span", { class: "plain" }, PARTS[part][0]), technical(PARTS[part][1]));

// `quote` makes an element of some runs, and of the unit at their centre.
const NOTE_WORDING = {
  relation(note, analysis, quote) {
    const cue = note.cue.length ? analysis.quote(note.cue) : note.inserted && html("bdi", {}, `(${note.inserted})`);
    const meaning = note.meaning.split(/Arg([12])/).map((words, at) => (at % 2 ? partName(`arg${words}`) : words));
    return [
      html("div", {}, cue && html("b", { class: "connective" }, cue, " "), meaning,
        analysis.isDoubtful(note) && html("span", { class: "quiet" }, " (unsure)"), " ",
        technical(dotted(note.type, ...note.senses, note.confidence !== null && percent(note.confidence)))),
      ["arg1", "arg2"].map((part, at) =>
        note[part].length > 0 && html("div", {}, partName(part), " ", quote(note[part], note.units.at(at - 1)))),
    ];
  },
  edge: (note, analysis, quote) => [
    html("div", {}, html("b", { class: "secondary" }, note.tree.title ? `${note.tree.title} secondary edge ` : "Secondary edge "),
      html("span", { class: "quiet" }, dotted(note.relation, `${extentName(note.source.extent)} → ${extentName(note.target.extent)}`))),
    html("div", {}, quote(note.arg2, note.units[0]), html("b", {}, ` ${note.meaning} `), quote(note.arg1, note.units[1])),
  ],
  signal: (note, analysis) => html("div", {},
    note.cue.length ? html("b", {}, analysis.quote(note.cue, 100)) : "(no words)",
    ` signals ${note.isSecondary ? "the secondary " : ""}${note.relation ?? "the root"} of ${extentName(note.source.extent)} `,
    html("span", { class: "quiet" }, dotted(note.tree.title, note.type, note.subtype !== note.type && note.subtype, note.status))),
};

class NoteList {
  constructor(name, notes, analysis, select, light) {
    this.notes = notes;
    const noteOf = (row) => notes[row.dataset.note];
    this.panel = itemPanel({ class: "notes" }, '[role="button"]', (row) => select(noteOf(row).units[0], noteOf(row)));
    this.rows = notes.map((note, index) => html("div",
      { ...ITEM, class: note.kind, "data-note": index, mouseenter: () => light(note), focus: () => light(note), mouseleave: () => light(), blur: () => light() },
      NOTE_WORDING[note.kind](note, analysis, (runs) => html("q", {}, analysis.quote(runs, 160)))));
    this.element = html("section", { "aria-label": name }, fill(this.panel, {}, this.rows));
  }

  show({ unit, note }) {
    const related = this.rows.filter((_, at) => unit && this.notes[at].units.some((own) => overlap(own.run, unit.run)));
    const chosen = this.rows[this.notes.indexOf(note)];
    markOnly(this.panel, "selected", [chosen]);
    markOnly(this.panel, "related", chosen ? [] : related);
    settleOn(this.panel, chosen ?? related[0]);
  }
}
