// Make each table or formula that is wider than the page smaller, so that printing cuts nothing.
addEventListener("DOMContentLoaded", () => {
  const page = document.querySelector("main");
  page.style.width = getComputedStyle(page).maxWidth; // as on paper, however narrow the window
  for (const part of page.querySelectorAll("table, math[display=block]")) {
    const room = part.parentElement.clientWidth;
    if (room && part.scrollWidth > room) part.style.zoom = room / part.scrollWidth;
  }
  page.style.width = "";
});
