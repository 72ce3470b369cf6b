//! What a sentence is, and where its verb and its container stand.

use std::ops::Range;

use super::{
    roles::Role::*,
    sentence::{CONTAINER, DETERMINER, PADDING, Sentence, THING},
};
use crate::{addressing::opens_a_subject, lexicon::NONE_OF};

/// Between a preposition and its container: "on my new garden to-do list".
const MAX_MODIFIERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Act {
    Add,
    Remove,
    Stop,
    Finish,
    Move,
    Pause,
    Resume,
}

/// "On my calendar", «из списка дел».
#[derive(Clone)]
pub(super) struct Container {
    pub(super) noun: usize,
    /// With its preposition and determiners.
    pub(super) place: Range<usize>,
    pub(super) has_preposition: bool,
}

/// An order, whose other words say what it is about.
pub(super) struct Frame {
    pub(super) act: Act,
    /// Empty in "I need an alarm at 7".
    pub(super) verb: Range<usize>,
    pub(super) container: Option<Container>,
}

impl Sentence<'_> {
    /// The last container that has a preposition, or else the first.
    pub(super) fn container(&self) -> Option<Container> {
        let is_verb = |at: usize| self.is(at, Add) && at == self.core.start && self.is_order_at(at);
        let nouns =
            self.core.clone().filter(|at| self.is(*at, CONTAINER | Memory) && !is_verb(*at));
        let all = Vec::from_iter(nouns.map(|noun| self.container_at(noun)));
        let mut plain = all.iter().filter(|one| !self.is(one.noun, Memory));
        all.iter().rfind(|one| one.has_preposition).or_else(|| plain.next()).cloned()
    }

    fn container_at(&self, noun: usize) -> Container {
        // «В задачи» is one phrase.
        let phrase = self.words(noun..noun + 1);
        let opening = phrase.split_once(' ').map(|(first, _)| Sentence::of(first));
        let is_whole =
            self.is_russian(noun) && opening.is_some_and(|first| first.has(Onto | OutOf));
        let earliest = noun.saturating_sub(MAX_MODIFIERS + 1).max(self.core.start);
        let preposition = (earliest..noun).rfind(|at| self.is(*at, Onto | OutOf)).filter(|at| {
            let takes_any = !self.is(noun, Schedule | Memory) && self.is(at + 1, DETERMINER);
            (at + 1..noun).all(|at| {
                self.is(at, DETERMINER | Time | Assistant)
                    || (takes_any && !self.is(at, Link | Remove))
            })
        });
        let start = preposition.filter(|_| !is_whole).unwrap_or(noun);
        // "On to my list".
        let start = start
            - usize::from(
                start < noun && start > 0 && self.is(start - 1, On) && self.is(start, Link),
            );
        Container { noun, place: start..noun + 1, has_preposition: is_whole || start < noun }
    }

    /// Whether it is about a list with a name of its own.
    pub(super) fn names_another_list(&self, container: Option<&Container>) -> bool {
        let from = container.map_or(self.core.start + 1, |container| container.noun);
        (from..self.core.end).any(|at| self.is(at, OtherList) && !self.is(at + 1, THING | Mine))
    }

    /// Whether "schedule" or "plan" at this place has an object, and so is a verb.
    fn is_order_at(&self, at: usize) -> bool {
        self.skip(at + 1, Time | Onto | PADDING) < self.core.end
    }

    /// Whether it asks something, or asks to see something.
    pub(crate) fn is_question(&self) -> bool {
        let first = self.skip(self.core.start, Time | PADDING | Wish);
        // "I need details of…"
        let first = first
            + usize::from(
                self.is(first, Want) && !self.is(first, Show) && self.is(first + 1, Show),
            );
        let is_wished = self.find(0..first, Wish).is_some();
        let recalls = self.is(first, Remind) && {
            let next = self.skip(first + 1, Link | PADDING);
            // "Remind me of my tasks" recalls them, where "about" or "to" asks for a reminder.
            let noun = self.skip(next, DETERMINER | Time);
            let is_of_all = self.is(noun, CONTAINER | Plural)
                && (self.is(first + 1, Mine)
                    || (self.is(first + 1, Link) && self.is(first + 1, Glue)));
            // With a time of its own, it asks for a reminder.
            let is_timed =
                self.find(0..next, Time).or(self.find(noun..self.core.end, Time)).is_some();
            (self.is(next, Asking) && !self.is(next, Conjunction))
                || (is_of_all && !is_timed && self.has(THING | CONTAINER))
        };
        let is_ticked = self.is(first, Tick)
            && self
                .find(first..self.core.end, Off)
                .is_some_and(|at| self.is(at, OutOf) && !self.is(at, Glue));
        // "When I get home, …" is a clause, and asks nothing.
        let is_clause =
            self.is(first, Asking) && self.is(first + 1, Subject) && !self.is_russian(first);
        let asks_late = || {
            self.text.ends_with('?')
                || self.core.end.checked_sub(1).is_some_and(|last| self.is(last, Asking))
                || self.core.clone().any(|at| self.is(at, Inverted) && self.is_russian(at))
        };
        match () {
            () if self.is(first, Remind) => recalls,
            () if self.is(first, Asking | Inverted | HowTo) => {
                !is_clause || !self.has(Remind | Add)
            }
            () if self.is(first, Show) => !is_ticked && !self.asks_for_a_new_thing(first),
            () => {
                self.act_at(first).is_none()
                    && !is_wished
                    && !self.is(first, Want)
                    && !self.has(Remind)
                    && asks_late()
            }
        }
    }

    /// "Give me a 10 minute timer".
    fn asks_for_a_new_thing(&self, verb: usize) -> bool {
        let noun = self.find(verb..self.core.end, THING | CONTAINER);
        self.is(verb, Want)
            && self.is(verb + 1, Article | Time)
            && !self.is(verb + 1, Definite)
            && noun.is_some_and(|noun| self.is(noun, Alarm | Reminder) && !self.is(noun, Plural))
    }

    /// "Update my calendar with…"
    fn updates_a_container(&self, verb: usize) -> bool {
        let noun = (verb + 1..self.core.end)
            .find(|at| self.is(*at, CONTAINER) || !self.is(*at, DETERMINER));
        noun.is_some_and(|noun| self.is(noun, CONTAINER) && self.is(noun + 1, Link))
    }

    fn act_at(&self, at: usize) -> Option<Act> {
        let then = |roles| self.find(at + 1..self.core.end, roles).is_some();
        Some(match () {
            () if self.is(at, Tick)
                && (then(OutOf | Done) || self.is(at + 1, Off))
                && !self.is_russian(at) =>
            {
                Act::Finish
            }
            () if self.is(at, Tick) && then(Done.into()) => Act::Finish,
            () if self.is(at, Take) && then(Off.into()) => Act::Remove,
            () if self.is(at, Turn) && then(Off.into()) => Act::Stop,
            () if self.is(at, Turn) && !self.is(at, Move) && then(On.into()) => {
                if self.has(Time) || !self.has(Mine | Definite) { Act::Add } else { Act::Resume }
            }
            // "Reset my alarm to 7" moves it.
            () if self.is(at, Clear)
                && self.is(at, Move)
                && !self.has(All | Plural | CONTAINER) =>
            {
                Act::Move
            }
            () if self.is(at, Remove | Clear) => Act::Remove,
            () if self.is(at, Needless)
                && !self.is(at + 1, Link)
                && !when::is_errand(self.words(at + 1..at + 2)) =>
            {
                Act::Remove
            }
            // "No alarm tomorrow".
            () if self.is(at + 1, Alarm)
                && NONE_OF.is(self.words(at..at + 1))
                && !self.follows_mark(at + 1) =>
            {
                Act::Remove
            }
            () if self.is(at, Update) && self.updates_a_container(at) => Act::Add,
            // "Make my to-do list empty".
            () if self.is(at, Add | Want)
                && self.is(self.core.end - 1, Removed)
                && self.container().is_some_and(|one| !one.has_preposition) =>
            {
                Act::Remove
            }
            () if self.is(at, Stop) => Act::Stop,
            () if self.is(at, Finish) => Act::Finish,
            () if self.is(at, Move) => Act::Move,
            () if self.is(at, Pause) => Act::Pause,
            () if self.is(at, Resume) => Act::Resume,
            () if self.is(at, Add) && (!self.is(at, Calendar | Plans) || self.is_order_at(at)) => {
                Act::Add
            }
            () => return None,
        })
    }

    /// The order that it gives. `None` for a question, a statement, or a plain "remind me…".
    pub(super) fn frame(&self) -> Option<Frame> {
        (!self.is_question()).then_some(())?;
        let container = self.container();
        let mut first = self.skip(self.core.start, Time | PADDING | Wish);
        if let Some(fronted) = container.as_ref().filter(|one| {
            one.place.start == first && (one.has_preposition || self.is(one.noun, TaskList))
        }) {
            first = self.skip(fronted.place.end, Time | PADDING | Wish);
        }
        // "Tomorrow: cancel the appointment" is a note of what to do then.
        let is_headed =
            first > 0 && self.is(first - 1, Time) && self.gap_before(first).contains(':');
        // «В мои дела отменить абонемент» says what to put there.
        let is_title = opens_a_subject(self.words(first..first + 1))
            && self.is_russian(first)
            && container
                .as_ref()
                .is_some_and(|one| one.place.end <= first && !self.is(one.place.start, OutOf));
        let opening = self
            .act_at(first)
            .filter(|act| !is_title || *act == Act::Add)
            .map(|act| (act, first..first + 1));
        let late = self.late_verb(first, container.as_ref());
        // In "book the vet and put it on my list" the first verb belongs to the title.
        let referring =
            late.clone().filter(|(_, verb)| container.is_some() && self.is(verb.end - 1, Pronoun));
        let is_verbless = || {
            self.is(first, Want) || container.as_ref().is_some_and(|one| self.is_destination(one))
        };
        let verbless = || is_verbless().then_some((Act::Add, first..first));
        let (act, verb) = referring.or(opening).or(late).or_else(verbless)?;
        let reminds =
            self.find(0..if act == Act::Add { verb.start } else { self.core.end }, Remind);
        (!is_headed && reminds.is_none()).then_some(Frame { act, verb, container })
    }

    /// «В календарь: концерт в пятницу», «помыть машину в список дел».
    fn is_destination(&self, Container { noun, place, has_preposition }: &Container) -> bool {
        let is_heading = place.start == self.core.start && self.gap_before(place.end).contains(':');
        let ends_an_errand = place.end == self.core.end
            && self.is(*noun, TaskList)
            && when::is_errand(self.unpadded());
        *has_preposition && (is_heading || ends_an_errand)
    }

    /// A verb after its object: «встречу отмени», "I need laundry added to my to-do list",
    /// "dentist on Friday, put it on the calendar".
    fn late_verb(
        &self,
        first: usize,
        container: Option<&Container>,
    ) -> Option<(Act, Range<usize>)> {
        let is_wanted = self.find(0..first + 1, Want | Wish).is_some();
        let at_container = |end: usize| container.is_some_and(|one| one.place.start == end);
        let verbs =
            Add | Remove | Clear | Needless | Take | Tick | Stop | Finish | Move | Added | Removed;
        // One of many verbs is no order, and this keeps the search linear.
        let mut candidates = (first + 1..self.core.end).filter(|at| self.is(*at, verbs)).take(4);
        candidates.find_map(|at| {
            let end = at + 1 + usize::from(self.is(at + 1, Pronoun));
            let is_last = self.skip(end, Time | Off | PADDING) >= self.core.end;
            let is_set_off = self.follows_mark(at) || self.is(at - 1, Filler | Wish | Time);
            let is_passive = self.words(at..at + 1).contains(' ') || is_wanted;
            let is_denied = self.is(at - 1, Subject | Not | Link);
            let act = match () {
                () if is_denied => None,
                // «Я заболела, отмени все встречи» has its object after it, and a reason before.
                () if !self.is(at, Add) && self.find(end..self.core.end, THING | All).is_some() => {
                    None
                }
                // An infinitive is something to do, unless it is wished for.
                () if self.is_russian(at) => self.act_at(at).filter(|_| {
                    let is_errand = |at: usize| when::is_errand(self.words(at..at + 1));
                    !is_errand(at) || (is_set_off && !(first..at).any(is_errand))
                }),
                () if !is_last && !at_container(end) => None,
                () if self.is(at, Removed) && is_passive => Some(Act::Remove),
                () if self.is(at, Added) && is_passive => Some(Act::Add),
                () => self.act_at(at).filter(|_| is_set_off || end > at + 1),
            };
            let start = (first + 1..at)
                .rfind(|at| !self.is(*at, Filler | Wish))
                .map_or(first + 1, |at| at + 1);
            Some((act?, start.min(at)..end))
        })
    }
}
