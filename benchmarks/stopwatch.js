// Times a gesture inside the page, until its last change is laid out or loaded (inPage), and until
// the frame with that change is on the screen (settled). Gives seconds.
async (control, gesture) => {
    // ms without a change, after which the output counts as settled. A backlog has longer gaps.
    const QUIET = gesture.clicks > 1 ? 1000 : 300;
    const PATIENCE = 10000;
    const FRAME = 1000 / 60;
    const PICTURE = 'img, .ts-sentence';  // An explorer's sentence comes with its picture.
    const PARTS = `${PICTURE}, .ts-hint:first-child`;
    const area = control.closest('.jp-OutputArea');
    const pause = ms => new Promise(done => setTimeout(done, ms));
    let pictures = 0;
    let lastChange = 0;
    let lastInPage = 0;
    let isOnScreen = false;

    const inPage = () => { lastChange = lastInPage = performance.now(); };
    // Chromium reports when an element with this attribute first reaches the screen.
    const watcher = new MutationObserver(() => {
        const fresh = [...area.querySelectorAll(PARTS)].filter(part => !part.elementTiming);
        for (const part of fresh) part.elementTiming = 'part';
        // Lay a new picture out now, so that this work is counted.
        if (fresh.some(part => part.matches(PICTURE))) area.getBoundingClientRect();
        inPage();
    });
    const screen = new PerformanceObserver(entries => {
        lastChange = Math.max(lastChange, ...entries.getEntries().map(entry => entry.renderTime));
        isOnScreen = true;
    });
    for (const part of area.querySelectorAll(PARTS)) part.elementTiming = 'old';
    await pause(FRAME * Math.random());  // A user's click may come at any time in a frame.
    watcher.observe(area, {childList: true, subtree: true});
    area.addEventListener('load', inPage, true);
    screen.observe({type: 'element'});

    // That report is lost if the next picture comes first, so a drag counts frames instead.
    let shown = area.querySelector(PICTURE);
    let nextFrame;
    function countPictures() {
        const picture = area.querySelector(PICTURE);
        if (picture && picture !== shown && picture.complete !== false) {
            pictures++;
            shown = picture;
        }
        nextFrame = requestAnimationFrame(countPictures);
    }

    const mouse = (target, type, x, y) => target.dispatchEvent(
        new MouseEvent(type, {clientX: x, clientY: y, buttons: 1, bubbles: true}));

    // One stop further every 30 ms, from end to end and back, and let go at a new stop.
    async function drag() {
        const track = control.closest('.noUi-base').getBoundingClientRect();
        const stops = Number(control.ariaValueMax) - Number(control.ariaValueMin);
        let stop = Number(control.ariaValueNow) - Number(control.ariaValueMin);
        let direction = 1;
        const x = () => track.x + track.width * stop / stops;
        countPictures();
        mouse(control, 'mousedown', x(), track.y);
        for (let move = 0; move < gesture.moves; move++) {
            await pause(30);
            if (stop + direction < 0 || stop + direction > stops) direction = -direction;
            stop += direction;
            mouse(document.documentElement, 'mousemove', x(), track.y);
        }
        mouse(document.documentElement, 'mouseup', x(), track.y);
        cancelAnimationFrame(nextFrame);
    }

    async function click() {
        const targets = gesture.selector ? [...area.querySelectorAll(gesture.selector)] : [control];
        for (let count = 0; count < gesture.clicks; count++) {
            if (count) await pause(80);
            targets[count % targets.length].click();
        }
    }

    const start = performance.now();
    await (gesture.moves ? drag() : click());
    const end = gesture.moves || gesture.clicks > 1 ? performance.now() : start;
    const waiting = () => !isOnScreen || performance.now() - Math.max(lastChange, end) < QUIET;
    while (waiting() && performance.now() - end < (isOnScreen ? PATIENCE : 2000)) await pause(50);
    watcher.disconnect();
    screen.disconnect();
    area.removeEventListener('load', inPage, true);
    if (!isOnScreen) return null;
    return {
        settled: Math.max(lastChange - end, 0) / 1000,
        inPage: Math.max(lastInPage - end, 0) / 1000,
        held: (end - start) / 1000,
        pictures,
    };
}
