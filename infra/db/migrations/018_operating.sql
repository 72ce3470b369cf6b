-- What each turn did and how long it took. It holds nobody's words.
CREATE TABLE turn_traces (
    space_id bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    id       bigint GENERATED ALWAYS AS IDENTITY,
    at       timestamptz NOT NULL,
    outcome  text NOT NULL,
    ms       real NOT NULL,
    steps    jsonb NOT NULL,
    PRIMARY KEY (space_id, id)
);
CREATE INDEX turn_traces_by_age ON turn_traces (at);

-- The time that a worker last saw, to notice a clock that was set back.
CREATE TABLE queue_clock (
    present boolean PRIMARY KEY DEFAULT true CHECK (present),
    seen_at timestamptz NOT NULL
);

-- Telegram's date on a recent message, and ours as it came.
CREATE TABLE telegram_clock (
    present boolean PRIMARY KEY DEFAULT true CHECK (present),
    theirs  timestamptz NOT NULL,
    ours    timestamptz NOT NULL
);

-- A pace that was set "in the future" is from before the clock was set back.
ALTER TABLE send_pace ADD COLUMN set_at timestamptz;
