//! All the rows of a data source, however many there are.
//!
//! One query gives at most 10,000 rows, so the listing walks by creation time and starts a new query
//! at the minute where the last was cut off. An import can crowd more than that into a single minute.
//! Such a minute is read from both ends by title, which reaches twice as many rows, but proves
//! nothing: Notion doesn't say how it orders equal or empty titles.

use std::collections::HashSet;

use chrono::{DateTime, TimeDelta, Utc};

use crate::{Client, ColumnId, Cursor, DataSourceId, Direction, Error, Filter, Page, PageId, Sort};

const MINUTE: TimeDelta = TimeDelta::minutes(1);

/// A walk over the rows that match some filters, giving each row once.
pub struct Listing {
    client: Client,
    source: DataSourceId,
    filters: Vec<Filter>,
    /// None once the walk is over.
    window: Option<Window>,
    seen: HashSet<PageId>,
    gap: Option<Gap>,
}

/// Why a listing may have missed rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Gap {
    #[error("the listing wasn't read to its end")]
    Unfinished,
    #[error("more rows were created at {0} than Notion will list; move some to another database")]
    CrowdedMinute(DateTime<Utc>),
    #[error("Notion sent some rows without their content; let the connection read content")]
    UnreadableRows,
}

/// One query, and how far it has been read.
struct Window {
    span: Span,
    cursor: Option<Cursor>,
    /// When its first row and its latest were created.
    reached: Option<(DateTime<Utc>, DateTime<Utc>)>,
    cut_off: bool,
}

#[derive(Clone, Copy)]
enum Span {
    /// Oldest first, from this minute on.
    Since(Option<DateTime<Utc>>),
    /// This minute alone, by title.
    Minute(DateTime<Utc>, Direction),
}

impl Client {
    /// Prepares a listing; nothing is sent before [`Listing::next_batch`].
    pub fn list(&self, source: DataSourceId, filters: &[Filter]) -> Listing {
        Listing {
            client: self.clone(),
            source,
            filters: filters.to_vec(),
            window: Some(Window::new(Span::Since(None))),
            seen: HashSet::new(),
            gap: None,
        }
    }
}

impl Listing {
    /// The new rows from one more request (perhaps none), or `None` when the walk is over.
    ///
    /// After an error or a cancellation, calling this again goes on from the same place.
    pub async fn next_batch(&mut self) -> Result<Option<Vec<Page>>, Error> {
        let Some(window) = &mut self.window else { return Ok(None) };
        let (mut filters, sort) = window.span.query();
        filters.extend_from_slice(&self.filters);
        let batch =
            self.client.query(self.source, &filters, &[sort], window.cursor.as_ref()).await?;

        let mut pages = batch.pages;
        if let (Some(first), Some(last)) = (pages.first(), pages.last()) {
            let start = window.reached.map_or(first.created_at, |(start, _)| start);
            window.reached = Some((start, last.created_at));
        }
        window.cut_off |= batch.incomplete;
        window.cursor = batch.next;
        if batch.unreadable > 0 {
            self.gap = Some(Gap::UnreadableRows);
        }
        if window.cursor.is_none() {
            let (next, gap) = window.successor();
            self.window = next.map(Window::new);
            self.gap = self.gap.or(gap);
        }
        pages.retain(|page| self.seen.insert(page.id));
        Ok(Some(pages))
    }

    /// Ok only if the walk is over and gave every row that Notion's index had. Even then a missing
    /// row may just be too new for the index: ask [`Client::page`] before calling it gone.
    pub fn completeness(&self) -> Result<(), Gap> {
        self.gap.or(self.window.as_ref().map(|_| Gap::Unfinished)).map_or(Ok(()), Err)
    }

    /// The rows given so far.
    pub fn seen(&self) -> &HashSet<PageId> {
        &self.seen
    }
}

impl Window {
    fn new(span: Span) -> Self {
        Self { span, cursor: None, reached: None, cut_off: false }
    }

    /// What to read after this window, and what it leaves in doubt.
    fn successor(&self) -> (Option<Span>, Option<Gap>) {
        match (self.span, self.reached) {
            (Span::Since(_), _) if !self.cut_off => (None, None),
            (Span::Since(_), None) => (None, Some(Gap::Unfinished)),
            // Windows only ever move forward, so the walk ends whatever Notion answers.
            (Span::Since(since), Some((_, last))) if Some(last) < since => {
                (None, Some(Gap::Unfinished))
            }
            (Span::Since(since), Some((first, last))) if first < last && since < Some(last) => {
                (Some(Span::Since(Some(last))), None)
            }
            (Span::Since(_), Some((_, last))) => {
                (Some(Span::Minute(last, Direction::Ascending)), None)
            }
            (Span::Minute(minute, Direction::Ascending), _) if self.cut_off => (
                Some(Span::Minute(minute, Direction::Descending)),
                Some(Gap::CrowdedMinute(minute)),
            ),
            (Span::Minute(minute, _), _) => (Some(Span::Since(Some(minute + MINUTE))), None),
        }
    }
}

impl Span {
    fn query(self) -> (Vec<Filter>, Sort) {
        match self {
            Self::Since(since) => (
                since.map(Filter::CreatedSince).into_iter().collect(),
                Sort::Created(Direction::Ascending),
            ),
            Self::Minute(minute, direction) => (
                vec![Filter::CreatedSince(minute), Filter::CreatedBefore(minute + MINUTE)],
                Sort::Column(ColumnId::title(), direction),
            ),
        }
    }
}
