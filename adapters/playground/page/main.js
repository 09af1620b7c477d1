import * as customer from "./customer.js";
import { element } from "./dom.js";
import { enterRun, memory } from "./memory.js";
import { noteAnswer, showModel } from "./mode.js";
import { elementOf } from "./post.js";
import { watch } from "./server.js";
import * as staff from "./staff.js";

const sides = { customer, staff };
const sideOf = (address) => (address.startsWith("support:") ? staff : customer);
const tabs = document.querySelectorAll(".tabs button");

// A narrow screen shows one side at a time.
function showSide(name) {
  memory.showing = document.querySelector("main").dataset.showing = name;
  for (const tab of tabs) tab.ariaPressed = tab.dataset.pane === name;
}

function explainRestart() {
  const notice = document.querySelector("#restarted");
  const line = (text) => element("p", {}, "رد كان لسه متبعتش: ", element("bdi", {}, text));
  notice.hidden = !memory.restarted;
  notice.querySelector(".unsent").replaceChildren(...memory.unsent.map(line));
  notice.querySelector("button").onclick = () => {
    Object.assign(memory, { restarted: false, unsent: [] });
    notice.hidden = true;
  };
}

showSide(memory.showing);
for (const tab of tabs) {
  tab.onclick = () => {
    showSide(tab.dataset.pane);
    sides[tab.dataset.pane].refresh();
  };
}

watch({
  setup(setup) {
    enterRun(setup.run);
    explainRestart();
    document.querySelector("#store").textContent = setup.store;
    showModel(setup.model);
    for (const { trace } of setup.posts) if (trace) noteAnswer(trace);
    for (const side of [customer, staff]) {
      side.start(setup, setup.posts.filter(({ address }) => sideOf(address) === side));
      addEventListener("resize", side.refresh);
    }
  },
  post(post) {
    if (post.trace) noteAnswer(post.trace);
    sideOf(post.address).show(post);
  },
  removed(id) {
    const post = elementOf(id);
    if (post) sides[post.closest(".pane").id].remove(post);
  },
  working({ address, busy }) {
    sideOf(address).listAt(address)?.classList.toggle("working", busy);
  },
});
