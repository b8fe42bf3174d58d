/* global Viewer */

// The viewer as a whole page, over a WebSocket at the page's own address.

/** @type {WebSocket | null} */
let socket = null;
const viewer = new Viewer(
    document.body,
    (message) => {
        if (socket && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
    },
    false
);

/** @param {number} pause Milliseconds until the next attempt, if this one fails. */
function connect(pause) {
    socket = new WebSocket(location.href.replace(/^http/, "ws").replace(/#.*/, ""));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
        pause = 250;
        viewer.start();
    };
    socket.onmessage = async (event) => {
        await viewer.receive(new DataView(event.data));
        if (viewer.display.screen) document.title = viewer.display.screen.title;
    };
    socket.onclose = () => {
        viewer.say("The viewer cannot be reached. Trying again… If it was restarted, open its new address.");
        setTimeout(() => connect(Math.min(2 * pause, 4000)), pause);
    };
}

connect(250);
viewer.display.canvas.focus();
