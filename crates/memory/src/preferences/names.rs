//! What people call the known keys when they type them.

use words::Words;

use super::{Key, Known};
use crate::lexicon::{AHEAD, OF_NOTICES, OF_OCCASIONS};

/// Any shorter name is one letter away from too many other words.
const MIN_NAME_WITH_TYPO: usize = 5;
const MIN_NAME_WITH_TWO_TYPOS: usize = 8;

impl Known {
    fn names(self) -> impl Iterator<Item = &'static str> {
        let others = match self {
            Self::Timezone => "time_zone часовой_пояс zone пояс таймзона",
            Self::Language => "",
            Self::QuietHours => "тихие_часы quiet тишина",
            Self::DailyDigestAt => {
                "daily_digest digest_at digest_time daily_digest_time время_сводки digest сводка"
            }
            Self::DailyDigestSilent => "digest_silent silent_digest тихая_сводка",
            Self::RemindersEnabled => "reminders напоминания",
            Self::ChatMemoryEnabled => "chat_memory memory_enabled память_чата memory память",
            Self::MemoryNotices => "уведомления_памяти",
            Self::WeekStart => "first_day_of_week first_weekday начало_недели",
            Self::NoticeBefore => "notice warn_before предупреждать предупреждать_за",
            Self::NotionSyncEnabled => "notion_sync notion_enabled notion sync синхронизация",
        };
        [self.key()].into_iter().chain(others.split_whitespace())
    }

    /// The known key that goes by this name.
    pub fn called(key: &Key) -> Option<Self> {
        Self::ALL.into_iter().find(|known| known.names().any(|name| name == key.as_str()))
    }

    /// An everyday word stands for a known key only with a value that fits: `memory 16 GB` doesn't.
    pub fn meant_by(key: &Key, value: &str) -> Option<Self> {
        let is_unmistakable = Self::of(key).is_some() || key.as_str().contains('_');
        Self::called(key).filter(|known| is_unmistakable || known.read(value).is_some())
    }

    /// The known key that a model means by one of its own making, such as `event_reminder_lead_time`.
    pub(super) fn described_by(key: &Key, value: &str) -> Option<Self> {
        let words = Words::of(key.as_str());
        let is_lead =
            words.contain(OF_NOTICES) && (words.contain(AHEAD) || Words::of(value).contain(AHEAD));
        Some(Self::NoticeBefore).filter(|known| {
            is_lead
                && Self::of(key).is_none()
                && !words.contain(OF_OCCASIONS)
                && known.read(value).is_some()
        })
    }

    /// Whether the key names something that code does, though code reads no such preference.
    pub fn is_beyond_code(key: &Key) -> bool {
        Self::of(key).is_none() && Words::of(key.as_str()).contain(OF_NOTICES)
    }

    /// The known key that `key` is probably a slip for.
    pub fn nearest_to(key: &Key, value: &str) -> Option<Self> {
        let distance = |known: Self, name: &str| {
            let distance = strsim::damerau_levenshtein(name, key.as_str());
            let is_near = match name.chars().count() {
                MIN_NAME_WITH_TWO_TYPOS.. => distance <= 2,
                MIN_NAME_WITH_TYPO.. => distance <= 1,
                _ => false,
            };
            let is_unmistakable = name.contains('_') && distance <= 1;
            (is_near && (is_unmistakable || known.read(value).is_some())).then_some(distance)
        };
        let nearest = |known: Self| {
            Some((known.names().filter_map(|name| distance(known, name)).min()?, known))
        };
        let near = Self::ALL.into_iter().filter_map(nearest);
        near.min_by_key(|(distance, _)| *distance).map(|(_, known)| known)
    }
}
