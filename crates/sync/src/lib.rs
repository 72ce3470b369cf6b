//! Two-way sync with Notion.
