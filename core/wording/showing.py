"""What code says of a product: under its photo, and when it is back in stock."""

PRICE = "{price} جنيه"
SALE_PRICE = "{price} جنيه بدل {was}"
# By whether it is in stock, which may not be known.
STOCK = {True: "متاح", False: "خلص دلوقتي", None: ""}
VARIANTS = {True: "المتاح: {}", False: "خلص: {}", None: "الاختيارات: {}"}
MORE_VARIANTS = "وفيه اختيارات تانية."

BACK_IN_STOCK = "🎉 «{product}» رجع تاني، وسعره {price} جنيه."
AS_PROMISED = "ببلّغ حضرتك زي ما اتفقنا، ولو لسه مطلوب أنا تحت أمرك."

# For staff.
SET_PHOTO = "{which} هتتبعت لأي عميل يسأل عن:\n{products}"
THE_PHOTO = "الصورة اللي بعتّوها"
NUMBERED_PHOTO = "الصورة رقم {number} من اللي بعتّوهم"
REMOVE_PHOTO = "هنشيل الصورة اللي الفريق حطّها لـ:\n{products}"
BROKEN_PHOTOS = (
    "معرفتش أبعت لعميل صورة {products}، لأن اللينك بتاعها مفتحش صورة. لازم يبدأ بـ https ويفتح "
    "الصورة نفسها لأي حد، أو ابعتولي الصورة هنا مع اسم المنتج."
)
PHOTO_SET = "تمام، الصورة اتحفظت وهتتبعت لأي حد يسأل."
PHOTO_REMOVED = "تمام، الصورة اتشالت."
PHOTO_GONE = "الصورة مبقتش عندي، فمفيش حاجة اتغيّرت. ابعتوها تاني."
PHOTOS_FULL = "صور المنتجات وصلت للحد ({most} ميجا)، فالصورة دي متحفظتش. شيلوا صور قديمة الأول."
APPROVERS_ONLY = "تغيير صور المنتجات محتاج حد من اللي معاهم صلاحية الموافقة."
