-- What a person sees and types for an item. It counts within the space, and a tombstone keeps it.
ALTER TABLE items ADD COLUMN number bigint;
UPDATE items SET number = id;
ALTER TABLE items ALTER number SET NOT NULL, ADD UNIQUE (space_id, number);
