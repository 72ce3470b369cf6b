-- The owner who connected Notion. One row at most.
CREATE TABLE notion_keeper (
    present   boolean PRIMARY KEY DEFAULT true CHECK (present),
    -- Null once they are erased. The boards then wait for the chat whose id has this hash.
    space_id  bigint REFERENCES chats ON DELETE SET NULL,
    chat_hash bigint
);
INSERT INTO notion_keeper (space_id)
SELECT space_id FROM items_sync JOIN audiences ON history = space_id
WHERE state = 'linked' AND is_owner GROUP BY space_id ORDER BY count(*) DESC, space_id LIMIT 1;

-- Being told is no consent, so the chats that were only told are asked too.
ALTER TABLE told_of_notion
    ADD COLUMN asked  boolean NOT NULL DEFAULT false,
    ADD COLUMN agreed boolean NOT NULL DEFAULT false;

ALTER TABLE items
    -- The page that it last had, by which another installation knows it again.
    ADD COLUMN notion_page text,
    -- It was secret and its person let it out, so it may go to Notion even if it reads like a surprise.
    ADD COLUMN let_out boolean NOT NULL DEFAULT false;
UPDATE items SET notion_page = page_id FROM items_sync WHERE record_id = items.id AND state = 'linked';
CREATE INDEX items_by_notion_page ON items (notion_page) WHERE notion_page IS NOT NULL;
CREATE INDEX items_by_title ON items USING hash (title);

-- What one question of a request to join listed. A person who agrees keeps the one that they agreed to.
CREATE TABLE family_listings (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    request_id bigint NOT NULL REFERENCES family_requests ON DELETE CASCADE,
    person_id  bigint NOT NULL REFERENCES persons ON DELETE CASCADE,
    -- A hash of each thing as it was shown.
    things     text[] NOT NULL
);
CREATE INDEX family_listings_by_request ON family_listings (request_id, person_id);
