// What is in view, and what has been: a post is unread until then.
import { memory } from "./memory.js";

const MARGIN = 12;
const box = (part) => part.getBoundingClientRect();

// The part of its pane in which an element can be seen, under its thread's pinned heading.
function windowOf(part) {
  const { top, bottom } = box(part.closest(".scroll"));
  const heading = part.parentElement.closest(".thread")?.firstElementChild;
  return { top: top + (heading?.offsetHeight ?? 0), bottom };
}

export function isInView(part) {
  const [{ top, bottom, height }, view] = [box(part), windowOf(part)];
  return height > 0 && bottom > view.top && top < view.bottom - 2 * MARGIN;
}

export function endIsInView(part) {
  return isInView(part) && box(part).bottom <= windowOf(part).bottom + 2 * MARGIN;
}

// Scrolls as little as shows all from `first` to `last`. If they don't fit, it shows their start.
export function reveal(first, last) {
  const view = windowOf(first);
  const [toStart, toEnd] = [box(first).top - view.top - MARGIN, box(last).bottom - view.bottom + MARGIN];
  first.closest(".scroll").scrollTop += Math.min(toStart, Math.max(toEnd, 0));
}

export function keepingInPlace(part, change) {
  const before = part && box(part).top;
  change();
  if (part?.isConnected) part.closest(".scroll").scrollTop += box(part).top - before;
}

export const unreadIn = (part) => [...part.querySelectorAll("[data-unread]")];

export function markRead(post) {
  memory.read[post.dataset.unread] = true;
  delete post.dataset.unread;
}

// Marks what is in view as read, and shows whether the pane holds more.
export function look(pane) {
  if (getComputedStyle(pane).visibility === "visible") unreadIn(pane).filter(isInView).forEach(markRead);
  const hasMore = unreadIn(pane).length > 0;
  pane.querySelector(".news").hidden = !hasMore;
  document.querySelector(`[data-pane=${pane.id}]`).classList.toggle("unread", hasMore);
}
