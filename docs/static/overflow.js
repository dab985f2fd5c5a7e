// A formula, table or line of code that is cut off can look complete, so say when there is more of it.
const SCROLLERS = `.math, .math mjx-container, .cell_output .text_html,
  .pst-scrollable-table-container, .bd-article pre`;

function isCutOff(box) {
  const scrolls = ["auto", "scroll"].includes(getComputedStyle(box).overflowX);
  return scrolls && box.scrollWidth > box.clientWidth + 4;
}

function markOverflow() {
  document.querySelectorAll(".scroll-hint").forEach((hint) => hint.remove());
  document.querySelectorAll(".cut-off").forEach((box) => box.classList.remove("cut-off"));
  for (const box of [...document.querySelectorAll(SCROLLERS)].filter(isCutOff)) {
    box.classList.add("cut-off");
    box.tabIndex = 0; // So that the arrow keys can scroll it.
    const hint = document.createElement("span");
    hint.className = "scroll-hint";
    hint.textContent = "Scroll sideways for the rest →";
    (box.closest(".math, div[class*=highlight-]") ?? box).after(hint);
  }
}

addEventListener("toggle", markOverflow, true); // An opened hint or solution.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  let width;
  new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width !== width) requestAnimationFrame(markOverflow);
    width = contentRect.width;
  }).observe(document.querySelector(".bd-article"));
});
