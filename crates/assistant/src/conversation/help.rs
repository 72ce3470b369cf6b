//! `/help`: a short page, and one more for each topic.

use actions::Session;
use texts::Texts;

use crate::{
    press::{HelpTopic, Press},
    reply::Reply,
};

const TOPICS: [HelpTopic; 6] = [
    HelpTopic::Reminders,
    HelpTopic::Tasks,
    HelpTopic::Calendar,
    HelpTopic::Family,
    HelpTopic::Memory,
    HelpTopic::Settings,
];

pub(super) fn page(session: &Session, topic: Option<HelpTopic>) -> Reply {
    let t = session.texts();
    let Some(topic) = topic else {
        let button = |topic: &HelpTopic| (words(t, *topic).0, Press::Help(Some(*topic)));
        return Reply::new(t.help()).rows(TOPICS.chunks(2).map(|pair| pair.iter().map(button)));
    };
    let (title, text) = words(t, topic);
    let mut page = Reply::lines([title, text]);
    if topic == HelpTopic::Settings && session.audience().is_owner() {
        let missing = [
            Some(t.help_for_owners()),
            session.settings().model.is_none().then(|| t.model_would_add()),
            session.settings().notion.is_none().then(|| t.notion_would_add()),
        ];
        page = missing.into_iter().flatten().map(Reply::new).fold(page, Reply::then);
    }
    page.row([(t.back(), Press::Help(None))])
}

/// Its title and its text.
fn words(t: Texts, topic: HelpTopic) -> (String, String) {
    match topic {
        HelpTopic::Reminders => (t.topic_reminders(), t.help_with_reminders()),
        HelpTopic::Tasks => (t.topic_tasks(), t.help_with_tasks()),
        HelpTopic::Calendar => (t.topic_calendar(), t.help_with_calendar()),
        HelpTopic::Family => (t.topic_family(), t.help_with_family()),
        HelpTopic::Memory => (t.topic_memory(), t.help_with_memory()),
        HelpTopic::Settings => (t.topic_settings(), t.help_with_settings()),
    }
}
