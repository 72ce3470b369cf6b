CREATE TABLE reminders (
    space_id   bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id         bigint GENERATED ALWAYS AS IDENTITY,
    subject    text NOT NULL,
    -- One or more: "at 9 and at 18" is one reminder.
    schedules  jsonb NOT NULL,
    -- Null once the last occurrence has come.
    next_at    timestamptz,
    paused     boolean NOT NULL DEFAULT false,
    nag        boolean NOT NULL,
    -- The message and the file that come back with it, in the chat's own terms.
    origin     jsonb NOT NULL,
    updated_at timestamptz NOT NULL,
    PRIMARY KEY (space_id, id)
);
CREATE INDEX reminders_due ON reminders (space_id, next_at) WHERE next_at IS NOT NULL AND NOT paused;
CREATE INDEX reminders_over ON reminders (updated_at) WHERE next_at IS NULL;

-- One coming-due of a reminder, or of a timed task or post. Done and Snooze act on this alone.
CREATE TABLE occurrences (
    space_id    bigint NOT NULL,
    id          bigint GENERATED ALWAYS AS IDENTITY,
    reminder_id bigint,
    item_id     bigint,
    due_at      timestamptz NOT NULL,
    -- When it comes back: snoozed, or as nag number `nags` + 1.
    again_at    timestamptz,
    snoozed     boolean NOT NULL DEFAULT false,
    nags        integer NOT NULL DEFAULT 0,
    done        boolean NOT NULL DEFAULT false,
    -- Shared by the occurrences that one catch-up message lists.
    catch_up    bigint,
    history     jsonb NOT NULL DEFAULT '[]',
    PRIMARY KEY (space_id, id),
    FOREIGN KEY (space_id, reminder_id) REFERENCES reminders ON DELETE CASCADE,
    FOREIGN KEY (space_id, item_id) REFERENCES items ON DELETE CASCADE,
    CHECK (num_nonnulls(reminder_id, item_id) = 1)
);
CREATE INDEX occurrences_again ON occurrences (space_id, again_at) WHERE again_at IS NOT NULL;
CREATE INDEX occurrences_of_reminder ON occurrences (space_id, reminder_id);
CREATE INDEX occurrences_by_age ON occurrences (due_at) WHERE again_at IS NULL;

-- The two notices that a chat gets by the day: when each is next due, and the local day of its last.
CREATE TABLE daily_notices (
    space_id bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    notice   text NOT NULL CHECK (notice IN ('digest', 'day_before')),
    next_at  timestamptz,
    last_on  date,
    PRIMARY KEY (space_id, notice)
);

-- The zone that a chat's series were last checked against.
CREATE TABLE series_zones (
    space_id bigint PRIMARY KEY REFERENCES spaces ON DELETE CASCADE,
    zone     text NOT NULL
);

-- What the assistant asked, until it is answered or two days old.
CREATE TABLE questions (
    space_id bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id       bigint GENERATED ALWAYS AS IDENTITY,
    asked_of bigint REFERENCES persons ON DELETE CASCADE,
    -- Dropped once answered.
    pending  jsonb,
    -- Whether the chat's next message may be its answer.
    is_fresh boolean NOT NULL,
    asked_at timestamptz NOT NULL,
    PRIMARY KEY (space_id, id)
);
