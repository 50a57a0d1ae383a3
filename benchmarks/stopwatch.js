// Times a gesture inside the page, until its whole output is up to date: every piece of text has
// changed, and the last picture has been decoded. Gives seconds.
async (control, gesture) => {
    const QUIET = 400;     // ms without a change, after which the output counts as settled
    const PATIENCE = 10000;
    const area = control.closest('.jp-OutputArea');
    const pause = ms => new Promise(done => setTimeout(done, ms));
    const pictures = [];
    let lastChange = 0;
    let dragging = false;

    const changed = () => { lastChange = performance.now(); };
    const watcher = new MutationObserver(changed);
    watcher.observe(area, {childList: true, subtree: true});
    const loaded = event => {
        if (!event.target.offsetParent) return;  // the half that only a narrow window shows
        const count = () => { changed(); pictures.push(lastChange); };
        // decode() makes the browser decode a picture twice, which would slow a drag down.
        if (dragging) count();
        else event.target.decode().then(count, () => {});
    };
    area.addEventListener('load', loaded, true);

    const mouse = (target, type, x, y) => target.dispatchEvent(
        new MouseEvent(type, {clientX: x, clientY: y, buttons: 1, bubbles: true}));

    // One stop further every 30 ms, from end to end and back, and let go at a new stop.
    async function drag() {
        const track = control.closest('.noUi-base').getBoundingClientRect();
        const stops = Number(control.ariaValueMax) - Number(control.ariaValueMin);
        let stop = Number(control.ariaValueNow) - Number(control.ariaValueMin);
        let direction = 1;
        const x = () => track.x + track.width * stop / stops;
        dragging = true;
        mouse(control, 'mousedown', x(), track.y);
        for (let move = 0; move < gesture.moves; move++) {
            await pause(30);
            if (stop + direction < 0 || stop + direction > stops) direction = -direction;
            stop += direction;
            mouse(document.documentElement, 'mousemove', x(), track.y);
        }
        mouse(document.documentElement, 'mouseup', x(), track.y);
        dragging = false;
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
    const waiting = () => !pictures.length || performance.now() - Math.max(lastChange, end) < QUIET;
    while (waiting() && performance.now() - end < (pictures.length ? PATIENCE : 2000)) await pause(50);
    watcher.disconnect();
    area.removeEventListener('load', loaded, true);
    if (!pictures.length) return null;
    return {
        settled: Math.max(lastChange - end, 0) / 1000,
        held: (end - start) / 1000,
        pictures: pictures.filter(time => time <= end).length,
    };
}
