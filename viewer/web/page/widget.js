/* global Viewer */

// The viewer as the output of a notebook's cell, over the kernel's own channel.

/**
 * A view may be on the page more than once. These are the last sizes of each one's copies, the newest at the end.
 * @type {Map<string, Map<HTMLElement, Message>>}
 */
const views = new Map();

/** @param {{ model: WidgetModel, el: HTMLElement }} context */
function render({ model, el }) {
    const box = document.createElement("div");
    box.style.cssText = "position: relative; width: 100%; height: 520px; resize: vertical";
    box.dataset.lmSuppressShortcuts = "true"; // JupyterLab then leaves the keys alone.
    box.addEventListener("focusin", () => (box.style.boxShadow = "0 0 0 2px rgb(90, 160, 250)"));
    box.addEventListener("focusout", () => (box.style.boxShadow = ""));

    // The still picture, which is another output of the cell, is for when there is no kernel.
    const hidesStill = document.createElement("style");
    hidesStill.textContent = `.${model.get("_still_class")} { display: none !important }`;
    el.append(box);

    const sizes = views.get(model.get("_still_class")) || new Map();
    views.set(model.get("_still_class"), sizes);
    const bestSize = () => [...sizes.values()].reduce((best, size) => (size.width > 0 ? size : best));
    const send = (/** @type {Message} */ message) => {
        if (message.type !== "resize") return model.send(message);
        sizes.delete(box);
        sizes.set(box, message);
        model.send(bestSize());
    };

    const viewer = new Viewer(box, send, true);
    const receive = async (/** @type {unknown} */ _, /** @type {DataView[]} */ buffers) => {
        await viewer.receive(buffers[0]);
        if (viewer.display.screen && !hidesStill.parentNode) el.append(hidesStill);
    };
    model.on("msg:custom", receive);
    model.send({ type: "shown" });
    return () => {
        viewer.stop();
        model.off("msg:custom", receive);
        sizes.delete(box);
        model.send(sizes.size > 0 ? bestSize() : { type: "removed" });
    };
}

export default { render };
