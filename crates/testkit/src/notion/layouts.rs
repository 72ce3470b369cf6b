//! Ready-made databases, laid out as the earlier Node deployment left them.

use super::{
    Database, Notion,
    model::{Author, Cell, Column, Kind, Parent},
};

const PRIORITIES: &[&str] = &["High", "Med", "Low"];

impl Notion {
    /// Adds a database, on a shared page of its own. Each column is a name, a type as the API calls
    /// it, and options; the title comes first.
    pub fn add_database(&self, title: &str, columns: &[(&str, &str, &[&str])]) -> Database {
        let titles = columns.iter().enumerate().filter(|(_, (_, kind, _))| *kind == "title");
        assert!(
            titles.map(|(slot, _)| slot).eq([0]),
            "the first column, and no other, is the title"
        );
        let columns = columns.iter().enumerate().map(|(slot, &(name, kind, options))| {
            Column::new(
                slot,
                name,
                Kind::named(kind),
                options.iter().map(|&it| it.into()).collect(),
            )
        });
        let handle = self.handle();
        let source = handle.with(|workspace| {
            let page =
                workspace.add_page(Parent::Workspace, vec![Cell::text("Home")], Author::Person);
            workspace.add_database(
                page,
                Cell::text(title).runs().into(),
                columns.collect(),
                Author::Person,
            )
        });
        Database::new(handle, source)
    }

    pub fn add_preferences_database(&self) -> Database {
        let categories = &["lifestyle", "work", "dev", "content", "other", "memory_note"];
        self.add_database(
            "Preferences",
            &[
                ("Key", "title", &[]),
                ("ExternalId", "rich_text", &[]),
                ("ChatId", "number", &[]),
                ("Scope", "select", &["global", "project"]),
                ("Category", "select", categories),
                ("Active", "checkbox", &[]),
                ("ValueHuman", "rich_text", &[]),
                ("ValueJson", "rich_text", &[]),
                ("UpdatedAt", "date", &[]),
                ("SyncHash", "rich_text", &[]),
                ("LastSource", "select", &["notion", "postgres"]),
            ],
        )
    }

    pub fn add_profiles_database(&self) -> Database {
        self.add_database(
            "Preference Profiles",
            &[
                ("Chat", "title", &[]),
                ("ExternalId", "rich_text", &[]),
                ("ChatId", "number", &[]),
                ("Summary", "rich_text", &[]),
                ("UpdatedAt", "date", &[]),
            ],
        )
    }

    pub fn add_tasks_database(&self) -> Database {
        let tags = &["Work", "Home", "Global", "Everyday", "Personal", "Inbox", "Deprecated"];
        self.add_database(
            "Tasks",
            &[
                ("Name", "title", &[]),
                ("Status", "status", &["Idle", "In work", "Done"]),
                ("Priority", "select", PRIORITIES),
                ("Tags", "multi_select", tags),
                ("Due Date", "date", &[]),
                ("PMD", "number", &[]),
            ],
        )
    }

    /// That deployment's options aren't documented here, so most are made up.
    pub fn add_ideas_database(&self) -> Database {
        self.add_database(
            "Ideas",
            &[
                ("Idea", "title", &[]),
                ("Status", "status", &["Inbox", "In progress", "Done"]),
                ("Priority", "select", PRIORITIES),
                ("Category", "multi_select", &["Concept"]),
                ("Source", "rich_text", &[]),
                ("Area", "select", &[]),
                ("Project", "rich_text", &[]),
                ("Tags", "multi_select", &[]),
            ],
        )
    }

    pub fn add_social_database(&self) -> Database {
        let platforms =
            &["Telegram", "Facebook", "Instagram", "TikTok", "YouTube", "LinkedIn", "Twitter/X"];
        self.add_database(
            "Social posts",
            &[
                ("Post name", "title", &[]),
                ("Platform", "multi_select", platforms),
                ("Content type", "select", &[]),
                ("Status", "status", &["Post Idea", "Draft", "Planned", "Published", "Cancelled"]),
                ("Post date", "date", &[]),
                ("Post URL", "url", &[]),
            ],
        )
    }

    pub fn add_journal_database(&self) -> Database {
        let topics =
            "Итоги дня,Праздники,Работа,Семья,Встречи,Здоровье,Отношения,Контент,Финансы,Дорога";
        let contexts = &["не указано", "дом", "офис", "дорога", "встречи", "один", "семья"];
        self.add_database(
            "Journal",
            &[
                ("Entry", "title", &[]),
                ("Date", "date", &[]),
                ("Mood", "number", &[]),
                ("Energy", "number", &[]),
                ("Type", "select", &["Мысль", "Итог дня", "Рефлексия", "Событие", "Идея"]),
                ("Topics", "multi_select", &topics.split(',').collect::<Vec<_>>()),
                ("Context", "multi_select", contexts),
            ],
        )
    }
}
