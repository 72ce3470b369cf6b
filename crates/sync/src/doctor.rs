//! Checks the token, the databases and their columns, and says how to mend each. Changes nothing.

use config::NotionDatabase;

use crate::{
    Engine,
    chat::{self, Vacancy},
    jobs,
    layout::{Layout, Role, Spec},
    mapping::{self, CHAT_ID},
};

const SETUP: &str = "`todo_bot notion setup PAGE_LINK`";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub ok: bool,
    pub text: String,
}

impl Engine {
    pub async fn check(&self) -> Vec<Finding> {
        let bot = match self.client().me().await {
            Ok(bot) => bot,
            Err(error) => return vec![Finding { ok: false, text: error.to_string() }],
        };
        let text = format!(
            "Notion accepts the token of \"{}\" in the workspace \"{}\"",
            bot.name, bot.workspace
        );
        let mut findings = vec![Finding { ok: true, text }];
        let mut absent = Vec::new();
        for database in NotionDatabase::ALL {
            let title = mapping::title(database);
            let found = match self.inspect(database).await {
                Ok(Some(found)) => found,
                Ok(None) => {
                    absent.push(title);
                    continue;
                }
                Err(error) => vec![Finding { ok: false, text: format!("{error:#}") }],
            };
            findings.extend(
                found.into_iter().map(|it| Finding { text: format!("{title}: {}", it.text), ..it }),
            );
        }
        findings.extend(self.check_chats().await);
        if absent.len() == NotionDatabase::ALL.len() {
            let text = format!(
                "No Notion database is known yet: share a page with the connection and run {SETUP}"
            );
            findings.push(Finding { ok: false, text });
        } else if !absent.is_empty() {
            findings.push(Finding {
                ok: true,
                text: format!("Not synced: {}; {SETUP} adds them", absent.join(", ")),
            });
        }
        findings
    }

    async fn check_chats(&self) -> Option<Finding> {
        let vacancy = async { chat::vacancy(&mut self.db().begin().await?, self.settings()).await };
        match vacancy.await {
            Ok(vacancy) => {
                vacancy.map(|it| Finding { ok: it == Vacancy::NoChatYet, text: it.to_string() })
            }
            Err(error) => Some(Finding { ok: false, text: error.to_string() }),
        }
    }

    async fn inspect(&self, database: NotionDatabase) -> anyhow::Result<Option<Vec<Finding>>> {
        let stored = jobs::stored(self, database).await?;
        let Some(id) = self.wanted(database, &stored) else { return Ok(None) };
        let layout = self.find_layout(self.client(), database, id, &stored).await?;
        let mut findings = column_faults(&layout, self.notion());
        if findings.is_empty() {
            findings.push(Finding { ok: true, text: "shared, with all its columns".to_owned() });
        }
        Ok(Some(findings))
    }
}

/// The columns that a database should have. A board needs ChatId only if several chats share it.
pub(crate) fn expected(
    database: NotionDatabase,
    notion: &config::Notion,
) -> impl Iterator<Item = &'static Spec> {
    let needs_chat = !mapping::is_board(database) || notion.board_chats.len() > 1;
    mapping::specs(database).iter().filter(move |spec| needs_chat || spec.field != CHAT_ID)
}

/// Missing and retyped columns. A missing column of the bot's own is worth a word, but is no fault.
pub(crate) fn column_faults(layout: &Layout, notion: &config::Notion) -> Vec<Finding> {
    let fault = |spec: &Spec| {
        let (field, kind) = (spec.field, &spec.kinds[0]);
        match layout.found(field) {
            Some(column) if spec.kinds.contains(&column.kind) => {
                let option = spec.vocabulary?.lacking(column)?;
                let text = format!(
                    "the column {} has no option like \"{option}\", so that change in the chat won't show there: add one",
                    column.name
                );
                Some(Finding { ok: true, text })
            }
            Some(column) => Some(Finding {
                ok: false,
                text: format!(
                    "the column {} is of type {} and is not synced: change its type back to {kind}",
                    column.name, column.kind
                ),
            }),
            None if spec.role == Role::Bookkeeping => Some(Finding {
                ok: true,
                text: format!("works without the column {field}; {SETUP} adds it"),
            }),
            None => Some(Finding {
                ok: false,
                text: format!(
                    "the column {field} is missing and is not synced: add it as {kind}, or run {SETUP}"
                ),
            }),
        }
    };
    expected(layout.database, notion).filter_map(fault).collect()
}
