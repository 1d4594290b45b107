// The page: one document at a time, under the controls that all share.
const [menu, labels, downloads] = ["documents", "labels", "downloads"].map((id) => document.getElementById(id));
let viewer = null;

function showDocument(index) {
  const analysis = new Analysis(JSON.parse(document.querySelectorAll('script[type="application/json"]')[index].textContent));
  if (!viewer && analysis.isComparison) document.body.classList.toggle("labelled", labels.checked = true);
  offerDownloads(downloads, analysis);
  viewer = new Viewer(document.querySelector("main"), analysis, viewer?.tab);
}

showDocument(0);
menu?.addEventListener("change", () => showDocument(menu.selectedIndex));
labels.addEventListener("change", () => {
  document.body.classList.toggle("labelled", labels.checked);
  viewer.refresh();
});
addEventListener("resize", () => viewer.refresh());
addEventListener("click", (event) => { if (!downloads.contains(event.target)) downloads.open = false; });
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  if (downloads.open) downloads.open = false;
  else viewer.select();
});
