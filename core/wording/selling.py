"""What is said about a basket."""

NOT_SOLD = "فيه منتج في الطلب مبقاش موجود عندنا."
SOLD_OUT = "«{product}» خلص دلوقتي."
TOO_FEW = "المتاح من «{product}» دلوقتي {stock} بس."
NOT_SERVED = "{place} معندناش ليها سعر شحن."
