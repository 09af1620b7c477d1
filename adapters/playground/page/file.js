// A file in a post. One that the browser can't show or play is still there to download.
import { element } from "./dom.js";

const large = document.querySelector("#large");
large.onclick = () => large.close();

export function fileElement({ id, file: { name, type } }) {
  const src = `/board/${id}/file`;
  const link = element("a", { className: "file", href: src, download: name }, "📎 ", element("bdi", {}, name || "ملف"));
  const [kind] = type.split("/");
  if (kind === "image") return photo(src, link);
  if (kind === "application") return link;
  const player = element(kind, { src, controls: true, onerror: () => player.remove() });
  return element("div", {}, player, link);
}

function photo(src, link) {
  const made = element(
    "button",
    { className: "photo", title: "تكبير الصورة" },
    element("img", { src, alt: "صورة", onerror: () => made.replaceWith(link) }),
  );
  made.onclick = () => {
    large.lastElementChild.replaceChildren(element("img", { src, alt: "صورة" }));
    large.showModal();
    large.scrollTop = 0;
  };
  return made;
}
