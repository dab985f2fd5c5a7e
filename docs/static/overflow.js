// A formula or table that is cut off can look complete, so say when there is more of it.
const SCROLLERS = `.math, .math mjx-container, .cell_output .text_html,
  .pst-scrollable-table-container`;

function markOverflow() {
  document.querySelectorAll(".scroll-hint").forEach((hint) => hint.remove());
  for (const box of document.querySelectorAll(SCROLLERS)) {
    const scrolls = ["auto", "scroll"].includes(getComputedStyle(box).overflowX);
    const cut = scrolls && box.scrollWidth > box.clientWidth + 4;
    box.classList.toggle("cut-off", cut);
    if (!cut) continue;
    box.tabIndex = 0; // So that the arrow keys can scroll it.
    const hint = document.createElement("span");
    hint.className = "scroll-hint";
    hint.textContent = "Scroll sideways for the rest →";
    (box.closest(".math") ?? box).after(hint);
  }
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  let width;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width) requestAnimationFrame(markOverflow);
    width = contentRect.width;
  }).observe(document.querySelector(".bd-article"));
});
