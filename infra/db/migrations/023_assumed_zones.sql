-- The family's zone, for a chat that has chosen none. It stands in for the installation's.
CREATE TABLE family_zones (
    space_id bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    zone     text NOT NULL
);

-- The times that a chat named while its zone was only assumed. Whatever is still set for one of
-- them is offered for moving once the zone is known.
CREATE TABLE assumed_times (
    space_id bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    schedule jsonb NOT NULL,
    -- The zone that it was read in; null for the installation's.
    zone     text,
    PRIMARY KEY (space_id, schedule)
);

INSERT INTO assumed_times (space_id, schedule)
SELECT DISTINCT space_id, schedule
FROM (SELECT space_id, jsonb_array_elements(schedules) FROM reminders WHERE next_at IS NOT NULL
      UNION ALL
      SELECT chats.space_id, jsonb_array_elements(schedules) FROM events JOIN chats ON chats.person_id = events.author_id
      UNION ALL
      SELECT space_id, jsonb_build_object('once', due_at) FROM items
      WHERE due_at IS NOT NULL AND stage IN ('open', 'started')) named (space_id, schedule)
WHERE NOT EXISTS (SELECT FROM preferences
                  WHERE preferences.space_id = named.space_id AND pref_key = 'timezone' AND active AND NOT removed);
