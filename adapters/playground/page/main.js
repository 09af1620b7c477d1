import * as customer from "./customer.js";
import { showModel } from "./mode.js";
import { removePost } from "./post.js";
import { watch } from "./server.js";
import * as staff from "./staff.js";

const sides = { customer, staff };
const sideOf = (address) => (address.startsWith("support:") ? "staff" : "customer");

// A narrow screen shows one side at a time.
const main = document.querySelector("main");
const tabs = document.querySelectorAll(".tabs button");
for (const tab of tabs) {
  tab.onclick = () => {
    main.dataset.showing = tab.dataset.pane;
    tab.classList.remove("unread");
    for (const each of tabs) each.ariaPressed = each === tab;
  };
}

watch({
  setup(setup) {
    document.querySelector("#store").textContent = setup.store;
    showModel(setup.model);
    customer.start(setup);
    staff.start(setup);
  },
  post(post) {
    const side = sideOf(post.address);
    if (sides[side].show(post) && side !== main.dataset.showing) {
      document.querySelector(`[data-pane=${side}]`).classList.add("unread");
    }
  },
  removed: removePost,
  working({ address, busy }) {
    sides[sideOf(address)].listAt(address)?.classList.toggle("working", busy);
  },
});
