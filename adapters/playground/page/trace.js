// How a reply was reached. Its steps are for programmers, so they are in English.
import { element } from "./dom.js";

export function traceElement({ what, why, milliseconds, steps, ahead }) {
  const cost = steps.reduce((sum, { call }) => sum + (call?.microdollars ?? 0), 0);
  const headline = dotted(
    what,
    cost && `${(cost / 1e6).toFixed(4)} دولار`,
    milliseconds < 1000 ? "أقل من ثانية" : `${(milliseconds / 1000).toFixed(1)} ثانية`,
  );
  const details = element(
    "details",
    { ontoggle: () => details.open && details.scrollIntoView({ block: "nearest" }) },
    element("summary", {}, headline),
    element("div", { dir: "ltr", lang: "en" }, sentAhead(ahead), ...steps.map(step)),
  );
  return element(
    "div",
    { className: "trace" },
    why && element("p", {}, why),
    steps.length ? details : element("p", {}, headline),
  );
}

function sentAhead(facts) {
  const fact = ([name, value]) => element("p", {}, ...inOrder(JSON.stringify({ [name]: value })));
  const listed = Object.entries(facts).map(fact);
  const title = element("summary", {}, "Sent with the message");
  return listed.length && element("details", {}, title, ...listed);
}

function step({ call, tools }, index) {
  const title = dotted(`Step ${index + 1}`, call ? `stop_reason: ${call.stop_reason}` : "no model");
  return element(
    "section",
    {},
    element("h4", {}, title),
    call && element("p", {}, usage(call)),
    ...tools.map(tool),
  );
}

function usage(call) {
  const read = call.input_tokens + call.cache_write_tokens + call.cache_read_tokens;
  return dotted(
    call.model,
    `${read} tokens in (${call.cache_read_tokens} cached)`,
    `${call.output_tokens} out`,
    dollars(call.microdollars),
    duration(call.milliseconds),
  );
}

function tool({ name, arguments: given, result, is_error }) {
  const listed = Object.entries(given).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return element(
    "div",
    { className: is_error ? "tool failed" : "tool" },
    element("code", {}, element("b", {}, name), ...inOrder(`(${listed.join(", ")})`)),
    element("samp", {}, is_error && "error: ", ...inOrder(result)),
  );
}

// Each quoted string is isolated, or Arabic would pull the JSON around it out of order.
function inOrder(json) {
  const parts = json.split(/("(?:[^"\\]|\\.)*")/);
  return parts.map((part, index) => (index % 2 ? element("bdi", {}, part) : part));
}

const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const dollars = (microdollars) => `$${(microdollars / 1e6).toFixed(4)}`;
const duration = (ms) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);
