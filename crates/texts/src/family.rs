//! Families, groups, and reminders for others.

texts! {
    your_family(id, names) => "Your family: {names}\nIts id: {id}", "Ваша семья: {names}\nЕё id: {id}";
    family_link(days) =>
        "To invite one more adult, send them this link. It works once, within {days} days, and lets them use the bot too.",
        "Чтобы пригласить ещё одного взрослого, отправьте ему эту ссылку. Она одноразовая, действует {days} дн. и заодно открывает доступ к боту.";
    family_link_for_users(days) =>
        "To invite one more adult who already uses this bot, send them this link. It works once, within {days} days.",
        "Чтобы пригласить ещё одного взрослого из тех, кто уже пользуется ботом, отправьте ему эту ссылку. Она одноразовая и действует {days} дн.";
    link_is_spent() =>
        "That link is used, out of date, or not for you. Ask for a new one.",
        "Эта ссылка уже использована, устарела или предназначена не вам. Попросите новую.";
    join_family_of(names) => "Join the family of {names}?", "Присоединиться к семье? В ней: {names}.";
    wants_to_join(name) => "{name} asks to join your family.", "{name} хочет присоединиться к вашей семье.";
    what_family_means() =>
        "A family shares its memory, its events and its lists, and sees when each other is busy. \
         Your messages, personal facts, reminders and tasks stay yours.",
        "У семьи общие память, события и списки; видно, когда кто занят. \
         Ваши сообщения, личные факты, напоминания и задачи остаются только вашими.";
    nothing_to_share() => "Nothing of yours would become shared now.", "Сейчас ничего из вашего общим не станет.";
    would_be_shared() => "This would become shared (🔒 keeps one personal):", "Вот что станет общим (кнопка 🔒 оставит пункт личным):";
    agree() => "Agree", "Согласиться";
    agree_and_share() => "Agree and share", "Согласиться и поделиться";
    agree_keeping_mine() => "Agree, keep all this personal", "Согласиться, оставить всё личным";
    decline() => "No", "Нет";
    waiting_for(names) => "Agreed. Now waiting for: {names}.", "Принято. Ждём ответа: {names}.";
    joining_declined(name) => "{name} is not joining the family: not everyone agreed.", "{name} не войдёт в семью: согласились не все.";
    request_is_over() => "That request is no longer open. /family shows how things stand.", "Этот запрос уже закрыт. Как обстоят дела, покажет /family.";
    leave_yours_first(names) =>
        "To join the family of {names}, first leave your own with /family leave, then ask for a new link.",
        "Чтобы присоединиться к другой семье ({names}), сначала выйдите из своей: /family выйти. Потом попросите новую ссылку.";
    family_is_full(most) => "A family may have up to {most} members.", "В семье может быть не больше {most} человек.";
    now_a_family(names) =>
        "You are now one family: {names}\nTry \"buy milk and bread\" or \"remind us at 8pm to water the plants\".",
        "Теперь вы одна семья: {names}\nПопробуйте: «купи молоко и хлеб» или «напомни нам в 20:00 полить цветы».";
    unshown_kept_personal(count) =>
        "What you added or changed after you were asked stays personal ({count}). It is in /memory, /events and /list.",
        "То, что вы добавили или изменили после вопроса, осталось личным ({count}). Это есть в /memory, /events и /list.";
    leave_family() => "Leave the family", "Выйти из семьи";
    stay() => "Stay", "Остаться";
    really_leave() =>
        "Leave the family? You keep your personal memory and a copy of what you added. The others keep all of family memory, \
         and you will see nothing that they add.",
        "Выйти из семьи? У вас останутся личная память и копия того, что добавили вы. У остальных останется вся семейная память, \
         а нового вы уже не увидите.";
    nobody_to_leave() => "There is nobody else in your family.", "В вашей семье больше никого нет.";
    you_left() => "You have left the family.", "Вы вышли из семьи.";
    has_left(name) => "{name} has left the family.", "{name} больше не в семье.";
    share_with_family() => "Share", "Поделиться";
    make_personal() => "Make personal", "Сделать личным";
    only_its_author() =>
        "Only the one who added it can make it personal, and not once another member has said or corrected it.",
        "Сделать это личным может только тот, кто это добавил, и только пока никто другой в семье этого не повторил и не исправил.";

    answer_by_reply() => "To type an answer, reply to this message.", "Если пишете текстом, отправьте его ответом на это сообщение.";
    hello_group(zone) =>
        "Hello! Here I answer commands and replies to my messages, and mentions if my privacy mode is off. I know nobody's personal \
         memory in a group. /family links it to your family. Times are in {zone}; /tz changes that.",
        "Здравствуйте! Здесь я отвечаю на команды и на ответы на мои сообщения, а если выключен режим приватности — и на упоминания. \
         Личной памяти в группе у меня нет. Связать группу с семьёй: /family. Часовой пояс — {zone}, изменить: /tz.";
    only_in_private() => "Ask me that in a private chat.", "Об этом напишите мне в личном чате.";
    group_not_linked() =>
        "This group isn't linked to a family. Once it is, I use family memory here for as long as nobody else is in the group. \
         Anyone added later may see what Telegram shows them of its past.",
        "Эта группа не связана с семьёй. Если связать, я буду пользоваться здесь семейной памятью, пока в группе нет посторонних. \
         Тем, кого добавят позже, Telegram может показать старые сообщения.";
    group_is_family() => "This group is linked to your family, and family memory is on.", "Группа связана с вашей семьёй, семейная память включена.";
    family_matters_closed() =>
        "🔒 Family matters are closed in this group: someone else is here, or I can't tell. \
         I can't show or change the family's list, calendar or memory here. Write to me in private.",
        "🔒 Семейные дела в этой группе закрыты: здесь есть кто-то ещё, или я не могу это проверить. \
         Семейный список, календарь и память здесь недоступны. Напишите мне в личном чате.";
    only_the_groups_own() =>
        "🔒 Family matters are closed in this group, so this concerns only the group's own. For the family's, write to me in private.",
        "🔒 Семейные дела в этой группе закрыты, поэтому речь только о делах самой группы. О семейных напишите мне в личном чате.";
    group_has_others() =>
        "This group is linked to a family, but family memory is off: someone else is here, or I can't tell. \
         If it is only you, have each member send me a command here once.",
        "Группа связана с семьёй, но семейная память выключена: здесь есть кто-то ещё, или я не могу это проверить. \
         Если здесь только свои, пусть каждый один раз отправит мне тут команду.";
    link_group() => "Link to my family", "Связать с моей семьёй";
    unlink_group() => "Unlink", "Отвязать";
    group_linked() =>
        "Linked. Family memory works here whenever only the family is in the group.",
        "Готово. Семейная память работает здесь, пока в группе только семья.";
    group_unlinked() => "Unlinked. Family memory is off here.", "Группа отвязана, семейной памяти здесь больше нет.";
    group_is_another_familys() => "Only the family that this group is linked to can change that.", "Изменить это может только семья, с которой связана группа.";

    will_remind(names, what) => "I'll remind {names}: {what}", "Напомню ({names}): {what}";
    their_time(name, time, zone) => "For {name} that is {time} ({zone}).", "Время у адресата ({name}, {zone}): {time}.";
    cannot_reach(name) =>
        "I can't reach {name} just now; it will come once they write to me.",
        "{name} сейчас не получает моих сообщений; напоминание придёт, когда связь появится.";
    asked_by(name) => "Asked by {name}", "Просит {name}";
    asked_of_all(name) => "For the whole family, from {name}", "Для всей семьи, просит {name}";
    done_by(what, name) => "✅ {what} — done by {name}", "✅ {what} — сделано ({name})";
    asker_will_be_told(name) =>
        "If you don't press Done, I'll tell {name}.",
        "Если не нажать «Готово», об этом узнает {name}.";
    errand_changed_by(name, what) => "👪 {name} changed a reminder that you set: {what}", "👪 Ваше напоминание изменено ({name}): {what}";
    errand_deleted_by(name, what) => "👪 {name} deleted a reminder that you set: {what}", "👪 Ваше напоминание удалено ({name}): {what}";
    errand_skipped_by(name, what, time) => "👪 {name} skipped: {what} ({time})", "👪 Пропущено ({name}): {what} ({time})";
    errand_put_off_by(name, what, time) => "👪 {name} put off until {time}: {what}", "👪 Отложено ({name}): {what} — {time}";
    errand_unanswered(name, what, time) =>
        "⚠️ {name} has not marked this as done: {what} ({time})",
        "⚠️ {name}: нет отметки о выполнении — {what} ({time})";
    marked_done(time) => "✅ marked as done {time}", "✅ отмечено {time}";
    marked_skipped() => "skipped", "пропущено";
    not_marked() => "not marked as done", "нет отметки";
    next_time(time) => "Next: {time}", "Следующее: {time}";
    message_from(name, words) => "✉️ From {name}: {words}", "✉️ {name} передаёт: {words}";
    passed_on(name, words) => "✉️ Passed on to {name}: {words}", "✉️ Передано ({name}): {words}";
    will_pass_on(name, time, words) =>
        "✉️ {name} has quiet hours, and gets this when they end ({time}): {words}",
        "✉️ {name} получит это, когда кончатся тихие часы ({time}): {words}";
    not_passed_on(name) => "I can't reach {name} just now, so nothing was passed on.", "{name} сейчас не получает моих сообщений, поэтому я ничего не передал.";
    already_passed_on() => "What I have passed on can't be taken back.", "Переданное уже не вернуть.";
    set_for_others() => "That you set for others", "Ваши напоминания другим";
    no_longer_family() => "They are no longer in your family.", "Этот человек больше не в вашей семье.";
}
