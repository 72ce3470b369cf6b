//! The routes under `/api/memory`.

mod context;
mod facts;
pub(crate) mod forgetting;
mod messages;
mod preferences;
mod users;

use axum::http::Method;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{endpoint::Endpoint, fields::Id};

const MEMORY_IS_OFF: &str = "Messages are neither stored nor recalled: the user's preference chat_memory_enabled, \
    or the setting TG_CHAT_MEMORY_ENABLED, is off.";

macro_rules! endpoints {
    ($($method:ident $path:literal => $module:ident::$handler:ident, $summary:literal;)*) => {
        vec![$(Endpoint::new(
            (Method::$method, concat!("/api/memory", $path)),
            (concat!(stringify!($module), "_", stringify!($handler)), $summary),
            $module::$handler,
        )),*]
    };
}

pub(crate) fn all() -> Vec<Endpoint> {
    endpoints! {
        POST "/messages" => messages::store, "Store a dialog's new messages";
        GET "/context" => context::read, "Get recent and recalled messages, the summary and facts, within a budget";
        GET "/facts" => facts::list, "List facts, newest first";
        POST "/facts" => facts::add, "Add a fact";
        PATCH "/facts/{id}" => facts::correct, "Correct a fact's wording";
        DELETE "/facts/{id}" => facts::forget, "Forget a fact, and the messages that it came from";
        POST "/forget" => forgetting::by_words, "Preview, then forget, all that has some words";
        GET "/preferences" => preferences::list, "List preferences";
        PUT "/preferences" => preferences::set, "Set a preference";
        DELETE "/preferences" => preferences::remove, "Remove a preference, which restores its default";
        GET "/stats" => users::stats, "Count what is stored of a user";
        DELETE "/user" => users::erase, "Erase a user of TG_API_TOKEN, with all that is theirs";
    }
}

#[derive(Deserialize, JsonSchema)]
struct OfUser {
    user_id: Id,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    #[default]
    Success,
    Ignored,
}

#[derive(Default, Serialize, JsonSchema)]
struct Done {
    /// `ignored` when nothing was done, as the warning explains.
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}
