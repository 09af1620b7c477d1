// The customer's side: one chat for each person, of which one is shown.
import { composerOf } from "./composer.js";
import { element, fromTemplate } from "./dom.js";
import { forCustomer, showExamples } from "./examples.js";
import { memory } from "./memory.js";
import { elementOf, showPost } from "./post.js";
import { endIsInView, look, reveal, unreadIn } from "./reading.js";
import { act } from "./server.js";

const pane = document.querySelector("#customer");
const [choice, scroll] = ["select", ".scroll"].map((s) => pane.querySelector(s));
const guests = element("optgroup", { label: "زوار لسه مبعتوش رقمهم" });
const chats = new Map();
const composer = (person) => composerOf(person, "الرسالة…");
let setup;

export function start(given, posts) {
  setup = given;
  const verified = element("optgroup", { label: "عملاء أكّدوا رقمهم" });
  for (const { id, name, orders } of setup.customers) {
    addChat(verified, id, `${name} ${id}`, orders);
    document.querySelector("#phones").append(new Option(name, id));
  }
  addGuest();
  choice.append(verified, guests);
  posts.forEach(draw);
  while (memory.customer?.startsWith("guest-") && !chats.has(memory.customer)) addGuest();
  choice.onchange = () => open(choice.value);
  scroll.onscroll = refresh;
  pane.querySelector(".news").onclick = () => {
    const waiting = [memory.customer, ...chats.keys()].find((id) => unreadIn(listAt(id)).length);
    open(waiting);
  };
  open(chats.has(memory.customer) ? memory.customer : choice.options[0].value);
}

export function show(post) {
  const chat = chats.get(post.address);
  const isNews = post.address === memory.customer && !elementOf(post.id);
  // Someone who has scrolled back to read is left there, unless this is what they asked for.
  const follows = isNews && (post.author !== null || chat.isWaiting || endIsInView(chat.list));
  draw(post);
  if (isNews) chat.isWaiting = post.author !== null;
  if (follows) reveal(elementOf(chat.latest) ?? chat.list, chat.list);
  refresh();
}

export function remove(post) {
  post.remove();
  refresh();
}

export function listAt(address) {
  return chats.get(address)?.list;
}

export function refresh() {
  look(pane);
  for (const { option, label, list } of chats.values()) {
    option.text = unreadIn(list).length ? `● ${label}` : label;
  }
}

function draw(post) {
  // A guest who has written is no longer new, so another is offered.
  while (!chats.has(post.address) || post.address === guests.lastChild.value) addGuest();
  const chat = chats.get(post.address);
  // An answer may be several posts, and is read from its first.
  if (!elementOf(post.id) && (post.author !== null || post.trace || post.file)) chat.latest = post.id;
  showPost(chat.list, post, (press) => {
    chat.isWaiting = true;
    composer(post.address).perform(press);
  });
  if (!post.body.contact_button) return;
  const hide = post.body.contact_button === "hide";
  if (hide && chat.share.contains(document.activeElement)) pane.querySelector("textarea").focus();
  chat.share.hidden = hide;
}

function addChat(group, id, label, orders) {
  const list = element("div", { className: "posts", hidden: true });
  const option = new Option(label, id);
  chats.set(id, { label, orders, list, option, share: shareForm(id), latest: null, isWaiting: false });
  scroll.append(list);
  group.append(option);
}

function addGuest() {
  const number = guests.children.length + 1;
  addChat(guests, `guest-${number}`, `حساب جديد ${number}`, setup.customers[0]?.orders ?? []);
}

function shareForm(person) {
  const form = fromTemplate("share");
  const { phone } = form.elements;
  form.querySelector("button").textContent = setup.share_label;
  phone.value = setup.customers[0]?.id ?? "";
  form.onsubmit = async (event) => {
    event.preventDefault();
    form.querySelector(".error").textContent = await act({ kind: "share_phone", person, text: phone.value });
  };
  return form;
}

function open(person) {
  memory.customer = choice.value = person;
  const [chat, { form, perform }] = [chats.get(person), composer(person)];
  for (const each of chats.values()) each.list.hidden = each !== chat;
  pane.querySelector(".sharing").replaceChildren(chat.share);
  pane.querySelector(".writing").replaceChildren(form);
  showExamples(pane, forCustomer(chat.orders, setup.model), (text) => perform({ kind: "say", text }));
  scroll.scrollTop = 0;
  const first = unreadIn(chat.list)[0] ?? elementOf(chat.latest);
  if (first) reveal(first, chat.list);
  refresh();
}
