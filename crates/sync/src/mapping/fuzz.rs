use agenda::items::Kind;
use config::NotionDatabase;
use fuzzer::{Fuzzer, SECRET, has_nul};
use notion::ColumnId;
use serde_json::json;
use when::Zone;

use super::{Content, Pulled, chat_in, items, name, preferences, read_new, specs};
use crate::cell::{self, Cell, Field, Local, Remote};

fn page(values: Local) -> Remote {
    let cell = |(field, value)| {
        (field, Cell { column: ColumnId::title(), value, masked: false, group: None })
    };
    values.into_iter().map(cell).collect()
}

/// Cells parted by `|`, as text columns hold them.
fn typed(fields: impl IntoIterator<Item = Field>, row: &str) -> Remote {
    page(fields.into_iter().zip(row.split('|').map(cell::plain)).collect())
}

fn read(database: NotionDatabase, remote: &Remote) -> Option<Content> {
    let pulled: Pulled = remote.keys().copied().collect();
    read_new(database, name(database, None, remote, &pulled).ok()?, remote).ok()
}

#[test]
fn an_item_written_back_reads_the_same() {
    let samples = [
        "Купить хлеб|✅ Done|P1|a, b §|home, deprecated|Дом|x|https://a.b",
        "Day|in progress|3|5|note|a,b|c",
    ];
    Fuzzer::text(samples).run(|row| {
        let kind = Kind::ALL[row.len() % Kind::ALL.len()];
        let database = items::database(kind);
        let remote = typed(specs(database).iter().map(|spec| spec.field), row);
        let Some(Content::Item(_, fields)) = read(database, &remote) else { return false };
        assert!(!fields.title.is_empty());
        let again = read(database, &page(items::values(kind, &fields, Zone::UTC)));
        assert_eq!(again, Some(Content::Item(kind, fields)));
        true
    });
}

#[test]
fn a_preference_can_be_stored_and_its_row_names_its_chat() {
    let samples = [
        "Любимый цвет|синий §|{“a”: [1, \"b\"]}|Project|Work",
        "quiet hours|22:00-08:00||global|",
        "chat_memory||{\"enabled\": false}||other",
        "note||\"a\\nb\"||",
    ];
    Fuzzer::text(samples).run(|row| {
        let remote = typed(["Key", "ValueHuman", "ValueJson", "Scope", "Category"], row);
        let Some(content) = read(NotionDatabase::Preferences, &remote) else { return false };
        let Content::Preference(entry) = &content else { panic!("{content:?}") };
        assert!(!has_nul(&json!(entry)) && !json!(entry).to_string().contains(SECRET), "{entry:?}");
        // Or else the row that we write would be taken for another preference's.
        let written = page(preferences::values(entry));
        let named = name(NotionDatabase::Preferences, None, &written, &Pulled::new());
        assert_eq!(named.ok().flatten(), content.name());
        let chat = people::ChatId(-7);
        assert_eq!(chat_in(&content.external_id(chat, row)), Some(chat));
        true
    });
}
