// Questions to try, about orders that exist. With no model, only those that can be answered.
import { directionOf, element } from "./dom.js";

export function forCustomer(orders, hasModel) {
  const among = (...statuses) => orders.find(({ status }) => statuses.includes(status))?.number;
  const coming = among("out_for_delivery", "shipped") ?? orders[0]?.number;
  const [open, delivered] = [among("new", "confirmed"), among("delivered")];
  return [
    coming && `الأوردر ${coming} فين؟`,
    "الشحن لأسوان بكام لو طلبت بـ ٦٤٠ جنيه؟",
    "/human",
    hasModel && open && `ممكن ألغي أوردر ${open}؟`,
    hasModel && delivered && `ينفع أرجّع أوردر ${delivered}؟ المقاس صغير`,
    hasModel && open && `غيّر عنوان أوردر ${open} لـ 7 شارع الجيش، طنطا`,
    hasModel && "فكّرني بعد دقيقة أجهّز الفلوس",
    coming && `el order ${coming} fen?`,
  ];
}

export function forStaff(customer, hasModel) {
  return [
    customer && `الأوردر ${customer.orders[0].number} وصل لفين؟`,
    customer && `أوردرات ${customer.id}`,
    hasModel && "إيه الحالات المفتوحة؟",
    hasModel && "ملخص النهارده",
    hasModel && "من هنا ورايح اسمك نور، وقول للعميلات يا قمر",
    hasModel && "فكّرني بعد دقيقة أكلّم شركة الشحن",
  ];
}

export function showExamples(pane, examples, say) {
  const chip = (text) => element("button", { dir: directionOf(text), onclick: () => say(text) }, text);
  pane.querySelector(".examples").replaceChildren(...examples.filter(Boolean).map(chip));
}
