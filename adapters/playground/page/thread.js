// One thread of the support channel, under a heading that stays in view.
import { composerOf } from "./composer.js";
import { element } from "./dom.js";
import { memory } from "./memory.js";
import { buttonsOf, showPost } from "./post.js";
import { markRead, unreadIn } from "./reading.js";

export class Thread {
  header = element("header");
  list = element("div", { className: "posts" });
  writing = element("div", { className: "writing" });
  element = element("section", { className: "thread" }, this.header, this.list, this.writing);

  constructor({ address, heading }) {
    Object.assign(this, { address, heading });
    this.showComposer();
  }

  get composer() {
    const { name } = this.heading;
    return composerOf(memory.colleague, name ? `رد في ثريد ${name}…` : "رد في الثريد…", this.address);
  }

  get hasDraft() {
    return this.composer.form.elements.text.value !== "";
  }

  get isFolded() {
    return memory.folded[this.address] ?? this.heading.closed;
  }

  get #isInUse() {
    return this.hasDraft || [this.list, this.writing].some((part) => part.matches(":focus-within"));
  }

  showComposer() {
    this.writing.replaceChildren(this.composer.form);
  }

  draw(post) {
    const press = (action) => this.composer.perform(action);
    if (!post.heading) {
      const made = showPost(this.list, post, press);
      // Whoever has just closed it needn't be called back for the line that says so.
      const hasJustClosed = this.isFolded && this.header.matches(":focus-within");
      if (hasJustClosed && made.dataset.unread && !post.body.loud) markRead(made);
      return;
    }
    // A card's first line is its state, which the heading shows along with its buttons.
    const { card, text } = post.body;
    const body = { ...post.body, buttons: [], text: card ? text.slice(post.heading.title.length).trim() : text };
    showPost(this.list, { ...post, body }, press);
    const hasTurned = post.heading.closed !== this.heading.closed;
    this.#drawHeading(post, press);
    if (hasTurned) this.fold(post.heading.closed && !this.#isInUse);
    if (hasTurned && this.isFolded) unreadIn(this.list).forEach(markRead);
  }

  fold(folded) {
    memory.folded[this.address] = folded;
    this.element.classList.toggle("folded", folded);
    this.header.firstChild.ariaExpanded = !folded;
  }

  #drawHeading(post, press) {
    const { name, title } = (this.heading = post.heading);
    const hadFocus = this.header.matches(":focus-within");
    const toggle = element(
      "button",
      { className: "fold", onclick: () => this.fold(!this.isFolded) },
      element("b", {}, element("bdi", {}, name || "حاضر"), element("small", { className: "unread" }, "جديد")),
      element("span", { className: post.body.card ? "" : "excerpt" }, title),
    );
    this.header.replaceChildren(toggle, buttonsOf(post, press) || "");
    this.fold(this.isFolded);
    if (hadFocus) toggle.focus({ preventScroll: true });
  }
}
