//! Requests as tests see them, and what can go wrong with one.

use chrono::{DateTime, Utc};
use serde_json::Value;

#[derive(Debug, Clone)]
pub struct Request {
    pub call: Call,
    /// The id in the path, dashed.
    pub id: Option<String>,
    /// Null if there was none, or if it wasn't JSON.
    pub body: Value,
    pub at: DateTime<Utc>,
}

/// A method and a kind of path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Call {
    Me,
    Search,
    CreateDatabase,
    RetrieveDatabase,
    RetrieveDataSource,
    UpdateDataSource,
    /// The first page of a query.
    Query,
    /// A query with a cursor.
    QueryNextPage,
    CreatePage,
    RetrievePage,
    /// Trashing and restoring too.
    UpdatePage,
    AppendBlocks,
    ListBlocks,
    Unknown,
}

impl Call {
    pub fn is_write(self) -> bool {
        matches!(
            self,
            Self::CreateDatabase
                | Self::UpdateDataSource
                | Self::CreatePage
                | Self::UpdatePage
                | Self::AppendBlocks
        )
    }
}

/// Only the faults named `SaveThen` let the request take effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// 401.
    Unauthorized,
    /// 403 from Notion itself.
    Forbidden,
    /// 409.
    Conflict,
    /// 429 with this `Retry-After`.
    RateLimited(u32),
    /// 500.
    Internal,
    /// 503.
    Unavailable,
    /// 504.
    GatewayTimeout,
    /// 529 with a `Retry-After` of 1.
    Overloaded,
    /// 403 from the edge proxy.
    HtmlForbidden,
    /// 502 from the edge proxy.
    HtmlBadGateway,
    /// Breaks the connection.
    Drop,
    /// No answer until the stand-in is healed, and then a broken connection.
    Hang,
    /// 503, which names what was created if `with_id` is set.
    SaveThenUnavailable {
        with_id: bool,
    },
    SaveThenDrop,
    SaveThenHang,
}

impl Fault {
    /// The faults that answer at once and are worth a retry, for a simulation to draw from.
    pub const PASSING: [Self; 13] = [
        Self::Conflict,
        Self::RateLimited(1),
        Self::RateLimited(120),
        Self::Internal,
        Self::Unavailable,
        Self::GatewayTimeout,
        Self::Overloaded,
        Self::HtmlForbidden,
        Self::HtmlBadGateway,
        Self::Drop,
        Self::SaveThenUnavailable { with_id: true },
        Self::SaveThenUnavailable { with_id: false },
        Self::SaveThenDrop,
    ];

    pub fn saves(self) -> bool {
        matches!(self, Self::SaveThenUnavailable { .. } | Self::SaveThenDrop | Self::SaveThenHang)
    }
}
