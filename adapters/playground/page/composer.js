// One box for each person in each place, so that no draft, file or error passes to another.
import { directionOf, fromTemplate } from "./dom.js";
import { memory } from "./memory.js";
import { act, attach } from "./server.js";

const made = new Map();

// Its `form`, and `perform` for whatever else the person does there.
export function composerOf(person, label, thread) {
  const key = [person, thread].join();
  if (!made.has(key)) {
    memory.drafts[key] ??= { thread, text: "", file: null, error: "" };
    made.set(key, composer(person, label, memory.drafts[key]));
  }
  return made.get(key);
}

function composer(person, label, draft) {
  const form = fromTemplate("composer");
  const { text, file } = form.elements;
  const [attached, mention, error] = [".attached", ".mention", ".error"].map((s) => form.querySelector(s));
  let attaching = Promise.resolve(true);
  text.placeholder = text.ariaLabel = label;
  mention.hidden = !draft.thread;

  function update(changes) {
    Object.assign(draft, changes);
    if (text.value !== draft.text) text.value = draft.text;
    text.dir = directionOf(draft.text);
    attached.hidden = !draft.file;
    attached.textContent = `${draft.file?.name} ✕`;
    error.textContent = draft.error;
  }

  async function perform(action) {
    const refusal = await act({ ...action, person, thread: draft.thread });
    update({ error: refusal });
    return !refusal;
  }

  async function take(chosen) {
    const { ok, text: answer } = await attach(chosen);
    update(ok ? { file: { key: answer, name: chosen.name }, error: "" } : { error: answer });
    attaching = Promise.resolve(true);
    return ok;
  }

  text.oninput = () => update({ text: text.value });
  file.onchange = () => {
    attaching = take(file.files[0]);
    file.value = "";
    text.focus();
  };
  attached.onclick = () => {
    update({ file: null });
    text.focus();
  };
  mention.onclick = () => {
    update({ text: `@حاضر ${draft.text}` });
    text.focus();
  };
  text.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!(await attaching) || !(draft.text.trim() || draft.file)) return;
    // Emptied at once, so that a second Enter sends nothing, and filled again on a refusal.
    const said = { ...draft };
    update({ text: "", file: null });
    if (await perform({ kind: "say", text: said.text, file: said.file?.key })) return;
    update({ text: said.text + draft.text, file: draft.file ?? said.file });
  };
  update();
  return { form, perform };
}
