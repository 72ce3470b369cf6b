-- A reminder that one member of a family set for others. Each reader has a copy in `reminders`.
-- Ids come from the sequence `errands`.
CREATE TABLE family_errands (
    id         bigint PRIMARY KEY,
    asker_id   bigint NOT NULL REFERENCES persons ON DELETE CASCADE,
    asker_name text NOT NULL,
    for_all    boolean NOT NULL,
    -- As the asker put it. A reader may reword their own copy.
    words      text NOT NULL
);
CREATE INDEX family_errands_by_asker ON family_errands (asker_id);

-- Once the asker is erased, a copy is its reader's own reminder.
ALTER TABLE reminders ADD COLUMN errand_id bigint REFERENCES family_errands ON DELETE SET NULL;
CREATE INDEX reminders_by_errand ON reminders (errand_id) WHERE errand_id IS NOT NULL;

INSERT INTO family_errands (id, asker_id, asker_name, for_all, words)
SELECT DISTINCT ON (errand.id) errand.id, asker, asker_name, for_all, coalesce(origin ->> 'asked', subject)
FROM reminders, jsonb_to_record(origin -> 'errand') errand (id bigint, asker bigint, asker_name text, for_all boolean)
WHERE jsonb_typeof(origin -> 'errand') = 'object' AND asker IN (SELECT space_id FROM persons)
ORDER BY errand.id, reminders.id;

UPDATE reminders SET origin = origin - 'errand' - 'asked',
    errand_id = (SELECT id FROM family_errands WHERE id = (origin #>> '{errand,id}')::bigint)
WHERE origin ?| '{errand,asked}';

-- A deleted reminder that Undo can still bring back has its errand beside its origin.
UPDATE questions SET pending = jsonb_build_object('deleted_reminder', reminder || jsonb_build_object(
    'origin', (reminder -> 'origin') - 'errand' - 'asked',
    'errand', (reminder #> '{origin,errand}')
              || jsonb_build_object('words', coalesce(reminder #>> '{origin,asked}', reminder ->> 'subject'))))
FROM (SELECT space_id, id, pending -> 'deleted_reminder' AS reminder FROM questions) deleted
WHERE (questions.space_id, questions.id) = (deleted.space_id, deleted.id)
  AND jsonb_typeof(reminder #> '{origin,errand}') = 'object';

-- An errand holds its asker's name and words, so it goes with its last copy.
CREATE FUNCTION delete_unused_errand() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    -- Without the lock, two transactions that delete the last two copies would each see the other's.
    PERFORM FROM family_errands WHERE id = OLD.errand_id FOR UPDATE;
    DELETE FROM family_errands WHERE id = OLD.errand_id AND NOT EXISTS (SELECT FROM reminders WHERE errand_id = OLD.errand_id);
    RETURN NULL;
END $$;
CREATE TRIGGER copy_deleted AFTER DELETE ON reminders FOR EACH ROW
    WHEN (OLD.errand_id IS NOT NULL) EXECUTE FUNCTION delete_unused_errand();
