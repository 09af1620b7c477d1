import { element } from "./dom.js";
import { fileElement } from "./file.js";
import { memory } from "./memory.js";
import { paragraph } from "./text.js";
import { traceElement } from "./trace.js";

export const elementOf = (id) => document.getElementById(`post-${id}`);

// Adds the post to `list`, or replaces its older version.
export function showPost(list, post, press) {
  const [older, made] = [elementOf(post.id), postElement(post, press)];
  if (post.author === null && !memory.read[post.id]) made.dataset.unread = post.id;
  const hadFocus = older?.contains(document.activeElement);
  if (older) older.replaceWith(made);
  else list.append(made);
  if (hadFocus) made.focus({ preventScroll: true });
  return made;
}

export function buttonsOf({ id, body }, press) {
  const button = ({ label, action, value }) => {
    // The second click of a double one would land on whatever has taken the button's place.
    const onclick = (click) => click.detail < 2 && press({ kind: "press", post: id, action, value });
    return element("button", { onclick, name: action }, label);
  };
  return body.buttons.length && element("div", { className: "buttons" }, ...body.buttons.map(button));
}

function postElement(post, press) {
  const { author, body, mark, trace } = post;
  const relayed = trace?.outcome === "relayed" && !post.address.startsWith("support:");
  const whose = author !== null ? "person" : relayed ? "bot relayed" : "bot";
  return element(
    "article",
    { id: `post-${post.id}`, className: `post ${whose}`, tabIndex: -1 },
    element("span", { className: "author" }, author ?? (relayed ? "الفريق" : "حاضر")),
    element(
      "div",
      { className: body.loud ? "bubble loud" : "bubble" },
      post.file && fileElement(post),
      body.text && paragraph(body.text, body.spans),
      ...body.quotes.map(quote),
    ),
    buttonsOf(post, press),
    mark && element("span", { className: mark.failed ? "mark failed" : "mark" }, mark.text),
    trace && trace.outcome !== "relayed" && traceElement(trace),
  );
}

function quote({ author, text }) {
  return element("blockquote", {}, element("cite", {}, author), paragraph(text));
}
