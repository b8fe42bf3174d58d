// The messages between a page and the viewer. `frame.hpp` and `message.hpp` say what each field means.

type Region = [x: number, y: number, width: number, height: number];
type ByteRange = [start: number, end: number];
type Point = { x: number; y: number };

interface ScreenState {
    width: number;
    height: number;
    left: number;
    movable: Region[];
    title: string;
    cursor: string;
    typing: boolean;
}

interface Patch {
    layer: "picture" | "panel";
    region: Region;
    bytes: ByteRange;
}

interface FrameHeader {
    serial: number;
    input: number;
    whole: boolean;
    exact: boolean;
    patches: Patch[];
    screen?: ScreenState;
    download?: { name: string; bytes: ByteRange };
    copied?: string;
    error?: string;
}

type UserInput =
    | { type: "key"; chord: string }
    | { type: "typing"; text: string }
    | { type: "click"; button: number; down: boolean; control?: boolean; shift?: boolean; alt?: boolean }
    | ({ type: "motion" } & Point)
    | { type: "leave" }
    | { type: "scroll"; notches: number };

type Message =
    | (UserInput & { number: number })
    | { type: "resize"; width: number; height: number; scale: number }
    | { type: "drawn"; serial: number }
    | { type: "lost"; atOnce: boolean };

/** A pan or a zoom that the viewer's picture does not show yet. `centre` is in pixels of the pane. */
type Gesture = { input: number; shift: Point; factor: number; centre: Point };

/** Safari's pinch. */
interface GestureEvent extends UIEvent {
    scale: number;
}

interface HTMLElementEventMap {
    gesturestart: GestureEvent;
    gesturechange: GestureEvent;
}

/** What the widget uses of anywidget's model. */
interface WidgetModel {
    get(name: "_still_class"): string;
    send(content: object): void;
    on(event: "msg:custom", listener: (content: unknown, buffers: DataView[]) => void): void;
    off(event: "msg:custom", listener: (content: unknown, buffers: DataView[]) => void): void;
}
