//! Calendar files, subscriptions, and the person's own feed.

use feeds::{Cause, FetchError, ReadError};

use super::Texts;

texts! {
    subscribed_calendars() => "Subscribed calendars", "Подключённые календари";
    how_to_subscribe() =>
        "To see another calendar here, send me its iCal link (webcal://… or ….ics; any other as /calendars LINK). I refresh it every hour. An .ics file works too.",
        "Чтобы видеть здесь другой календарь, пришлите его ссылку iCal (webcal://… или ….ics; любую другую — как /calendars ССЫЛКА). Я обновляю его каждый час. Можно прислать и файл .ics.";
    calendars_only_in_private() =>
        "A calendar's address is a secret, so send it, or /calendars, in our private chat. You can share the calendar with the family there.",
        "Адрес календаря — секрет, поэтому пришлите его или /calendars в личном чате. Там же календарь можно сделать семейным.";
    no_calendar_link() =>
        "That is no calendar link. Copy the calendar's iCal address, which starts with webcal:// or https://.",
        "Это не ссылка на календарь. Скопируйте адрес iCal: он начинается с webcal:// или https://.";
    subscribe_question(name) => "Subscribe to the calendar at {name}?", "Подключить календарь с {name}?";
    subscribe() => "Subscribe", "Подключить";
    for_me() => "For me", "Для меня";
    for_the_family() => "For the family", "Для семьи";
    unsubscribe() => "Unsubscribe", "Отключить";
    fetching_calendar(name) => "🔗 Subscribed to {name}. I'm fetching it now.", "🔗 Календарь с {name} подключён. Загружаю.";
    subscribed_to(name) => "🔗 Subscribed: {name}", "🔗 Подключён: {name}";
    unsubscribed(name) => "Unsubscribed from {name}. Its events are gone from here.", "Календарь «{name}» отключён, его событий здесь больше нет.";
    already_subscribed(name) => "That calendar is here already: {name}. See /calendars.", "Этот календарь уже подключён: {name}. Смотрите /calendars.";
    too_many_subscriptions(most) =>
        "You have {most} calendars, which is the most. Unsubscribe from one in /calendars.",
        "У вас уже {most} календарей, больше нельзя. Отключите какой-нибудь в /calendars.";
    calendar_is_read(name, count) => "🔗 {name} is in. Events: {count}. See /month.", "🔗 Календарь «{name}» загружен. Событий: {count}. Смотрите /month.";
    calendar_is_unread(name, cause) =>
        "I can't read {name}: {cause}. I'll try again every hour.",
        "Не могу прочитать «{name}»: {cause}. Буду пробовать каждый час.";
    calendar_is_failing(name, cause) =>
        "I haven't been able to refresh {name} for a day: {cause}. I show its last good copy, and keep trying.",
        "Уже сутки не могу обновить «{name}»: {cause}. Показываю последнюю удачную копию и продолжаю пробовать.";
    calendar_emptied() =>
        "it has come back empty; if that is right, unsubscribe",
        "он стал приходить пустым; если так и должно быть, отключите его";
    failing_since(when) => "not refreshed since {when}", "не обновляется ({when})";
    read_only_calendar() =>
        "This event comes from a subscribed calendar, so it can only be changed there. See /calendars.",
        "Это событие из подключённого календаря, изменить его можно только там. Смотрите /calendars.";
    calendar_changed(name) => "🔗 Changes in {name}:", "🔗 Изменения в календаре «{name}»:";
    event_cancelled(what) => "Cancelled: {what}", "Отменено: {what}";
    event_moved_to(what, when) => "Moved: {what} → {when}", "Перенесено: {what} → {when}";

    feed_offer() =>
        "Your phone's calendar can show your events and the family's, from a secret address.",
        "Календарь телефона может показывать ваши и семейные события по секретному адресу.";
    feed_is_on() => "Your phone's calendar can read yours at its secret address.", "Календарь телефона может читать ваш по секретному адресу.";
    feed_is_not_set_up() => "For your phone's calendar to follow this one, ask the bot's owner to set that up. Until then, take it as a file.",
        "Чтобы календарь телефона следил за этим, попросите владельца бота это настроить. А пока его можно взять файлом.";
    feed_needs_public_url() =>
        "For your phone's calendar to follow this one, the bot's owner has to give the bot a public address (TG_PUBLIC_URL). Until then, take it as a file.",
        "Чтобы календарь телефона следил за этим, владелец бота должен задать боту публичный адрес (TG_PUBLIC_URL). Пока его можно взять файлом.";
    my_feed_address() => "My address", "Мой адрес";
    revoke_feed() => "Revoke the address", "Отозвать адрес";
    calendar_as_file() => "My calendar as a file", "Мой календарь файлом";
    feed_address() =>
        "Add this address to your phone's calendar as a subscription. Anyone who has it sees your events and the family's. Google may take a day to show a change.",
        "Добавьте этот адрес в календарь телефона как подписку. Любой, кто его знает, видит ваши и семейные события. Google может показать изменение только через сутки.";
    feed_revoked() => "That address no longer works. /calendars gives a new one.", "Этот адрес больше не работает. Новый можно взять в /calendars.";

    calendar_file_holds() => "📅 This calendar file:", "📅 В этом файле календаря:";
    calendar_file_is_empty(years) =>
        "This file changes nothing here. I take events from a year ago to {years} years ahead.",
        "Этот файл здесь ничего не меняет. Я беру события от года назад до {years} лет вперёд.";
    already_in_the_calendar() => "All of that is in the calendar already.", "Всё это уже есть в календаре.";
    file_adds(count) => "New ({count})", "Новое ({count})";
    file_changes(count) => "Changed ({count})", "Изменено ({count})";
    file_cancels(count) => "Cancelled ({count})", "Отменено ({count})";
    file_skips() => "Can't be read", "Не удалось прочитать";
    events_skipped(count) => "Left out, since they can't be read: {count}.", "Не удалось прочитать: {count}.";
    unknown_calendar_zone(zone) =>
        "I don't know the time zone \"{zone}\", and read its times on your clock. Check them.",
        "Часовой пояс «{zone}» мне неизвестен, его время я прочитал по вашим часам. Проверьте.";
    add_events() => "Add", "Добавить";
    add_for_me() => "Add for me", "Добавить мне";
    add_for_the_family() => "Add for the family", "Добавить в семейный";
    update_events() => "Update", "Обновить";
    events_added(count) => "📅 Events added: {count}", "📅 Добавлено событий: {count}";
    events_kept_personal(count) =>
        "Kept personal, since they are marked as private or look so: {count}. You can share each from /events.",
        "Остались личными, так как помечены личными или похожи на такие: {count}. Поделиться можно в /events.";
    events_changed(count) => "📅 Events changed: {count}", "📅 Изменено событий: {count}";
    events_deleted(count) => "📅 Events deleted: {count}", "📅 Удалено событий: {count}";
    calendar_file_by(name, count) =>
        "👪 {name} updated the family's calendar from a file. Events: {count}. See /events.",
        "👪 Семейный календарь обновлён из файла ({name}). Событий: {count}. Смотрите /events.";
    calendar_file_unread(cause) => "I can't read that file: {cause}.", "Не могу прочитать этот файл: {cause}.";
    calendar_file_too_big(megabytes) =>
        "That file is over {megabytes} MB. Export a shorter period.",
        "Файл больше {megabytes} МБ. Выгрузите период покороче.";
}

/// The errors' own words are English.
impl Texts {
    pub fn read_fault(self, error: ReadError) -> String {
        let russian = match error {
            ReadError::Empty => "он пуст; выгрузите или опубликуйте календарь заново",
            ReadError::Html => {
                "это веб-страница, а не календарь; нужна ссылка или файл iCal (.ics)"
            }
            ReadError::NotCalendar => "это не календарь; нужна ссылка или файл iCal (.ics)",
            ReadError::CutShort => "он обрывается; скачайте его заново",
            ReadError::TooLarge | ReadError::TooManyEvents | ReadError::TooManyOccurrences => {
                "он слишком велик; выгрузите период покороче или разделите календарь"
            }
            ReadError::TooMuchWork => {
                "в нём слишком сложные правила повторения; уберите лишние или разделите календарь"
            }
        };
        self.pick(error.to_string(), russian.to_owned())
    }

    pub fn fetch_fault(self, error: &FetchError) -> String {
        let russian = match error {
            FetchError::Private => "адрес ведёт в частную сеть; нужен публичный, или владелец бота должен разрешить частные".to_owned(),
            FetchError::NeedsHttps => "через прокси загружаются только адреса https://".to_owned(),
            FetchError::Status(status) => format!("сервер отвечает кодом {status}; проверьте, опубликован ли календарь, и скопируйте адрес заново"),
            FetchError::Redirects => "сервер перенаправляет в никуда; скопируйте адрес заново".to_owned(),
            FetchError::TooLarge => "он слишком велик; опубликуйте период покороче".to_owned(),
            FetchError::Damaged => "загрузка повреждена".to_owned(),
            FetchError::TimedOut => "сервер не ответил вовремя".to_owned(),
            FetchError::Network(cause) => format!("нет связи с сервером ({cause})"),
        };
        self.pick(error.to_string(), russian)
    }

    pub fn skip_cause(self, cause: &Cause) -> String {
        let russian = match cause {
            Cause::NoStart => "нет даты начала".to_owned(),
            Cause::InvalidTime { property } => format!("неверное время в {property}"),
            Cause::InvalidRule => "не читается правило повторения".to_owned(),
            Cause::TooFrequent => "повторяется слишком часто".to_owned(),
        };
        self.pick(cause.to_string(), russian)
    }
}
