//! Works out what to write to a page: the changed fields and the bookkeeping, and nothing else. Pure.

use chrono::{DateTime, Utc};
use config::Language;
use memory::preferences::mirror::Source;
use notion::{Cells, Error, Moment, Page, Value};

use crate::{
    cell::{self, Cell, Field, Print, Remote},
    chat::{Chat, Part},
    layout::Layout,
    links::Link,
    mapping::{self, Content, EXTERNAL_ID, HASH, LAST_SOURCE, NOTE, Record, UPDATED_AT},
    notes::{Note, Obstacle},
    plan::{Base, Move},
};

#[derive(Default)]
pub(crate) struct Draft {
    pub cells: Cells,
    /// The base of the pushed fields once `cells` are written. Some may need no cell.
    pub agreed: Base,
}

pub(crate) struct Drafter<'a> {
    pub layout: &'a Layout,
    pub link: &'a Link,
    /// None for a page that is yet to be created.
    pub page: Option<&'a Page>,
    pub now: DateTime<Utc>,
}

impl Drafter<'_> {
    pub(crate) fn for_stray(&self, language: Language) -> Result<Draft, Error> {
        let mut draft = Draft::default();
        if self.link.obstacle == Some(Obstacle::Early) {
            return Ok(draft);
        }
        let note =
            self.link.obstacle.as_ref().map(|obstacle| Note::Obstacle(obstacle).text(language));
        self.keep(&mut draft, NOTE, &cell::plain(note.unwrap_or_default()))?;
        Ok(draft)
    }

    pub(crate) fn for_record(&self, chat: &Chat, record: &Record) -> Result<Draft, Error> {
        if self.link.obstacle.is_some() {
            return self.for_stray(chat.prefs.language);
        }
        let mut draft = Draft::default();
        let mut local = record.content.values(chat);
        let remote = self.page.map(|page| self.layout.read(page));
        if chat.part == Part::Undecided {
            local = mapping::without_additions(&local, remote.as_ref().unwrap_or(&Remote::new()));
        }
        let flow = mapping::flow(self.layout.database);
        let moves = remote.as_ref().map(|remote| self.link.base.plan(flow, &local, remote));
        for (&field, value) in &local {
            if moves.as_ref().is_none_or(|moves| moves.get(field) == Some(&Move::Push)) {
                self.push(
                    &mut draft,
                    field,
                    value,
                    remote.as_ref().and_then(|remote| remote.get(field)),
                )?;
            }
        }

        if chat.part == Part::Undecided {
            return Ok(draft);
        }

        if let Content::Preference(entry) = &record.content {
            self.keep(&mut draft, HASH, &cell::plain(entry.value_hash()))?;
        }
        if let Some(external_id) =
            self.link.external_id.as_ref().filter(|_| !self.has_foreign_external_id())
        {
            self.keep(&mut draft, EXTERNAL_ID, &cell::plain(external_id))?;
        }
        let note = self.note(record, &draft, &remote.unwrap_or_default(), chat.prefs.language);
        self.keep(&mut draft, NOTE, &cell::plain(note))?;

        // These never call for a write themselves.
        if !draft.cells.is_empty() {
            let (source, at) = record.last_change.unwrap_or((Source::Postgres, self.now));
            let source = if source == Source::Notion { "notion" } else { "postgres" };
            let at = Moment::Time(at.with_timezone(&chat.prefs.zone.offset_at(at)));
            self.keep(&mut draft, LAST_SOURCE, &cell::plain(source))?;
            self.keep(&mut draft, UPDATED_AT, &Value::Date(Some(at.into())))?;
        }
        Ok(draft)
    }

    fn push(
        &self,
        draft: &mut Draft,
        field: Field,
        value: &Value,
        current: Option<&Cell>,
    ) -> Result<(), Error> {
        let spec = self.layout.spec(field);
        let Some((spec, column)) = spec.zip(self.layout.column(field)) else { return Ok(()) };
        let shown = current.map_or(&Value::Unsupported, |cell| &cell.value);
        let hides_a_secret = cell::has_mask(value) && current.is_some_and(|cell| cell.masked);
        let encoded = spec.encode(column, value, Some(shown)).filter(|_| !hides_a_secret);
        let result = match encoded.filter(|encoded| Print::of(encoded) != Print::of(shown)) {
            Some(encoded) => {
                draft.cells.set(column, &encoded)?;
                encoded
            }
            None => shown.clone(),
        };
        draft.agreed.agree(field, value, &spec.cell(column, result, false), None);
        Ok(())
    }

    /// Has a bookkeeping cell hold `value`, if the database has that column.
    fn keep(&self, draft: &mut Draft, field: Field, value: &Value) -> Result<(), Error> {
        let spec = self.layout.spec(field);
        let Some((spec, column)) = spec.zip(self.layout.column(field)) else { return Ok(()) };
        let shown = self
            .page
            .and_then(|page| self.layout.cell(page, field))
            .map(|cell| cell::text(&cell.value));
        match spec.encode(column, value, None) {
            Some(encoded) if cell::text(&encoded) != shown.unwrap_or_default() => {
                draft.cells.set(column, &encoded)
            }
            _ => Ok(()),
        }
    }

    /// A board may have had an ExternalId column for some other tool's ids.
    fn has_foreign_external_id(&self) -> bool {
        let shown = self.page.map(|page| self.layout.external_id(page)).unwrap_or_default();
        mapping::is_board(self.layout.database)
            && !shown.is_empty()
            && mapping::chat_in(&shown).is_none()
    }

    fn note(&self, record: &Record, draft: &Draft, remote: &Remote, language: Language) -> String {
        let untouched = || remote.iter().filter(|(field, _)| !draft.agreed.has(field));
        let problems = untouched()
            .filter_map(|(field, _)| Some(Note::Unusable(field, self.link.base.problem(field)?)));
        // A key such as wifi_password makes a secret of any value.
        let masked_by_key = |cell: &Cell| {
            matches!(&record.content, Content::Preference(entry) if entry.value_human.has_mask())
                && !cell::has_mask(&cell.value)
        };
        let has_secret = remote.values().any(|cell| cell.masked)
            || untouched().any(|(field, cell)| {
                *field == mapping::headline(self.layout.database) && masked_by_key(cell)
            });
        let others = [
            has_secret.then_some(Note::Secret),
            record.content.is_inactive().then_some(Note::Inactive),
        ];
        problems
            .chain(others.into_iter().flatten())
            .map(|note| note.text(language))
            .collect::<Vec<_>>()
            .join("\n")
    }
}
