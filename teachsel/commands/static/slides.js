// Puts the cells on slides, and shows one slide at a time. Only a browser can tell what fits.
const ROOM = { width: 1200, height: 672 }; // inside a slide's padding, as in slides.css
const SMALLEST_SHARED_ZOOM = 0.8; // A cell that needs less starts a slide of its own.
const SMALLEST_ZOOM = 0.1;
const ZOOM_STEP = 0.025;
const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
const slides = [];

function newSlide() {
  const slide = document.createElement("section");
  slide.className = "slide";
  slides.push(slide);
  slide.dataset.number = slides.length;
  document.querySelector("main").append(slide);
  return slide.appendChild(document.createElement("div"));
}

// Makes the content smaller until it fits, and returns the zoom that this took.
function shrink(content) {
  let zoom = 1;
  for (; zoom > SMALLEST_ZOOM; zoom -= ZOOM_STEP) {
    content.style.zoom = zoom;
    const lowEnough = content.scrollHeight * zoom <= ROOM.height;
    const narrowEnough = content.scrollWidth * zoom <= ROOM.width + 1;
    if (lowEnough && narrowEnough) break;
  }
  return zoom;
}

function layOut() {
  let content = null;
  for (const cell of document.querySelectorAll("main > *")) {
    if (cell.matches(".slide-break")) {
      cell.remove();
      content = null;
      continue;
    }
    content ??= newSlide();
    content.append(cell);
    if (shrink(content) < SMALLEST_SHARED_ZOOM && content.children.length > 1) {
      cell.remove();
      shrink(content);
      content = newSlide();
      content.append(cell);
      shrink(content);
    }
  }
}

// The address holds the slide's number, or the heading that a link led to.
function current() {
  const linked = document.querySelector(":target")?.closest(".slide");
  return Number(linked?.dataset.number ?? location.hash.slice(1)) || 1;
}

function goTo(number) {
  location.replace(`#${Math.min(Math.max(number, 1), slides.length)}`);
}

function show() {
  const number = Math.min(current(), slides.length);
  slides.forEach((slide, index) => slide.classList.toggle("shown", index + 1 === number));
  const scale = Math.min(innerWidth / slides[0].offsetWidth, innerHeight / slides[0].offsetHeight);
  document.body.style.setProperty("--scale", scale);
}

addEventListener("load", () => {
  layOut();
  show();
  addEventListener("resize", show);
  addEventListener("hashchange", show);
  addEventListener("keydown", (event) => {
    if (event.key in STEPS) goTo(current() + STEPS[event.key]);
    if (event.key === "Home") goTo(1);
    if (event.key === "End") goTo(slides.length);
  });
  addEventListener("click", (event) => {
    if (event.target.closest("a, summary") || getSelection().toString()) return;
    goTo(current() + (event.clientX < innerWidth / 4 ? -1 : 1));
  });
});
