-- Other calendars that a person has subscribed to, for themselves or for the family.
CREATE TABLE calendars (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    space_id      bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    subscriber_id bigint NOT NULL REFERENCES persons ON DELETE CASCADE,
    chat_id       bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    name          text NOT NULL,
    -- A secret, kept only to fetch with.
    address       text NOT NULL,
    -- False until the person has said whom it is for.
    is_confirmed  boolean NOT NULL DEFAULT false,
    etag          text,
    -- The first of the days that its events were last read for; null until it has been read.
    read_from     date,
    failing_since timestamptz,
    is_reported   boolean NOT NULL DEFAULT false,
    added_at      timestamptz NOT NULL,
    UNIQUE (subscriber_id, address)
);
CREATE INDEX calendars_by_space ON calendars (space_id);
CREATE INDEX calendars_by_chat ON calendars (chat_id);

ALTER TABLE events
    -- Its schedules are then midnights in UTC, which stand for the same dates in every zone.
    ADD is_all_day  boolean NOT NULL DEFAULT false,
    ADD details     jsonb NOT NULL DEFAULT '{}',
    -- No occurrence starts earlier; null if that is not known.
    ADD starts_at   timestamptz,
    -- What it was in the file or the subscription that it came from.
    ADD source      jsonb,
    ADD calendar_id bigint REFERENCES calendars ON DELETE CASCADE,
    DROP CONSTRAINT events_minutes_check,
    ADD CHECK (minutes >= 0);
UPDATE events SET starts_at = (schedules -> 0 ->> 'once')::timestamptz WHERE jsonb_array_length(schedules) = 1;
-- A period is found in the index alone, however many events come before or after it.
CREATE INDEX events_by_period ON events (space_id, coalesce(over_at, 'infinity'), coalesce(starts_at, '-infinity'));
CREATE INDEX events_by_calendar ON events (calendar_id, over_at) WHERE calendar_id IS NOT NULL;
CREATE INDEX events_of_occasions ON events (space_id) WHERE details ? 'occasion';

-- The notices that a chat has asked for. The event is no foreign key, so that they come back with it on Undo.
CREATE TABLE event_leads (
    space_id bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    event_id bigint NOT NULL,
    leads    jsonb NOT NULL,
    set_at   timestamptz NOT NULL,
    PRIMARY KEY (space_id, event_id)
);
CREATE INDEX event_leads_by_event ON event_leads (event_id);

-- The secret part of the address at which a person's phone reads their calendar.
CREATE TABLE calendar_feeds (
    chat_id bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    token   text NOT NULL UNIQUE
);
