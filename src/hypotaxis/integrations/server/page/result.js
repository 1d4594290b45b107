// The viewer's frame with its warnings, and the notice that they are old.
class Result {
  // A file that is dropped on the frame never reaches this page, unless the frame hands it over.
  static HAND_OVER = `<script>
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => { event.preventDefault(); parent.postMessage([...event.dataTransfer.files], "*"); });
  <\/script>`;

  constructor(dropped) {
    [this.holder, this.warnings, this.notice] = ["main", "#warnings", "#old"].map((name) => document.querySelector(name));
    addEventListener("message", (event) => event.source === this.frame?.contentWindow && dropped(event.data));
  }

  show({ page, warnings }, subject) {
    // A frame that is given a second page adds a step to the history; a new frame does not.
    this.frame = Object.assign(document.createElement("iframe"), { title: "The text's structure" });
    this.frame.setAttribute("sandbox", "allow-scripts allow-downloads");
    this.frame.srcdoc = page + Result.HAND_OVER;
    this.holder.replaceChildren(this.frame);
    this.warnings.replaceChildren(...warnings.map((warning) => Object.assign(document.createElement("li"), { textContent: `Warning: ${warning}` })));
    this.notice.textContent = `This is an old result, for ${subject}.`;
    this.markOld(false);
  }

  markOld(isOld) {
    this.notice.hidden = !(isOld && this.frame);
    this.holder.classList.toggle("old", isOld);
  }
}
