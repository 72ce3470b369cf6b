-- Came from a file, so no summary, day note or fact is made from it.
ALTER TABLE chat_messages ADD COLUMN imported boolean NOT NULL DEFAULT false;
