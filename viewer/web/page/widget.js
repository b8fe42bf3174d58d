/* global Viewer */

// The viewer as the output of a notebook's cell, over the kernel's own channel.

/** @param {{ model: WidgetModel, el: HTMLElement }} context */
function render({ model, el }) {
    const box = document.createElement("div");
    box.style.cssText = "position: relative; width: 100%; height: 520px; resize: vertical";
    box.dataset.lmSuppressShortcuts = "true"; // JupyterLab then leaves the keys alone.

    // The still picture, which is another output of the cell, is for when there is no kernel.
    const hidesStill = document.createElement("style");
    hidesStill.textContent = `.${model.get("_still_class")} { display: none !important }`;
    el.append(box);

    const viewer = new Viewer(box, (message) => model.send(message), true);
    const receive = async (/** @type {unknown} */ _, /** @type {DataView[]} */ buffers) => {
        await viewer.receive(buffers[0]);
        if (viewer.display.screen && !hidesStill.parentNode) el.append(hidesStill);
    };
    model.on("msg:custom", receive);
    model.send({ type: "shown" });
    return () => {
        viewer.stop();
        model.off("msg:custom", receive);
        model.send({ type: "removed" });
    };
}

export default { render };
