//! The model's tool calls as types.

use agenda::{
    events::EventId,
    items::{Detail, Fields, ItemId, Kind, Priority, Stage},
    reminders::ReminderId,
};
use chrono::{Datelike, NaiveDate};
use llm::{Tool, ToolCall};
use memory::{
    notes::{NoteId, NoteKind},
    preferences::{Category, Scope},
};
use sanitize::Clean;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::{Value, json};
use when::{Doubt, Moment, Phrasing, Reading};

use super::schema;
use crate::items::{keeping_time, read_due};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Call {
    PreferencesList {},
    HistorySearch {
        query: Clean,
    },
    RemindersList {},
    ActionsList {
        #[serde(deserialize_with = "plausible_day")]
        day: NaiveDate,
    },
    FactRemember {
        words: Clean,
    },
    MemoryForget {
        words: Clean,
    },
    NoteAdd {
        kind: NoteKind,
        text: Clean,
    },
    NoteClose {
        id: NoteId,
    },
    ItemsList {
        kind: Kind,
        words: Option<Clean>,
        include_finished: Option<bool>,
    },
    PreferenceSet {
        key: Clean,
        value: Clean,
        category: Option<Category>,
        scope: Option<Scope>,
    },
    PreferenceRemove {
        key: Clean,
    },
    ReminderAdd {
        subject: Clean,
        when: Clean,
        nag: Option<bool>,
    },
    ReminderChange(ReminderChange),
    ItemAdd {
        kind: Kind,
        #[serde(flatten)]
        patch: Patch,
    },
    ItemChange {
        id: ItemId,
        #[serde(flatten)]
        patch: Patch,
    },
    ItemDelete {
        id: ItemId,
    },
    Together(Together),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Together {
    EventsList {},
    FreeTime {
        #[serde(deserialize_with = "plausible_day")]
        day: NaiveDate,
        together: bool,
    },
    EventAdd {
        title: Clean,
        when: Clean,
        minutes: Option<i32>,
        #[serde(default)]
        for_family: bool,
    },
    EventMove {
        id: EventId,
        when: Clean,
    },
    EventDelete {
        id: EventId,
    },
    ShoppingList {},
    ShoppingAdd {
        names: Vec<Clean>,
    },
    ShoppingBought {
        names: Vec<Clean>,
    },
    RemindOther {
        whom: Clean,
        subject: Clean,
        when: Clean,
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReminderChange {
    pub(super) id: ReminderId,
    pub(super) action: Action,
    pub(super) when: Option<Clean>,
    pub(super) subject: Option<Clean>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Move,
    Rename,
    Pause,
    Resume,
    Skip,
    Done,
    Snooze,
    Delete,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patch {
    title: Option<Clean>,
    stage: Option<Stage>,
    due: Option<Clean>,
    priority: Option<Priority>,
    tags: Option<Vec<Clean>>,
    details: Option<Vec<NamedDetail>>,
    secret: Option<bool>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct NamedDetail {
    name: Detail,
    value: Clean,
}

/// Chrono reads years that Postgres refuses, and that leave no room to count days from.
fn plausible_day<'de, D: Deserializer<'de>>(json: D) -> Result<NaiveDate, D::Error> {
    Some(NaiveDate::deserialize(json)?)
        .filter(|day| (1..=9999).contains(&day.year()))
        .ok_or_else(|| D::Error::custom("`day` must be a date such as 2027-03-08"))
}

impl Call {
    /// The error is for the model.
    pub(super) fn read(request: &ToolCall, offered: &[Tool]) -> Result<Self, String> {
        if !offered.iter().any(|tool| tool.name == request.name) {
            return Err("there is no such tool".to_owned());
        }
        let arguments: Value = request.arguments()?;
        let call = json!({ request.name.as_str(): arguments });
        let is_together = schema::together(true).iter().any(|tool| tool.name == request.name);
        let call = if is_together { json!({"together": call}) } else { call };
        serde_json::from_value(call).map_err(|error| error.to_string())
    }

    /// Whether, if it went through, something will come at a time.
    pub(super) fn sets_a_time(&self) -> bool {
        match self {
            Self::ReminderAdd { .. }
            | Self::Together(
                Together::RemindOther { .. }
                | Together::EventAdd { .. }
                | Together::EventMove { .. },
            ) => true,
            Self::ReminderChange(change) => {
                matches!(change.action, Action::Move | Action::Snooze | Action::Resume)
            }
            Self::ItemAdd { kind: Kind::Task | Kind::Post, patch }
            | Self::ItemChange { patch, .. } => {
                patch.due.as_deref().is_some_and(|due| !matches!(due.trim(), "" | "none"))
            }
            _ => false,
        }
    }

    /// The title or subject that it would give something.
    pub(super) fn title(&self) -> Option<&str> {
        match self {
            Self::ReminderAdd { subject: title, .. }
            | Self::Together(
                Together::EventAdd { title, .. } | Together::RemindOther { subject: title, .. },
            ) => Some(title.as_str()),
            Self::ReminderChange(ReminderChange { action: Action::Rename, subject, .. }) => {
                subject.as_deref()
            }
            Self::ItemAdd { patch, .. } | Self::ItemChange { patch, .. } => patch.title.as_deref(),
            _ => None,
        }
    }

    pub(super) fn into_search(self) -> Option<Clean> {
        if let Self::HistorySearch { query } = self { Some(query) } else { None }
    }

    pub(super) fn changes_what_exists(&self) -> bool {
        matches!(
            self,
            Self::ReminderChange(_)
                | Self::ItemChange { .. }
                | Self::Together(Together::EventMove { .. })
        )
    }
}

impl Patch {
    /// How its due date was put; `None` if it sets none.
    pub(super) fn phrasing(&self, moment: Moment) -> Option<Phrasing> {
        let due = self.due.as_deref().filter(|due| !matches!(due.trim(), "" | "none"))?;
        Some(Phrasing::of(due, moment))
    }

    /// The error is for the model.
    pub(super) fn apply(
        self,
        mut fields: Fields,
        kind: Kind,
        moment: Moment,
    ) -> Result<Fields, &'static str> {
        fields.title = self.title.filter(|title| !title.trim().is_empty()).unwrap_or(fields.title);
        fields.stage = self.stage.unwrap_or(fields.stage);
        fields.priority = self.priority.or(fields.priority);
        fields.tags = self.tags.unwrap_or(fields.tags);
        fields.tags.truncate(Fields::MOST_TAGS);
        // Only the person may let a secret out.
        fields.secret |= self.secret.unwrap_or_default();
        match self.due.as_deref().map(str::trim) {
            None | Some("") => {}
            Some("none") => fields.due = None,
            Some(due) => {
                if let Some(Reading::Ask(question)) =
                    when::read_parts(&fields.title, due, false, moment)
                    && question.doubt == Doubt::WhichDay
                {
                    return Err("the day is in doubt; give it in `due`, or ask the person");
                }
                let due =
                    read_due(due, moment).ok_or("`due` is not a clear day or time to come")?;
                fields.due = Some(keeping_time(due, fields.due, moment));
            }
        }
        for NamedDetail { name, value } in self.details.unwrap_or_default() {
            if !Detail::of(kind).contains(&name) || !name.accepts(&value) {
                return Err(
                    "a detail doesn't suit this kind of item, or its value is out of range",
                );
            }
            fields.details.insert(name, value);
        }
        if fields.title.is_empty() { Err("a title is needed") } else { Ok(fields) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &'static str, arguments: &Value) -> Result<Call, String> {
        let request =
            serde_json::from_value(json!({"id": "1", "name": name, "arguments": arguments}));
        Call::read(&request.unwrap(), &[Tool { name, description: "", parameters: Value::Null }])
    }

    #[test]
    fn fuzz_a_call_survives_a_checkpoint_and_keeps_to_the_limits() {
        let details = json!([{"name": "mood", "value": "4"}]);
        let samples = [
            (
                "item_add",
                json!({"kind": "journal", "title": "Day §", "due": "tomorrow at 5pm", "tags": ["a"], "details": details}),
            ),
            (
                "reminder_change",
                json!({"id": 3, "action": "move", "when": "2027-03-08T09:30", "subject": null}),
            ),
            (
                "event_add",
                json!({"title": "Gym", "when": "friday", "minutes": 30, "for_family": true}),
            ),
            ("free_time", json!({"day": "2027-03-08", "together": true})),
            ("actions_list", json!({"day": "2027-01-12"})),
        ];
        for (name, sample) in samples {
            fuzzer::Fuzzer::json([sample]).slow(3).run(|text| {
                let Ok(call) = read(name, &serde_json::from_str(text).unwrap_or_default()) else {
                    return false;
                };
                let stored = json!(call);
                assert!(!fuzzer::has_nul(&stored) && !stored.to_string().contains(fuzzer::SECRET));
                assert!(serde_json::from_value::<Call>(stored).unwrap() == call);
                match call {
                    Call::ActionsList { day } | Call::Together(Together::FreeTime { day, .. }) => {
                        assert!((1..=9999).contains(&day.year()), "{day}");
                    }
                    Call::ItemAdd { kind, patch } => {
                        if let Ok(fields) =
                            patch.apply(Fields::default(), kind, crate::fuzz::moment())
                        {
                            assert!(
                                !fields.title.trim().is_empty()
                                    && fields.tags.len() <= Fields::MOST_TAGS
                            );
                        }
                    }
                    _ => {}
                }
                true
            });
        }
    }

    #[test]
    fn a_day_at_the_end_of_the_calendar_is_refused() {
        assert!(read("actions_list", &json!({"day": "-262143-01-01"})).is_err());
        assert!(read("free_time", &json!({"day": "+262142-12-30", "together": true})).is_err());
    }
}
