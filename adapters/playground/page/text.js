// Text with the styles that the server found in it.
import { directionOf, element } from "./dom.js";

const TAGS = { bold: "strong", italic: "em", underline: "u", strikethrough: "s", code: "code", pre: "code" };
// A link, or a sign like that of /human or +20…, which the paragraph would put on the wrong side.
const APART = /(https?:\/\/[!-~]*[\w/=]|(?<!\S)[/+]\w+)/;

export function paragraph(text, spans = []) {
  const cuts = [...new Set([0, text.length, ...spans.flatMap(([, start, end]) => [start, end])])];
  const runs = cuts.sort((a, b) => a - b).slice(1).map((to, index) => {
    const from = cuts[index];
    const styles = spans.filter(([, start, end]) => start <= from && to <= end);
    const plain = element("span", {}, ...text.slice(from, to).split(APART).map(piece));
    return styles.reduce((inner, [style]) => element(TAGS[style] ?? "span", {}, inner), plain);
  });
  return element("p", { dir: directionOf(text) }, ...runs);
}

function piece(text, index) {
  if (index % 2 === 0) return text;
  if (!text.startsWith("http")) return element("bdi", {}, text);
  return element("a", { href: text, target: "_blank", rel: "noreferrer", dir: "ltr" }, text);
}
