-- What is known of each page of Tasks, Ideas, Social posts and Journal.
CREATE TABLE items_sync (LIKE preferences_sync INCLUDING ALL);
ALTER TABLE items_sync ADD FOREIGN KEY (space_id) REFERENCES spaces ON DELETE CASCADE;
