//! How an item is shown. Every word comes from the stored row.

use agenda::items::{Item, Kind, Priority};
use memory::one_line;

use crate::{
    chat::Chat,
    press::{OnItem, Press, View},
    reply::{Reply, Topic},
};

/// With the number that `/done`, `/edit` and `/delete` take.
pub(crate) fn line(chat: &Chat, Item { id, fields, .. }: &Item) -> String {
    let marks = [
        fields.stage.is_finished().then_some("✅ "),
        (fields.priority == Some(Priority::High)).then_some("❗"),
        fields.secret.then_some("🔒"),
    ];
    let marks: String = marks.into_iter().flatten().collect();
    let due =
        fields.due.map(|due| format!(" — {}", chat.calendar().short_due(due))).unwrap_or_default();
    let tags: String = fields.tags.iter().take(5).map(|tag| format!(" #{tag}")).collect();
    format!("{id}. {marks}{}{due}{tags}", one_line(&fields.title, 120))
}

pub(super) fn describe(chat: &Chat, Item { fields, .. }: &Item) -> String {
    let t = chat.texts();
    let tags: Vec<_> = fields.tags.iter().map(|tag| format!("#{tag}")).collect();
    let mut lines = vec![fields.title.truncated(3000).to_string()];
    lines.extend(fields.due.map(|due| chat.calendar().long_due(due)));
    lines.extend(fields.priority.map(|priority| t.priority(priority)));
    lines.extend((!tags.is_empty()).then(|| tags.join(" ")));
    lines.extend(
        fields.details.iter().map(|(detail, value)| format!("{}: {value}", t.detail(*detail))),
    );
    lines.extend(fields.secret.then(|| t.is_secret()));
    lines.join("\n")
}

/// These `lines`, with every button that applies to the item.
pub(super) fn card(chat: &Chat, item: &Item, lines: impl IntoIterator<Item = String>) -> Reply {
    let (t, fields) = (chat.texts(), &item.fields);
    let button = |label, action| (label, Press::Item(item.id, action));
    let is_finished = fields.stage.is_finished();
    let next_priority = match fields.priority {
        None => Some(Priority::High),
        Some(Priority::High) => Some(Priority::Medium),
        Some(Priority::Medium) => Some(Priority::Low),
        Some(Priority::Low) => None,
    };
    let finish = if is_finished { t.reopen() } else { t.done() };
    let secrecy = if fields.secret { t.make_ordinary() } else { t.make_secret() };
    let first_row = [
        (item.kind != Kind::Journal).then(|| button(finish, OnItem::Done(!is_finished))),
        matches!(item.kind, Kind::Task | Kind::Post).then(|| button(t.date(), OnItem::Date)),
        matches!(item.kind, Kind::Task | Kind::Idea)
            .then(|| button(t.set_priority(), OnItem::Priority(next_priority))),
    ];
    let second_row = [
        chat.settings.notion.is_some().then(|| button(secrecy, OnItem::Private(!fields.secret))),
        Some(button(t.delete(), OnItem::Delete)),
        Some((t.to_list(), Press::View(View::List(item.kind, 0)))),
    ];
    Reply::lines(lines)
        .row(first_row.into_iter().flatten())
        .row(second_row.into_iter().flatten())
        .about(Topic::Item(item.id))
}
