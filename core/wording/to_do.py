"""A request that was approved, and that staff still have to carry out."""

# In the support channel.
OPEN = "🟡 لسه متنفّذش. أول ما يخلص، دوسوا «اتنفّذ» في الثريد."
REFUND_OPEN = "🟡 فاضل رد الفلوس. أول ما ترجع، دوسوا «اتنفّذ» في الثريد."
PRESS_WHEN_DONE = "طلب أوردر {order} هيفضل مفتوح لحد ما تدوسوا «اتنفّذ»، وساعتها هبلّغ العميل."
REFUND_OWED = "💰 فاضل رد فلوس من أوردر {order}. أول ما ترجع، دوسوا «اتنفّذ» وهبلّغ العميل."
REFUND_STILL_OWED = "⏰ فلوس أوردر {order} لسه مرجعتش"
STILL_OPEN = "⏰ الطلب ده اتوافق عليه ولسه متنفّذش: أوردر {order}"
DONE_BUTTON = "اتنفّذ"
CALL_OFF_BUTTON = "مش هيتنفّذ"
DONE_BY = "✅ طلب أوردر {order} اتنفّذ ({name})"
CALLED_OFF_BY = "❌ طلب أوردر {order} اتقفل من غير تنفيذ ({name})"
REFUND_CALLED_OFF_BY = "❌ طلب أوردر {order} اتقفل من غير رد فلوس ({name})"
ALREADY_CLOSED = "الطلب ده اتقفل خلاص."

# To the customer.
DONE = "الفريق نفّذ طلبك بخصوص أوردر {order} ✅\n{agreed}"
CALLED_OFF = "آسفين، طلبك بخصوص أوردر {order} اتقفل من غير تنفيذ. ولأي استفسار، {call_us}"
REFUNDED = "الفريق رجّع الفلوس اللي لحضرتك من أوردر {order} ✅"
REFUND_CALLED_OFF = "الفريق قفل طلبك بخصوص أوردر {order} من غير رد فلوس. ولأي استفسار، {call_us}"
RETURN = "مرتجع: {items}"
PROGRESS = {False: "اتوافق عليه، ولسه عند الفريق للتنفيذ", True: "اتنفّذ"}
REFUND_PROGRESS = {False: "اتنفّذ، ورد الفلوس لسه عند الفريق", True: "اتنفّذ، والفلوس رجعت"}
