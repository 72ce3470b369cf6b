//! Every setting, parsed once, with its default and its meaning.
//!
//! `table` lists the settings, `source` gathers their text from the environment and `.env`, and
//! `read` turns that text into [`Settings`], or into [`Problems`] that name all that is wrong.

mod database_url;
mod env_file;
mod hosts;
mod language;
mod load;
mod machine;
mod notion;
mod problems;
mod proxy;
mod read;
mod save;
mod settings;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub use env_file::tidy;
pub use hosts::{is_loopback, is_private};
pub use language::{Language, UnknownLanguage};
pub use notion::{NoNotionId, NotionDatabase, NotionId};
pub use problems::Problems;
pub use proxy::{Proxies, Proxy};
pub use save::save;
pub use settings::{
    Access, Database, Embedding, Endpoint, Facts, Http, Memory, Model, Notion, Reminders, Settings,
    Speech, Telegram, TokenLimitField, WorkContext, WorkContextMode,
};
pub use value::switch;
