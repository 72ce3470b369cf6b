//! The Notion HTTP client.
