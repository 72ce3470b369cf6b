//! Serves the Notion stand-in until Ctrl-C, for trying another client or the real binaries against it.
//!
//! It prints the settings that reach it, in the form of a `.env` file.

use testkit::{notion::Notion, system_time};

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let notion = Notion::start(system_time()).await;
    println!("NOTION_BASE_URL={}", notion.url());
    println!("NOTION_TOKEN={}", notion.token());
    for (name, database) in [
        ("PREFERENCES", notion.add_preferences_database()),
        ("PREFERENCE_PROFILES", notion.add_profiles_database()),
        ("TASKS", notion.add_tasks_database()),
        ("IDEAS", notion.add_ideas_database()),
        ("SOCIAL", notion.add_social_database()),
        ("JOURNAL", notion.add_journal_database()),
    ] {
        println!("NOTION_{name}_DB_ID={}", database.id());
    }
    println!("# An empty page: {}", notion.link(&notion.add_page("Assistant")));
    tokio::signal::ctrl_c().await
}
