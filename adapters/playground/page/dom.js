// Strings become text nodes here, and no script parses HTML, so a message stays text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// One Arabic letter makes it an Arabic message, even if it starts with a tracking number.
export function directionOf(text) {
  return /\p{Script=Arabic}/u.test(text) || !text ? "rtl" : "ltr";
}

export function fromTemplate(id) {
  return document.getElementById(id).content.firstElementChild.cloneNode(true);
}
