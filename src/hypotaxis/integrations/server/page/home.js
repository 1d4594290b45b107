// The form: a text or a file goes in, and the result or a message comes out.
const [text, picker, table, column, cancel] = ["text", "file", "table", "column", "cancel"].map((id) => document.getElementById(id));
const result = new Result(openFiles);
let parsedText = null, tableFile = null;

function say(message, { isBusy = false, hasFailed = false } = {}) {
  Object.assign(document.querySelector("output"), { textContent: message, className: hasFailed ? "failed" : "" });
  cancel.hidden = !isBusy;
}

// `sent` is the text of the box, or null for a file.
async function submit(address, body, sent) {
  say(`Parsing${sent === null ? ` ${body.name}` : ""}…`, { isBusy: true });
  result.markOld(true);
  try {
    const answer = await requestPage(address, body);
    if (!answer) return;
    result.show(answer, sent === null ? body.name : "the text as it was last parsed");
    parsedText = sent;
    noteEdit();
    say("");
  } catch (error) {
    say(error.message, { hasFailed: true });
  }
}

function openFiles([file, another]) {
  if (another) say("Drop one file at a time.", { isBusy: !cancel.hidden, hasFailed: true });
  if (another || !(file instanceof File)) return;
  if (file !== tableFile) column.value = "";
  tableFile = /\.(csv|tsv|xlsx|parquet|jsonl)$/i.test(file.name) ? file : null;
  table.hidden = !tableFile;
  submit(`view?${new URLSearchParams({ name: file.name, ...(column.value && { text_column: column.value }) })}`, file, null);
}

function noteEdit() {
  if (parsedText !== null) result.markOld(text.value !== parsedText);
}

// Storage may be forbidden or full, and the page then works without it.
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {}
}

withStorage((storage) => { text.value = storage.getItem("text") ?? text.value; });
text.addEventListener("input", () => {
  withStorage((storage) => { storage.removeItem("text"); storage.setItem("text", text.value); });
  noteEdit();
});
text.form.addEventListener("submit", (event) => {
  event.preventDefault();
  table.hidden = true;
  submit("parse", new Blob([JSON.stringify({ id: "Your text", text: text.value, to: "html" })], { type: "application/json" }), text.value);
});
cancel.addEventListener("click", () => {
  cancelRequest();
  say("Cancelled.");
});
document.getElementById("choose").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  openFiles([...picker.files]);
  picker.value = "";
});
table.addEventListener("submit", (event) => {
  event.preventDefault();
  openFiles([tableFile]);
});
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name === "drop") openFiles([...event.dataTransfer.files]);
  });
}
