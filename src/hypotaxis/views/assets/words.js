// Wording that several views share.
const percent = (confidence) => `${Math.min(99, Math.round(100 * confidence))}%`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const extentName = ([first, last]) => (first === last ? `${first + 1}` : `${first + 1}–${last + 1}`);
const dotted = (...facts) => facts.filter(Boolean).join(" · ");
const differenceMark = (unit) => unit.differences.length > 0 && html("span", { class: "delta" }, `Δ\u00a0${unit.differences.join(", ")}`);

// A long text loses its middle, since units that differ do so at their ends.
function shortened(text, most) {
  if (text.length <= most) return text;
  const start = text.slice(0, 0.6 * most).replace(/ \S{0,15}$|\p{Surrogate}$/u, "");
  return `${start} … ${text.slice(-0.35 * most).replace(/^\S{0,15} |^\p{Surrogate}/u, "")}`;
}

const secondaryCaption = (edge) =>
  html("div", { class: "secondary" }, `also ${edge.meaning} ${extentName(edge.target.extent)} `, technical(edge.relation));
