-- Joining a family writes to two families. So that two such transactions never wait for each
-- other, one that may join takes both locks at its start, and all locks are taken by rising id.
DROP FUNCTION locked_audience;
CREATE FUNCTION locked_audience(wanted bigint, with_requests boolean) RETURNS SETOF audiences
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    audience audiences;
    held     bigint;
BEGIN
    -- Whoever held the lock may have changed the family, so look again.
    LOOP
        SELECT * INTO audience FROM audiences WHERE history = wanted;
        IF NOT FOUND THEN
            RETURN;
        END IF;
        EXIT WHEN audience.guard = held;
        held := audience.guard;
        IF with_requests AND EXISTS (SELECT FROM family_requests WHERE family_id = held OR guest_id = audience.person) THEN
            PERFORM FROM spaces WHERE id = ANY (held || ARRAY(
                SELECT unnest(ARRAY[request.family_id, guest.family_id])
                FROM family_requests request JOIN persons guest ON guest.space_id = guest_id
                WHERE request.family_id = held OR guest_id = audience.person))
            ORDER BY id FOR NO KEY UPDATE;
        ELSE
            PERFORM FROM spaces WHERE id = held FOR NO KEY UPDATE;
        END IF;
    END LOOP;
    RETURN NEXT audience;
END $$;

-- Erasing a person follows each of these keys, and would otherwise read everyone's rows.
CREATE INDEX changes_by_maker ON changes (made_by);
CREATE INDEX family_consents_by_person ON family_consents (person_id);
CREATE INDEX family_listings_by_person ON family_listings (person_id);
CREATE INDEX family_requests_by_family ON family_requests (family_id);
CREATE INDEX group_members_by_person ON group_members (person_id);
CREATE INDEX inbox_by_space ON inbox (space_id);
CREATE INDEX inbox_by_speaker ON inbox (speaker_id) WHERE speaker_id IS NOT NULL;
CREATE INDEX invitation_codes_by_invitation ON invitation_codes (invitation_id);
CREATE INDEX invitations_by_family ON invitations (family_id) WHERE family_id IS NOT NULL;
CREATE INDEX invitations_by_inviter ON invitations (invited_by) WHERE invited_by IS NOT NULL;
CREATE INDEX items_sync_by_space ON items_sync (space_id);
CREATE INDEX outbox_by_addressee ON outbox (addressee) WHERE addressee IS NOT NULL;
CREATE INDEX preferences_sync_by_space ON preferences_sync (space_id);
CREATE INDEX questions_by_person ON questions (asked_of);

-- No longer partial, so that it serves erasure too.
DROP INDEX outbox_by_chat;
CREATE INDEX outbox_by_chat ON outbox (space_id, id);

CREATE INDEX persons_who_own ON persons (space_id) WHERE is_owner;
