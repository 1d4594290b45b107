// The menu that saves the files which are packed into the page.
const DOWNLOADS = {
  json: ["JSON", "everything, for programs"],
  rs3: ["rs3", "the tree, for rstWeb and RSTTool"],
  rs4: ["rs4", "with secondary edges and signals"],
  csv: ["CSV", "a row for each link, for spreadsheets"],
  svg: ["SVG", "the whole diagram, as a picture"],
};

async function save(name, packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const unpacked = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  const address = URL.createObjectURL(new Blob([await unpacked.arrayBuffer()], { type: "application/octet-stream" }));
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

function offerDownloads(menu, { name, downloads }) {
  const stem = name.replace(/[\p{Cc}<>:"/\\|?*]/gu, "_").slice(0, 100) || "document";
  refill(menu.lastChild, Object.entries(DOWNLOADS).filter(([extension]) => extension in downloads).map(([extension, [format, use]]) =>
    button([html("b", {}, format), " ", html("span", { class: "quiet" }, use)], () => {
      menu.open = false;
      save(`${stem}.${extension}`, downloads[extension]);
    })));
}
