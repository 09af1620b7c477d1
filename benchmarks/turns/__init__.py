"""What a turn costs in time, CPU, storage and model fees. docs/performance.md has the method."""

QUESTION = "الأوردر 1024 فين؟ وكمان عايز أعرف الشحن لأسوان بكام لو طلبت بـ 640 جنيه"
