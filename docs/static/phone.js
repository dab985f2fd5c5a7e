// On a phone, a figure is too small to read, and the contents cover the page that they lead to.
const FIGURES = ".bd-article img";

function enlarge(figure) {
  const frame = document.createElement("dialog");
  frame.className = "enlarged";
  frame.innerHTML = "<button>Close</button>";
  frame.append(Object.assign(new Image(), { src: figure.src, alt: figure.alt }));
  frame.addEventListener("click", () => frame.close());
  frame.addEventListener("close", () => frame.remove());
  document.body.append(frame);
  frame.showModal();
}

addEventListener("DOMContentLoaded", () => {
  for (const figure of document.querySelectorAll(FIGURES)) {
    figure.tabIndex = 0;
    figure.addEventListener("click", (event) => {
      event.preventDefault();
      enlarge(figure);
    });
    figure.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // Or the same key would press Close.
      enlarge(figure);
    });
  }
});

addEventListener("click", ({ target }) => target.closest("a[href]")?.closest("dialog")?.close());
