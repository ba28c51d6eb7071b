import type {Camera} from "../../../gpu/scene/scene.js";
import {add, cross, length, normalize, scale, subtract} from "../../../gpu/scene/vectors.js";

/** Short of straight up, where "y is up" has no meaning. */
const MAX_PITCH = 1.55;
/** The share of the picture's height that an arrow key stands for. */
const KEY_STEP = 0.04;

/** A pointer that moves further than this many pixels while it is down is dragging. */
const SLOP = 4;

type Move = (camera: Camera) => Camera;

/** Turns the eye about what it looks at. Distances are in heights of the picture. */
function orbit(dx: number, dy: number): Move {
  return (camera) => {
    const back = subtract(camera.eye, camera.at);
    const yaw = Math.atan2(back[0], back[2]) - 2 * dx;
    const pitch = Math.atan2(back[1], Math.hypot(back[0], back[2])) + 2 * dy;
    const kept = Math.max(-MAX_PITCH, Math.min(MAX_PITCH, pitch));
    const level = Math.cos(kept);
    const turned = scale(
      [level * Math.sin(yaw), Math.sin(kept), level * Math.cos(yaw)],
      length(back)
    );
    return {...camera, eye: add(camera.at, turned)};
  };
}

/** Slides the camera so that what it looks at follows the pointer. */
function pan(dx: number, dy: number): Move {
  return ({eye, at, fovDegrees}) => {
    const forward = subtract(at, eye);
    const right = normalize(cross(forward, [0, 1, 0]));
    const up = normalize(cross(right, forward));
    const height = 2 * length(forward) * Math.tan((fovDegrees * Math.PI) / 360);
    const shift = add(scale(right, -dx * height), scale(up, dy * height));
    return {eye: add(eye, shift), at: add(at, shift), fovDegrees};
  };
}

function dolly(factor: number): Move {
  return (camera) => ({
    ...camera,
    eye: add(camera.at, scale(subtract(camera.eye, camera.at), factor))
  });
}

/** Lets pointer and keys move a camera. The wheel is the page's until the picture has the focus. */
export function steer(canvas: HTMLElement, home: Camera, move: (move: Move) => void): void {
  let last = {x: 0, y: 0};
  let dragging = false;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    [last, dragging] = [event, false];
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    const [dx, dy] = [event.x - last.x, event.y - last.y].map((d) => d / canvas.clientHeight);
    // A hand that shakes as it clicks should not move the camera.
    if (!dragging && Math.hypot(event.x - last.x, event.y - last.y) <= SLOP) return;
    dragging = true;
    last = event;
    move((event.shiftKey ? pan : orbit)(dx, dy));
  });
  canvas.addEventListener("wheel", (event) => {
    if (document.activeElement !== canvas && !event.ctrlKey) return;
    event.preventDefault();
    move(dolly(Math.exp(event.deltaY / 800)));
  });
  canvas.addEventListener("dblclick", (event) => {
    event.stopPropagation();
    move(() => home);
  });
  canvas.addEventListener("keydown", (event) => {
    const slide = event.shiftKey ? pan : orbit;
    const moves: Record<string, Move | undefined> = {
      ArrowLeft: slide(-KEY_STEP, 0),
      ArrowRight: slide(KEY_STEP, 0),
      ArrowUp: slide(0, -KEY_STEP),
      ArrowDown: slide(0, KEY_STEP),
      "+": dolly(0.9),
      "-": dolly(1 / 0.9),
      Home: () => home
    };
    const chosen = moves[event.key];
    if (!chosen || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    move(chosen);
  });
}
