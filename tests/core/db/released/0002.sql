-- The same day as in 0001.sql, in format 0002. Its Arabic is model-written.

INSERT INTO accounts (id, channel, user_id, name, phone, muted, stopped_news) VALUES
(1, 'telegram', '5000000001', 'منى علي', '+201000000001', FALSE, FALSE),
(3, 'telegram', '5000000002', 'منى علي', '+201000000002', FALSE, FALSE),
(5, 'telegram', '5000000003', 'منى علي', NULL, FALSE, FALSE),
(6, 'telegram', '5000000004', 'منى علي', NULL, FALSE, FALSE);

INSERT INTO allowances (key, minute_began, this_minute, today) VALUES
('3b99c9e3533a71f46d5d5d97', '2026-12-21 12:00:00.000000', 3, 3),
('c0029ca123afa23580ce0652', '2026-12-21 12:00:00.000000', 4, 4),
('3a6ea552cdef53e36f7357cb', '2026-12-21 12:00:00.000000', 1, 1),
('883480cdb201f257793b673e', '2026-12-21 12:00:00.000000', 1, 1);

INSERT INTO chores (name, free_at) VALUES
('retention', 0.0);

INSERT INTO model_calls (id, turn_id, made_at, model, stop_reason, input_tokens, cache_write_tokens, cache_read_tokens, output_tokens, microdollars, milliseconds) VALUES
(1, 3, '2026-12-21 12:00:00.000000', 'claude-sonnet-5', 'tool_use', 0, 3573, 0, 74, 9672, 13),
(2, 3, '2026-12-21 12:00:00.000000', 'claude-sonnet-5', 'end_turn', 0, 106, 3573, 39, 1370, 9),
(3, 4, '2026-12-21 12:00:00.000000', 'claude-sonnet-5', 'tool_use', 0, 125, 3573, 63, 1657, 7),
(4, 4, '2026-12-21 12:00:00.000000', 'claude-sonnet-5', 'end_turn', 0, 198, 3698, 39, 1625, 10),
(5, 5, '2026-12-21 12:00:00.000000', 'claude-sonnet-5', 'tool_use', 0, 0, 3573, 63, 1345, 5),
(6, 5, '2026-12-21 12:00:00.000000', 'claude-sonnet-5', 'end_turn', 0, 213, 3573, 39, 1637, 4),
(7, 12, '2026-12-21 12:00:00.000000', 'claude-sonnet-5', 'tool_use', 0, 43, 3471, 70, 1502, 7),
(8, 13, '2026-12-21 12:00:00.000000', 'claude-sonnet-5', 'end_turn', 0, 415, 3573, 36, 2112, 7);

INSERT INTO orders (key, number, phone, status, name, name_key, place, address, items, shipping, total, paid, deposit, confirmation, courier, tracking, placed_at, expected_at, delivered_at, as_of, live_id, modified_at) VALUES
('1024', '1024', '+201000000001', 'out_for_delivery', 'أحمد سمير', 'احمد سمير', 'EG-C', '12 شارع الطيران، مدينة نصر', '[["قميص كتان بيج - L",1,48000],["شراب قطن (3 أزواج)",1,9000]]', 4500, 61500, FALSE, NULL, '', 'بوسطة', 'BST-7731904', '2026-12-18 22:00:00.000000', '2026-12-21 19:00:00.000000', NULL, '2026-12-21 12:00:00.000000', NULL, NULL),
('1025', '1025', '+201000000001', 'new', 'أحمد سمير', 'احمد سمير', 'EG-C', '12 شارع الطيران، مدينة نصر', '[["تيشيرت قطن أبيض - M",1,22000],["بنطلون جينز أزرق - 32",1,42000]]', 4500, 68500, FALSE, NULL, '', '', '', '2026-12-20 22:00:00.000000', NULL, NULL, '2026-12-21 12:00:00.000000', NULL, NULL),
('2051', '2051', '+201000000002', 'confirmed', 'سلمى عادل', 'سلمي عادل', 'EG-ALX', '8 شارع فوزي معاذ، سموحة', '[["عباية سوداء مطرزة - 54",1,95000]]', 5500, 100500, TRUE, NULL, '', '', '', '2026-12-19 22:00:00.000000', '2026-12-23 22:00:00.000000', NULL, '2026-12-21 12:00:00.000000', NULL, NULL);

INSERT INTO policy_passages (id, source, title_key, title, text, imported_at) VALUES
(1, 'clothes.md', 'جدول المقاسات', 'جدول المقاسات', 'التيشيرتات والقمصان والهوديز حسب الوزن: M من 60 لـ 72 كيلو، L من 73 لـ 85، وXL من 86 لـ 100. مقاس البنطلون هو محيط الوسط بالبوصة، ومقاس العباية هو طولها بالبوصة. لو محتار بين مقاسين خد الأكبر.', '2026-12-21 12:00:00.000000'),
(2, 'clothes.md', 'الغسيل والعنايه بالخامات', 'الغسيل والعناية بالخامات', 'اغسل القطن والكتان بمية باردة ومن غير كلور عشان ميكشّوش واللون ميبهتش. الشيفون والمطرز غسيل على الإيد، والمكواة على حرارة هادية.', '2026-12-21 12:00:00.000000');

INSERT INTO products (id, key, name, name_key, price, variant, sku, stock, in_stock, description, url, aliases) VALUES
(1, '#nw 101 m|m', 'تيشيرت قطن أبيض', 'تيشيرت قطن ابيض', 22000, 'M', 'NW-101-M', 24, NULL, 'قطن مصري، نص كم ورقبة مدورة. للرجالي والحريمي.', 'https://nawara.example/p/white-tee', 'تي شيرت، فانلة، t-shirt'),
(2, '#nw 101 l|l', 'تيشيرت قطن أبيض', 'تيشيرت قطن ابيض', 22000, 'L', 'NW-101-L', 18, NULL, 'قطن مصري، نص كم ورقبة مدورة. للرجالي والحريمي.', 'https://nawara.example/p/white-tee', 'تي شيرت، فانلة، t-shirt');

INSERT INTO settings (name, value) VALUES
('contents', 'sample'),
('profile', '{"name":"دولاب نوارة","phone":"01000000099","hours":"10:00-22:00","days_off":["friday"],"staff_approve_every_change":false,"returns":{"days":14,"defect_days":30,"instructions":"المندوب هيعدّي ياخد القطعة خلال 3 أيام عمل، ويا ريت تكون في كيسها وعليها التيكت.\nبعد ما توصلنا ونراجعها، الفريق هيكلّمك يرتّب معاك رد الفلوس.\n"}}'),
('policies_revision', '9ff0786be3bd1772'),
('products_revision', 'dccb561778c937ea'),
('sample_day', '2026-12-21');

INSERT INTO shipping_rates (place, fee, free_from, days) VALUES
('EG-ASN', 7500, 200000, '3-5');

INSERT INTO spending (day, process, microdollars) VALUES
('2026-12-21', 'f4b91f8ca3b74e1fb60bb4f056ffa872', 19418);

INSERT INTO conversations (id, channel, address, audience, listens_at, account_id, turn_awaiting_phone) VALUES
(1, 'telegram', '5000000001', 'customer', '5000000001', 1, NULL),
(2, 'telegram', '5000000002', 'customer', '5000000002', 3, NULL),
(3, 'slack', 'C0SUPPORT:1798281780.000000', 'staff', 'C0SUPPORT:1798281780.000000', NULL, NULL),
(4, 'telegram', '5000000003', 'customer', '5000000003', 5, NULL),
(5, 'slack', 'C0SUPPORT:1798281780.000001', 'staff', 'C0SUPPORT:1798281780.000001', NULL, NULL),
(6, 'telegram', '5000000004', 'customer', '5000000004', 6, NULL);

INSERT INTO approvals (id, conversation_id, thread_id, order_key, change, asked_by, card, state, asked_at, decided_by, decided_at) VALUES
(1, 2, 3, '2051', '{"reason":"","kind":"cancel"}', 'telegram:5000000002', '{"text":"🟠 طلب محتاج موافقة\nاتأكدوا إن الشحنة لسه مخرجتش.\nالأوردر مدفوع: رد الفلوس أو تحصيل الفرق على الفريق.","quotes":[{"author":"الطلب","text":"إلغاء أوردر 2051\nعباية سوداء مطرزة - 54\nالإجمالي: 1005 جنيه.\nالأوردر مدفوع، والفريق هو اللي بيرتّب رد الفلوس."},{"author":"طلبه","text":"منى علي، رقمه متأكَّد منه: 01000000002"},{"author":"الأوردر","text":"أوردر 2051: اتأكد وبيتجهّز\nسلمى عادل، الإسكندرية، 8 شارع فوزي معاذ، سموحة\nالإجمالي: 1005 جنيه."}],"card":"approval"}', 'waiting', '2026-12-21 12:00:00.000000', NULL, NULL);

INSERT INTO cases (id, conversation_id, thread_id, state, reason, by_staff, summary, holder_id, holder_name, hinted, opened_at, unanswered_since, first_reply_at, closed_at) VALUES
(1, 4, 5, 'held', 'العميل طلب يكلّم حد.', FALSE, '[["العميل","منى علي، رقمه مش متأكَّد منه"],["السبب","العميل طلب يكلّم حد."]]', 'U0MONA', 'منى', FALSE, '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', NULL, NULL);

INSERT INTO inbox (id, conversation_id, channel, key, kind, sender_id, sender_name, text, message_id, action, value, attachments, event, addressed, excess, created_at, due_at, turn_id, settled_at) VALUES
(1, 1, 'telegram', '7000000001:1000', 'contact', '5000000001', 'منى علي', '', '1', '', '+201000000001', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 1, '2026-12-21 12:00:00.000000'),
(2, 2, 'telegram', '7000000001:1001', 'contact', '5000000002', 'منى علي', '', '3', '', '+201000000002', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 2, '2026-12-21 12:00:00.000000'),
(3, 1, 'telegram', '7000000001:1002', 'text', '5000000001', 'منى علي', 'لو سمحت', '5', '', '', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 3, '2026-12-21 12:00:00.000000'),
(4, 1, 'telegram', NULL, 'event', '', '', '', NULL, '', '', NULL, '{"action":"reminder","reminder_id":1}', TRUE, NULL, '2026-12-21 12:00:00.000000', '2026-12-22 13:00:00.000000', NULL, NULL),
(5, 1, 'telegram', '7000000001:1003', 'text', '5000000001', 'منى علي', 'لو سمحت', '7', '', '', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 4, '2026-12-21 12:00:00.000000'),
(6, 2, 'telegram', '7000000001:1004', 'text', '5000000002', 'منى علي', 'لو سمحت', '10', '', '', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 5, '2026-12-21 12:00:00.000000'),
(7, 2, 'telegram', '7000000001:1006', 'press', '5000000002', 'منى علي', '', '12', 'confirm', 'JuDxnaI62n7BXk-y', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 6, '2026-12-21 12:00:00.000000'),
(8, 3, 'slack', NULL, 'event', '', '', '', NULL, '', '', NULL, '{"action":"approval_waiting","approval_id":1,"order_number":"2051"}', TRUE, NULL, '2026-12-21 12:00:00.000000', '2026-12-21 12:30:00.000000', NULL, NULL),
(9, 3, 'slack', NULL, 'event', '', '', '', NULL, '', '', NULL, '{"action":"approval_posted","outcome":"delivered","approval_id":1}', TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 7, '2026-12-21 12:00:00.000000'),
(10, 4, 'telegram', '7000000001:1007', 'command', '5000000003', 'منى علي', '', '14', 'human', '', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 8, '2026-12-21 12:00:00.000000'),
(11, 5, 'slack', NULL, 'event', '', '', '', NULL, '', '', NULL, '{"action":"case_waiting","case_id":1}', TRUE, NULL, '2026-12-21 12:00:00.000000', '2026-12-21 12:30:00.000000', NULL, NULL),
(12, 5, 'slack', NULL, 'event', '', '', '', NULL, '', '', NULL, '{"action":"case_posted","outcome":"delivered","case_id":1}', TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 9, '2026-12-21 12:00:00.000000'),
(13, 5, 'slack', 'C0SUPPORT:1798281780.000001:press:U0MONA:1798281780.000003', 'press', 'U0MONA', '', '', '1798281780.000001', 'take_over', '1', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 10, '2026-12-21 12:00:00.000000'),
(14, 4, 'telegram', NULL, 'event', '', '', '', NULL, '', '', NULL, '{"action":"notice","text":"معاك دلوقتي حد من فريق خدمة العملاء."}', TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 11, '2026-12-21 12:00:00.000000'),
(15, 4, 'telegram', NULL, 'event', '', '', '', NULL, '', '', NULL, '{"action":"unanswered"}', TRUE, NULL, '2026-12-21 12:00:00.000000', '2026-12-21 12:30:00.000000', NULL, NULL),
(16, 6, 'telegram', '7000000001:1008', 'text', '5000000004', 'منى علي', 'الشحن لأسوان بكام؟', '17', '', '', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 12, NULL),
(17, 2, 'telegram', '7000000001:1009', 'text', '5000000002', 'منى علي', 'طيب', '18', '', '', NULL, NULL, TRUE, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 13, '2026-12-21 12:00:00.000000');

INSERT INTO leases (id, conversation_id, queue, epoch, free_at, attempts) VALUES
(1, 1, 'inbox', 6, 0.0, 0),
(2, 1, 'outbox', 8, 0.0, 0),
(3, 2, 'inbox', 8, 0.0, 0),
(4, 2, 'outbox', 12, 0.0, 0),
(5, 3, 'inbox', 2, 0.0, 0),
(6, 3, 'outbox', 2, 0.0, 0),
(7, 4, 'inbox', 4, 0.0, 0),
(8, 4, 'outbox', 4, 0.0, 0),
(9, 5, 'inbox', 4, 0.0, 0),
(10, 5, 'outbox', 8, 0.0, 0),
(11, 6, 'inbox', 2, 0.0, 0),
(12, 6, 'outbox', 0, 0.0, 0);

INSERT INTO offers (token, conversation_id, offered_to, subject, proposal, text, state, shown_in_turn, expires_at) VALUES
('ZQWzhvMkegrDfCCt', 1, '5000000001', 'order:1025:cancel', '{"action":"change_order","order":"1025","change":{"reason":"","kind":"cancel"}}', 'إلغاء أوردر 1025
تيشيرت قطن أبيض - M، بنطلون جينز أزرق - 32
الإجمالي: 685 جنيه.
لو كده تمام، التأكيد من الزرار اللي تحت.', 'open', 4, '2026-12-21 13:00:00.000000'),
('JuDxnaI62n7BXk-y', 2, '5000000002', 'order:2051:cancel', '{"action":"change_order","order":"2051","change":{"reason":"","kind":"cancel"}}', 'إلغاء أوردر 2051
عباية سوداء مطرزة - 54
الإجمالي: 1005 جنيه.
الأوردر مدفوع، والفريق هو اللي بيرتّب رد الفلوس.
ده محتاج موافقة الفريق. عشان نبعتلهم الطلب، التأكيد من الزرار اللي تحت.', 'confirmed', 5, '2026-12-21 13:00:00.000000');

INSERT INTO outbox (id, conversation_id, turn_id, body, card, receipt, created_at, due_at, parts_sent, unconfirmed, repeats, failures, message_ids, outcome, cause, settled_at) VALUES
(1, 1, 1, '{"action":"send","text":"تمام، اتأكدت من رقمك ✅ تحب أساعدك في إيه؟","contact_button":"hide","turn_id":1}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["2"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(2, 2, 2, '{"action":"send","text":"تمام، اتأكدت من رقمك ✅ تحب أساعدك في إيه؟","contact_button":"hide","turn_id":2}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["4"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(3, 1, 3, '{"action":"send","text":"تمام","markdown":true,"reply_to":"5","turn_id":3}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["6"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(4, 1, 4, '{"action":"send","text":"تمام","markdown":true,"reply_to":"7","turn_id":4}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["8"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(5, 1, 4, '{"action":"send","text":"إلغاء أوردر 1025\nتيشيرت قطن أبيض - M، بنطلون جينز أزرق - 32\nالإجمالي: 685 جنيه.\nلو كده تمام، التأكيد من الزرار اللي تحت.","buttons":[{"label":"✅ أيوه، أكّد","action":"confirm","value":"ZQWzhvMkegrDfCCt"},{"label":"لأ، بلاش","action":"dismiss","value":"ZQWzhvMkegrDfCCt"}],"card":"offer:ZQWzhvMkegrDfCCt"}', 'offer:ZQWzhvMkegrDfCCt', NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["9"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(6, 2, 5, '{"action":"send","text":"تمام","markdown":true,"reply_to":"10","turn_id":5}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["11"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(7, 2, 5, '{"action":"send","text":"إلغاء أوردر 2051\nعباية سوداء مطرزة - 54\nالإجمالي: 1005 جنيه.\nالأوردر مدفوع، والفريق هو اللي بيرتّب رد الفلوس.\nده محتاج موافقة الفريق. عشان نبعتلهم الطلب، التأكيد من الزرار اللي تحت.","buttons":[{"label":"✅ أيوه، أكّد","action":"confirm","value":"JuDxnaI62n7BXk-y"},{"label":"لأ، بلاش","action":"dismiss","value":"JuDxnaI62n7BXk-y"}],"card":"offer:JuDxnaI62n7BXk-y"}', 'offer:JuDxnaI62n7BXk-y', NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["12"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(8, 2, NULL, '{"action":"rewrite","message":{"text":"إلغاء أوردر 2051\nعباية سوداء مطرزة - 54\nالإجمالي: 1005 جنيه.\nالأوردر مدفوع، والفريق هو اللي بيرتّب رد الفلوس.\nده محتاج موافقة الفريق. عشان نبعتلهم الطلب، التأكيد من الزرار اللي تحت.\n\n(اخترت: أيوه)","card":"offer:JuDxnaI62n7BXk-y"}}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, NULL, 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(9, 3, NULL, '{"action":"send","text":"🟠 طلب محتاج موافقة\nاتأكدوا إن الشحنة لسه مخرجتش.\nالأوردر مدفوع: رد الفلوس أو تحصيل الفرق على الفريق.","quotes":[{"author":"الطلب","text":"إلغاء أوردر 2051\nعباية سوداء مطرزة - 54\nالإجمالي: 1005 جنيه.\nالأوردر مدفوع، والفريق هو اللي بيرتّب رد الفلوس."},{"author":"طلبه","text":"منى علي، رقمه متأكَّد منه: 01000000002"},{"author":"الأوردر","text":"أوردر 2051: اتأكد وبيتجهّز\nسلمى عادل، الإسكندرية، 8 شارع فوزي معاذ، سموحة\nالإجمالي: 1005 جنيه."}],"buttons":[{"label":"موافقة","action":"approve","value":"1"},{"label":"رفض","action":"decline","value":"1"}],"card":"approval"}', 'approval', '{"action":"approval_posted","approval_id":1}', '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["1798281780.000000"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(10, 2, 6, '{"action":"send","text":"بعتّ طلبك بخصوص أوردر 2051 للفريق، ولسه متغيّرش حاجة. هبلّغك بردّهم هنا.","reply_to":"12","turn_id":6}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["13"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(11, 5, NULL, '{"action":"send","text":"🔴 حالة 1: عميل مستني حد من الفريق","quotes":[{"author":"العميل","text":"منى علي، رقمه مش متأكَّد منه"},{"author":"السبب","text":"العميل طلب يكلّم حد."}],"buttons":[{"label":"استلام","action":"take_over","value":"1"},{"label":"قفل الحالة","action":"close","value":"1"}],"card":"case"}', 'case', '{"action":"case_posted","case_id":1}', '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["1798281780.000001"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(12, 4, 8, '{"action":"send","text":"وصّلت كلامك لفريق خدمة العملاء، وهيردّوا عليك هنا النهارده. وكمان تقدر تكلّمنا على 01000000099","reply_to":"14","turn_id":8}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["15"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(13, 5, NULL, '{"action":"send","text":"من المحادثة:","quotes":[{"author":"حاضر","text":"وصّلت كلامك لفريق خدمة العملاء، وهيردّوا عليك هنا النهارده. وكمان تقدر تكلّمنا على 01000000099"}]}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["1798281780.000002"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(14, 5, NULL, '{"action":"rewrite","message":{"text":"🟢 حالة 1: مع منى","quotes":[{"author":"العميل","text":"منى علي، رقمه مش متأكَّد منه"},{"author":"السبب","text":"العميل طلب يكلّم حد."}],"buttons":[{"label":"استلام","action":"take_over","value":"1"},{"label":"رجّعها للبوت","action":"give_back","value":"1"},{"label":"قفل الحالة","action":"close","value":"1"}],"card":"case"}}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, NULL, 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(15, 5, NULL, '{"action":"send","text":"الحالة دلوقتي مع منى، والبوت ساكت. أي رد من منى في الثريد ده بيروح للعميل زي ما هو، إلا لو فيه منشن للبوت."}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["1798281780.000004"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(16, 4, 11, '{"action":"send","text":"معاك دلوقتي حد من فريق خدمة العملاء.","turn_id":11}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 1, 0, 0, '["16"]', 'delivered', NULL, '2026-12-21 12:00:00.000000'),
(17, 2, 13, '{"action":"send","text":"العفو","markdown":true,"reply_to":"18","turn_id":13}', NULL, NULL, '2026-12-21 12:00:00.000000', '1970-01-01 00:00:00.000000', 0, 0, 0, 0, NULL, NULL, NULL, NULL);

INSERT INTO reminders (id, conversation_id, owner, text, due_at) VALUES
(1, 1, 'telegram:5000000001', 'أستلم الأوردر', '2026-12-22 13:00:00.000000');

INSERT INTO traces (id, account_id, conversation_id, turn_id, made_at) VALUES
(1, 3, 3, NULL, '2026-12-21 12:00:00.000000'),
(2, 5, 5, NULL, '2026-12-21 12:00:00.000000');

INSERT INTO turns (id, conversation_id, number, kind, asked_at, started_at, recorded_messages, discarded_drafts, stopped_drafts, announcements, finished_at, outcome, cause, tools) VALUES
(1, 1, 0, 'contact', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 0, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'handled', NULL, NULL),
(2, 2, 0, 'contact', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 0, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'handled', NULL, NULL),
(3, 1, 1, 'text', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 1, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'answered', NULL, 'set_reminder'),
(4, 1, 2, 'text', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 1, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'answered', NULL, 'cancel_order'),
(5, 2, 1, 'text', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 1, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'answered', NULL, 'cancel_order'),
(6, 2, 2, 'press', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 0, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'handled', NULL, NULL),
(7, 3, 0, 'event', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 0, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'handled', NULL, NULL),
(8, 4, 0, 'command', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 0, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'handed_over', NULL, NULL),
(9, 5, 0, 'event', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 0, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'handled', NULL, NULL),
(10, 5, 1, 'press', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 0, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'handled', NULL, NULL),
(11, 4, 1, 'event', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 0, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'handled', NULL, NULL),
(12, 6, 0, 'text', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 1, 0, 0, NULL, NULL, NULL, NULL, NULL),
(13, 2, 3, 'text', '2026-12-21 12:00:00.000000', '2026-12-21 12:00:00.000000', 1, 0, 0, NULL, '2026-12-21 12:00:00.000000', 'answered', NULL, NULL);

INSERT INTO entries (id, turn_id, author, blocks) VALUES
(1, 1, 'note', '[{"type":"text","text":"<hader>They have just verified their phone.</hader>"}]'),
(2, 1, 'note', '[{"type":"text","text":"<hader>The system, not you, sent the next message.</hader>"}]'),
(3, 1, 'code', '[{"type":"text","text":"تمام، اتأكدت من رقمك ✅ تحب أساعدك في إيه؟"}]'),
(4, 2, 'note', '[{"type":"text","text":"<hader>They have just verified their phone.</hader>"}]'),
(5, 2, 'note', '[{"type":"text","text":"<hader>The system, not you, sent the next message.</hader>"}]'),
(6, 2, 'code', '[{"type":"text","text":"تمام، اتأكدت من رقمك ✅ تحب أساعدك في إيه؟"}]'),
(7, 3, 'note', '[{"type":"text","text":"<hader>It is Monday 2026-12-21 14:00 in Cairo. The customer is verified.</hader>"}]'),
(8, 3, 'person', '[{"type":"text","text":"لو سمحت"}]'),
(9, 3, 'model', '[{"type":"thinking","thinking":"","signature":"c8d62333b7a1..0.88d831a143d02b40e15bdb12.76ec49860e22abd4"},{"type":"tool_use","id":"toolu_9561092629086a91db447945","name":"set_reminder","input":{"text":"أستلم الأوردر","at":"2026-12-22T15:00"},"caller":{"type":"direct"}}]'),
(10, 3, 'tools', '[{"type":"tool_result","tool_use_id":"toolu_9561092629086a91db447945","content":"{\"set_for\":\"2026-12-22T15:00:00+02:00\"}"}]'),
(11, 3, 'model', '[{"type":"thinking","thinking":"","signature":"edae47361993.c8d62333b7a1.1.71c4707968567ad40304c044.c2c045eb2d34e43c"},{"type":"text","text":"تمام"}]'),
(12, 4, 'note', '[{"type":"text","text":"<hader>It is Monday 2026-12-21 14:00 in Cairo. The customer is verified.</hader>"}]'),
(13, 4, 'person', '[{"type":"text","text":"لو سمحت"}]'),
(14, 4, 'model', '[{"type":"thinking","thinking":"","signature":"cb80936adf99..0.5964f2c7e705d8ec5a662ccc.620a6d69b516aa9b"},{"type":"tool_use","id":"toolu_e127631ef30c2325a1c03bc4","name":"cancel_order","input":{"order_id":"1025"},"caller":{"type":"direct"}}]'),
(15, 4, 'tools', '[{"type":"tool_result","tool_use_id":"toolu_e127631ef30c2325a1c03bc4","content":"{\"order_id\":\"1025\",\"confirmation\":\"إلغاء أوردر 1025\\nتيشيرت قطن أبيض - M، بنطلون جينز أزرق - 32\\nالإجمالي: 685 جنيه.\",\"staff_must_approve\":false,\"next\":\"Nothing has changed yet. A confirmation goes out right after your reply: it shows the details, says if staff must approve, and asks for a press. Lead into it in a few words, add only what it doesn''t say, and never say that it is done.\"}"}]'),
(16, 4, 'model', '[{"type":"thinking","thinking":"","signature":"8c1c898b8f19.cb80936adf99.1.5a38b767383f29ab7b91730c.9c6c120964d8d18d"},{"type":"text","text":"تمام"}]'),
(17, 4, 'note', '[{"type":"text","text":"<hader>The system, not you, sent the next message.</hader>"}]'),
(18, 4, 'code', '[{"type":"text","text":"إلغاء أوردر 1025\nتيشيرت قطن أبيض - M، بنطلون جينز أزرق - 32\nالإجمالي: 685 جنيه.\nلو كده تمام، التأكيد من الزرار اللي تحت."}]'),
(19, 5, 'note', '[{"type":"text","text":"<hader>It is Monday 2026-12-21 14:00 in Cairo. The customer is verified.</hader>"}]'),
(20, 5, 'person', '[{"type":"text","text":"لو سمحت"}]'),
(21, 5, 'model', '[{"type":"thinking","thinking":"","signature":"3e7ebb0cc25e..0.88d831a143d02b40e15bdb12.5a55e44afceec0c4"},{"type":"tool_use","id":"toolu_97717c7e321532c0a4d45929","name":"cancel_order","input":{"order_id":"2051"},"caller":{"type":"direct"}}]'),
(22, 5, 'tools', '[{"type":"tool_result","tool_use_id":"toolu_97717c7e321532c0a4d45929","content":"{\"order_id\":\"2051\",\"confirmation\":\"إلغاء أوردر 2051\\nعباية سوداء مطرزة - 54\\nالإجمالي: 1005 جنيه.\\nالأوردر مدفوع، والفريق هو اللي بيرتّب رد الفلوس.\",\"staff_must_approve\":true,\"next\":\"Nothing has changed yet. A confirmation goes out right after your reply: it shows the details, says if staff must approve, and asks for a press. Lead into it in a few words, add only what it doesn''t say, and never say that it is done.\"}"}]'),
(23, 5, 'model', '[{"type":"thinking","thinking":"","signature":"d73cabb19920.3e7ebb0cc25e.1.1e00e09fdfa1268343927b11.af97438ed71e90fd"},{"type":"text","text":"تمام"}]'),
(24, 5, 'note', '[{"type":"text","text":"<hader>The system, not you, sent the next message.</hader>"}]'),
(25, 5, 'code', '[{"type":"text","text":"إلغاء أوردر 2051\nعباية سوداء مطرزة - 54\nالإجمالي: 1005 جنيه.\nالأوردر مدفوع، والفريق هو اللي بيرتّب رد الفلوس.\nده محتاج موافقة الفريق. عشان نبعتلهم الطلب، التأكيد من الزرار اللي تحت."}]'),
(26, 6, 'note', '[{"type":"text","text":"<hader>They pressed the button confirm.</hader>"}]'),
(27, 6, 'note', '[{"type":"text","text":"<hader>The system, not you, sent the next message.</hader>"}]'),
(28, 6, 'code', '[{"type":"text","text":"بعتّ طلبك بخصوص أوردر 2051 للفريق، ولسه متغيّرش حاجة. هبلّغك بردّهم هنا."}]'),
(29, 8, 'person', '[{"type":"text","text":"/human"}]'),
(30, 8, 'note', '[{"type":"text","text":"<hader>The system, not you, sent the next message.</hader>"}]'),
(31, 8, 'code', '[{"type":"text","text":"وصّلت كلامك لفريق خدمة العملاء، وهيردّوا عليك هنا النهارده. وكمان تقدر تكلّمنا على 01000000099"}]'),
(32, 10, 'note', '[{"type":"text","text":"<hader>They pressed the button take_over.</hader>"}]'),
(33, 11, 'note', '[{"type":"text","text":"<hader>News arrived from the store''s staff. The system, not you, sent the next message.</hader>"}]'),
(34, 11, 'code', '[{"type":"text","text":"معاك دلوقتي حد من فريق خدمة العملاء."}]'),
(35, 12, 'note', '[{"type":"text","text":"<hader>It is Monday 2026-12-21 14:00 in Cairo. The customer is not verified.</hader>"}]'),
(36, 12, 'person', '[{"type":"text","text":"الشحن لأسوان بكام؟"}]'),
(37, 12, 'model', '[{"type":"thinking","thinking":"","signature":"fbea9b492e82..0.3adc7ad320414b6dd01102aa.2c71efdfb6d4d9b5"},{"type":"tool_use","id":"toolu_e5a2e4f8a6fb71d512539a6f","name":"shipping_cost","input":{"governorate":"أسوان","order_total":0},"caller":{"type":"direct"}}]'),
(38, 12, 'tools', '[{"type":"tool_result","tool_use_id":"toolu_e5a2e4f8a6fb71d512539a6f","content":"{\"place\":\"أسوان\",\"fee\":75,\"free_from\":2000,\"days\":\"3-5\"}"}]'),
(39, 13, 'note', '[{"type":"text","text":"<hader>It is Monday 2026-12-21 14:00 in Cairo. The customer is verified.</hader>"}]'),
(40, 13, 'person', '[{"type":"text","text":"طيب"}]'),
(41, 13, 'model', '[{"type":"thinking","thinking":"","signature":"340f44609da4..0.b7fdc9dbd5af1434c52455f1.ed7e4868d54f8675"},{"type":"text","text":"العفو"}]');
