-- Changes that Notion has yet to hear of, apart from the other jobs so that a backlog never slows them.
CREATE TABLE notion_sync_queue (LIKE jobs INCLUDING ALL);
