"""Asking a customer how it went."""

ASK = "إيه رأيك، قدرنا نساعدك؟"
GOOD_BUTTON = "👍"
BAD_BUTTON = "👎"
GLAD = "شكراً لحضرتك، ده يسعدنا 🌷"
SORRY = "آسفين إننا مقدرناش نساعدك كويس. أوصّل حضرتك بحد من الفريق؟"
# Normalised. A short message with one of these words ends a request.
THANKS = {
    "شكرا",
    "متشكر",
    "متشكره",
    "متشكرين",
    "ميرسي",
    "تسلم",
    "تسلمي",
    "thanks",
    "thank",
    "thx",
    "shokran",
    "merci",
}
