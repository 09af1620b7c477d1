// The staff's side: the support channel. News never moves the thread that someone is working in.
import { composerOf } from "./composer.js";
import { forStaff, showExamples } from "./examples.js";
import { memory } from "./memory.js";
import { elementOf } from "./post.js";
import { endIsInView, isInView, keepingInPlace, look, reveal, unreadIn } from "./reading.js";
import { Thread } from "./thread.js";

const pane = document.querySelector("#staff");
const [choice, scroll] = ["select", ".scroll"].map((s) => pane.querySelector(s));
const threads = new Map();
const composer = () => composerOf(memory.colleague, "سؤال لحاضر في ثريد جديد…");
let current = null; // the thread that was last worked in

export function start({ staff, customers, model }, posts) {
  choice.append(...staff.map(({ id, name }) => new Option(name, id)));
  choice.onchange = () => become(choice.value);
  become(memory.colleague ?? choice.value);
  showExamples(pane, forStaff(customers[0], model), (text) => composer().perform({ kind: "say", text }));
  posts.forEach(draw);
  scroll.scrollTop = memory.staffScroll;
  scroll.onscroll = scroll.onclick = refresh;
  pane.querySelector(".news").onclick = goToUnread;
  refresh();
}

export function show(post) {
  const [thread, isNew] = [threads.get(post.address), !elementOf(post.id)];
  const isOwn = post.author !== null;
  const follows = isNew && thread && (isOwn || (thread === current && endIsInView(thread.element)));
  keepingInPlace(watched(), () => draw(post));
  if (follows && !thread.isFolded) {
    reveal(elementOf(post.id), thread.element);
  } else if (!thread && post.heading && (isOwn || !isBusy())) {
    const opened = threads.get(post.address);
    current = isOwn ? opened : null;
    reveal(opened.element, opened.element);
  } else if (thread === current && thread.isFolded && post.heading) {
    reveal(thread.element, thread.element); // it has just folded away from under its reader
  }
  refresh();
}

export function remove(post) {
  const thread = [...threads.values()].find(({ list }) => list.firstChild === post);
  keepingInPlace(watched(), () => (thread?.element ?? post).remove());
  threads.delete(thread?.address);
  refresh();
}

export function listAt(address) {
  return threads.get(address)?.list;
}

export function refresh() {
  memory.staffScroll = scroll.scrollTop;
  look(pane);
}

function draw(post) {
  if (post.heading && !threads.has(post.address)) {
    const thread = new Thread(post);
    for (const use of ["focusin", "click"]) thread.element.addEventListener(use, () => (current = thread));
    threads.set(post.address, thread);
    scroll.append(thread.element);
  }
  threads.get(post.address)?.draw(post); // a thread goes with its first post, when that is erased
}

function become(colleague) {
  memory.colleague = choice.value = colleague;
  pane.querySelector("footer .writing").replaceChildren(composer().form);
  for (const thread of threads.values()) thread.showComposer();
}

const inView = () => [...threads.values()].filter(({ element }) => isInView(element));

function watched() {
  const seen = inView();
  return (seen.includes(current) ? current : seen[0])?.element;
}

function isBusy() {
  return scroll.matches(":focus-within") || inView().some((thread) => thread.hasDraft);
}

function goToUnread() {
  const thread = [...threads.values()].find(({ list }) => unreadIn(list).length);
  const [first] = unreadIn(thread.list);
  thread.fold(false);
  reveal(first === thread.list.firstChild ? thread.element : first, thread.element);
  refresh();
}
