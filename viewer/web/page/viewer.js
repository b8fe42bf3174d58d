/* global BACKDROP, Display, listenForInput */
/* exported Viewer */

const LONGEST_SIDE = 8192;

/**
 * @param {string} name
 * @param {Blob} contents
 */
function download(name, contents) {
    const href = URL.createObjectURL(contents);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** The viewer in an element. It knows nothing of how its messages travel. */
class Viewer {
    /**
     * @param {HTMLElement} element Has a size of its own.
     * @param {(message: Message) => void} send
     * @param {boolean} sharesPage
     */
    constructor(element, send, sharesPage) {
        this.element = element;
        this.send = send;
        this.display = new Display();
        this.drawing = Promise.resolve();
        this.inputs = 0;
        this.isInView = true;

        const canvas = this.display.canvas;
        canvas.tabIndex = 0;
        canvas.style.cssText = "position: absolute; outline: none; touch-action: none; width: 100%; height: 100%";
        this.notice = document.createElement("div");
        this.notice.setAttribute("role", "status");
        this.notice.style.cssText =
            "position: absolute; left: 0; right: 0; top: 0; padding: 0.6em; text-align: center; " +
            "font: 15px sans-serif; color: rgb(240, 190, 90); background: rgb(24, 26, 31)";
        this.say("");
        Object.assign(element.style, { background: BACKDROP, overflow: "hidden" });
        element.append(canvas, this.notice);

        listenForInput(this.display, (input) => this.sendInput(input), sharesPage);
        this.tellSize = this.tellSize.bind(this);
        this.observers = [
            new ResizeObserver(this.tellSize),
            new IntersectionObserver((entries) => {
                this.isInView = entries[entries.length - 1].isIntersecting;
                this.tellSize();
            }),
        ];
        this.observers.forEach((observer) => observer.observe(element));
        this.listening = new AbortController();
        document.addEventListener("visibilitychange", this.tellSize, { signal: this.listening.signal });
        window.addEventListener("focus", this.tellSize, { signal: this.listening.signal });
        this.followPixelRatio();
    }

    /** Moving to another screen changes the ratio and nothing else. */
    followPixelRatio() {
        const changed = () => {
            this.tellSize();
            this.followPixelRatio();
        };
        const options = { once: true, signal: this.listening.signal };
        matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, options);
    }

    /** Call it whenever a connection begins. */
    start() {
        this.display.gestures = [];
        this.say("");
        this.tellSize();
    }

    stop() {
        this.observers.forEach((observer) => observer.disconnect());
        this.listening.abort();
    }

    /** @param {string} text Empty for none. */
    say(text) {
        this.notice.textContent = text;
        this.notice.hidden = text === "";
    }

    /** @param {UserInput} input */
    sendInput(input) {
        this.send({ ...input, number: ++this.inputs });
        return this.inputs;
    }

    /** The element's size in the pixels of the device, or in fewer if those are too many. */
    pixels() {
        const { clientWidth, clientHeight } = this.element;
        const ratio = Math.min(devicePixelRatio, LONGEST_SIDE / Math.max(clientWidth, clientHeight));
        return { width: Math.floor(clientWidth * ratio), height: Math.floor(clientHeight * ratio), ratio };
    }

    tellSize() {
        const { width, height, ratio } = this.pixels();
        const size = this.isInView && !document.hidden ? { width, height } : { width: 0, height: 0 };
        this.send({ type: "resize", ...size, scale: Math.max(1, Math.min(ratio, 4)) });
        this.fit();
    }

    /** A pixel of the canvas is one of the device, unless another page has set its size. */
    fit() {
        if (!this.display.screen) return;
        const { width, height } = this.display.screen;
        const room = this.pixels();
        const scale = Math.min(room.width / width, room.height / height) / room.ratio;
        Object.assign(this.display.canvas.style, { width: `${width * scale}px`, height: `${height * scale}px` });
    }

    /**
     * Frames are decoded side by side, and drawn in order.
     * @param {DataView} frame
     */
    receive(frame) {
        const bytes = new Uint8Array(frame.buffer, frame.byteOffset, frame.byteLength);
        const start = 4 + frame.getUint32(0, true);
        /** @type {FrameHeader} */
        const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, start)));
        const blobOf = (/** @type {ByteRange} */ [from, to]) => new Blob([bytes.subarray(start + from, start + to)]);

        if (header.download) download(header.download.name, blobOf(header.download.bytes));
        if (header.copied && navigator.clipboard) navigator.clipboard.writeText(header.copied);
        if (header.error) this.say(header.error);
        const decoded = Promise.all(
            header.patches.map((patch) => createImageBitmap(blobOf(patch.bytes), { colorSpaceConversion: "none" }))
        );
        this.drawing = this.drawing.then(async () => {
            try {
                const images = await decoded;
                this.display.apply(header, images);
                images.forEach((image) => image.close());
                if (header.whole) this.fit();
                this.send({ type: "drawn", serial: header.serial });
            } catch (error) {
                this.send({ type: "lost", atOnce: false });
                throw error;
            }
        }).catch(console.error);
        return this.drawing;
    }
}
