/* exported listenForInput */

/** @type {Record<string, string>} */
const NAMED_KEYS = {
    ArrowUp: "up",
    ArrowDown: "down",
    ArrowLeft: "left",
    ArrowRight: "right",
    PageUp: "pageup",
    PageDown: "pagedown",
    Home: "home",
    End: "end",
    Delete: "delete",
    Backspace: "backspace",
    Enter: "enter",
    Escape: "escape",
    Tab: "tab",
    " ": "space",
};

/** The viewer's numbers for the browser's left, middle and right buttons. */
const BUTTONS = [0, 2, 1];

/** The bits of `MouseEvent.buttons`, in the same order. */
const BUTTON_BITS = [1, 4, 2];

const LONGEST_TEXT = 256;

/**
 * As the viewer's table of keys spells it. Alt stands in for Ctrl, since a browser keeps Ctrl+W and others to itself.
 * Letters follow the keyboard's layout if it is a Latin one, and digits follow their position.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
    const control = event.ctrlKey || event.metaKey || event.altKey;
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code);
    // Some layouts need AltGr or Option for a bracket.
    const isPunctuation = /^[?+\-=[\]]$/.test(event.key) && !event.metaKey && (!event.ctrlKey || event.altKey);
    if (isPunctuation && !(digit && event.shiftKey && !control)) return event.key;

    const letter = /^([a-z])$/i.exec(event.key) || (/^[ -~]$/.test(event.key) ? null : /^Key(.)$/.exec(event.code));
    const name = NAMED_KEYS[event.key] || (digit || letter || ["", ""])[1].toLowerCase();
    return name && (control ? "ctrl+" : "") + (event.shiftKey ? "shift+" : "") + name;
}

/**
 * Four notches double the zoom. A trackpad's pinch comes as a wheel with Ctrl, in much smaller steps than a mouse's.
 * @param {WheelEvent} event
 */
function notchesOf(event) {
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
    if (event.ctrlKey && Math.abs(pixels) < 50) return (-4 * pixels) / 100 / Math.LN2;
    return Math.max(-20, Math.min(20, -pixels / 120));
}

/**
 * @param {Display} display
 * @param {(input: UserInput) => number} send Gives the input's number.
 * @param {boolean} sharesPage In a notebook the wheel scrolls the page until the viewer has been clicked.
 */
function listenForInput(display, send, sharesPage) {
    const canvas = display.canvas;
    /** @type {Point | null} */
    let cursor = null;
    /** @type {Point | null} Where the drag that pans began. */
    let grip = null;
    let held = 0;

    /** @param {MouseEvent} event */
    function move(event) {
        const [from, to] = [cursor, display.positionOf(event)];
        if (from && from.x === to.x && from.y === to.y) return;
        const number = send({ type: "motion", ...(cursor = to) });
        if (grip && from) display.predict(number, grip, { x: to.x - from.x, y: to.y - from.y }, 1);
    }

    /**
     * A second button comes as a move, so the buttons are compared at every event.
     * @param {PointerEvent} event
     */
    function track(event) {
        move(event);
        const modifiers = { control: event.ctrlKey || event.metaKey, shift: event.shiftKey, alt: event.altKey };
        const buttons = event.type === "pointerdown" || held !== 0 ? event.buttons : 0;
        BUTTON_BITS.forEach((bit, i) => {
            if (((held ^ buttons) & bit) === 0) return;
            const down = (buttons & bit) !== 0;
            send({ type: "click", button: BUTTONS[i], down, ...modifiers });
            grip = down && BUTTONS[i] !== 1 ? cursor : null;
        });
        held = buttons & 7;
    }

    /** @param {number} notches */
    function zoom(notches) {
        const number = send({ type: "scroll", notches });
        if (cursor) display.predict(number, cursor, { x: 0, y: 0 }, 2 ** (notches / 4));
    }

    canvas.addEventListener("pointerdown", (event) => {
        canvas.focus({ preventScroll: true });
        canvas.setPointerCapture(event.pointerId);
    });
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
        canvas.addEventListener(type, (event) => event.isPrimary && track(event));
    }
    canvas.addEventListener("pointerleave", () => {
        cursor = null;
        send({ type: "leave" });
    });
    for (const type of ["mousedown", "contextmenu"]) canvas.addEventListener(type, keepFromPage);

    canvas.addEventListener(
        "wheel",
        (event) => {
            if (sharesPage && !event.ctrlKey && !canvas.matches(":focus")) return;
            keepFromPage(event);
            move(event);
            zoom(notchesOf(event));
        },
        { passive: false }
    );
    let pinch = 1;
    for (const type of /** @type {const} */ (["gesturestart", "gesturechange"])) {
        canvas.addEventListener(type, (event) => {
            keepFromPage(event);
            if (type === "gesturechange") zoom(4 * Math.log2(event.scale / pinch));
            pinch = event.scale;
        });
    }

    const isTyping = () => display.screen !== null && display.screen.typing;
    canvas.addEventListener("keydown", (event) => {
        const chord = chordOf(event);
        // Shortcuts that the viewer does not use stay the browser's and the notebook's, and so does Tab.
        const isShortcut = event.ctrlKey !== event.altKey ? event.ctrlKey : event.metaKey;
        if (isShortcut && !/^ctrl\+(shift\+)?([sb0acexyz]|left|right|home|end|backspace)$/.test(chord)) return;
        if (chord.endsWith("tab") && !isTyping()) return;

        const isCharacter = [...event.key].length === 1 && !isShortcut;
        if (chord) send({ type: "key", chord });
        if (isCharacter) send({ type: "typing", text: event.key });
        if (chord || isCharacter) keepFromPage(event);
    });
    // A canvas is no field, so a browser sends this to the document.
    /** @param {ClipboardEvent} event */
    const paste = (event) => {
        if (!canvas.matches(":focus") || !event.clipboardData) return;
        send({ type: "typing", text: [...event.clipboardData.getData("text")].slice(0, LONGEST_TEXT).join("") });
    };
    canvas.addEventListener("focus", () => document.addEventListener("paste", paste));
    canvas.addEventListener("blur", () => document.removeEventListener("paste", paste));
}

/** @param {Event} event */
function keepFromPage(event) {
    event.preventDefault();
    event.stopPropagation();
}
