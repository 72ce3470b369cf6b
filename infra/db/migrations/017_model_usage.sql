-- The chat model's tokens, by UTC day. The space is a person's, or a group's where nobody spoke.
CREATE TABLE model_usage (
    space_id          bigint NOT NULL REFERENCES spaces ON DELETE CASCADE,
    day               date NOT NULL,
    purpose           text NOT NULL,
    prompt_tokens     bigint NOT NULL,
    completion_tokens bigint NOT NULL,
    PRIMARY KEY (space_id, day, purpose)
);
