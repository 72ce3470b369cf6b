-- Came from a file, so no summary, day note or fact is made from it.
ALTER TABLE chat_messages ADD COLUMN imported boolean NOT NULL DEFAULT false;

-- An errand keeps the words that it was asked in, since its reader may reword their copy.
UPDATE reminders SET origin = jsonb_set(origin, '{errand,subject}', to_jsonb(subject))
WHERE jsonb_typeof(origin -> 'errand') = 'object';
