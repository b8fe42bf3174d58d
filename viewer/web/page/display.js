/* exported BACKDROP, Display */

const BACKDROP = "rgb(20, 22, 26)";

function newCanvas() {
    return /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
}

/** Keeps the two layers that the viewer sends, and shows them in a canvas. */
class Display {
    constructor() {
        this.context = newCanvas();
        this.canvas = this.context.canvas;
        this.layers = { picture: newCanvas(), panel: newCanvas() };
        /** @type {ScreenState | null} */
        this.screen = null;
        /** @type {Gesture[]} */
        this.gestures = [];
        this.isExact = false;
        this.isPaintDue = false;
    }

    /**
     * @param {FrameHeader} header
     * @param {ImageBitmap[]} images One for each patch.
     */
    apply(header, images) {
        // A page that has joined a notebook's stream halfway waits for a whole frame.
        if (!header.screen || (!header.whole && !this.screen)) return;
        const { width, height, left } = (this.screen = header.screen);
        if (header.whole) {
            Object.assign(this.layers.picture.canvas, { width: width - left, height });
            Object.assign(this.layers.panel.canvas, { width, height });
            Object.assign(this.canvas, { width, height });
        }
        header.patches.forEach(({ layer, region }, i) => {
            this.layers[layer].clearRect(...region);
            this.layers[layer].drawImage(images[i], ...region);
        });
        this.gestures = this.gestures.filter((gesture) => gesture.input > header.input);
        this.isExact = header.exact;
        this.canvas.style.cursor = header.screen.cursor;
        this.paintSoon();
    }

    /**
     * Moves the last picture as the viewer will, if the cursor is over a flat one.
     * @param {number} input
     * @param {Point} cursor
     * @param {Point} shift
     * @param {number} factor
     */
    predict(input, cursor, shift, factor) {
        if (!this.screen) return;
        const x = cursor.x - this.screen.left;
        const pane = this.screen.movable.find(
            ([left, top, width, height]) => x >= left && x < left + width && cursor.y >= top && cursor.y < top + height,
        );
        if (!pane) return;
        this.gestures.push({ input, shift, factor, centre: { x: x - pane[0], y: cursor.y - pane[1] } });
        this.paintSoon();
    }

    paintSoon() {
        if (this.isPaintDue) return;
        this.isPaintDue = true;
        requestAnimationFrame(() => {
            this.isPaintDue = false;
            if (this.screen) this.paint(this.screen);
        });
    }

    /** @param {ScreenState} screen */
    paint(screen) {
        this.context.drawImage(this.layers.picture.canvas, screen.left, 0);
        if (this.gestures.length > 0) screen.movable.forEach((pane) => this.paintMoved(pane, screen.left));
        this.context.clearRect(0, 0, screen.left, screen.height);
        this.context.drawImage(this.layers.panel.canvas, 0, 0);
        this.canvas.dataset.exact = String(this.isExact && this.gestures.length === 0);
    }

    /**
     * @param {Region} pane
     * @param {number} left
     */
    paintMoved([x, y, width, height], left) {
        const context = this.context;
        context.save();
        context.translate(left + x, y);
        context.beginPath();
        context.rect(0, 0, width, height);
        context.clip();
        context.fillStyle = BACKDROP;
        context.fill();
        // The transform that is given last acts first.
        for (const { shift, factor, centre } of [...this.gestures].reverse()) {
            context.translate(centre.x + shift.x, centre.y + shift.y);
            context.scale(factor, factor);
            context.translate(-centre.x, -centre.y);
        }
        context.imageSmoothingEnabled = false;
        context.drawImage(this.layers.picture.canvas, x, y, width, height, 0, 0, width, height);
        context.restore();
    }

    /**
     * Where an event is, in the viewer's pixels. The canvas is scaled if another page has set their number.
     * @param {MouseEvent} event
     * @returns {Point}
     */
    positionOf(event) {
        const box = this.canvas.getBoundingClientRect();
        const scale = this.canvas.width / Math.max(box.width, 1);
        return { x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale };
    }
}
