//! The names of the word lists. Their phrases are in `lexicon/`, one file for each language.

mod lists;
mod loose;
mod people;

pub(crate) use self::{lists::*, loose::*, people::*};

words::lexicon! {
    files = ["../../lexicon/english.txt", "../../lexicon/russian.txt"];

    // Courtesy and small talk
    PLEASE, CAN_YOU, THANKS, SIGNING_OFF, OKAY, YES, DISMISSAL, ARTICLE, POSSESSIVE,

    // Commands in plain words
    /// What may precede the name of a command.
    BEFORE_A_VIEW,
    REMEMBER_ALONE, MEMORY, HELP, EXPORT, FORGET_ME, FAMILY, EVENTS, SHOPPING, TOKENS, ABOUT_TOKENS, STATUS, SYNC,
    PREFERENCES, REMINDERS, TASKS, IDEAS, POSTS, JOURNAL, PLANS_TODAY, PLANS_TOMORROW,
    PLANS_THIS_WEEK, SEARCHING, ADDING_A_TASK, ADDING_TASKS,
    ADDING_AN_IDEA, ADDING_A_POST, ADDING_TO_JOURNAL, FINISHING_A_TASK, DELETING_A_TASK,
    EDITING_A_TASK, FINDING_A_TASK, SETTING_THE_ZONE, REMEMBER,
    /// After "remember", these open no fact.
    NO_FACT,
    FACT_OPENING, THIS_MESSAGE, FORGET, FORGETTING,
    /// "Forget it" is an idiom.
    NOTHING_TO_FORGET,
    /// With these, "forget" is no request to erase.
    CALLED_OFF,
    /// These say why, and name nothing to forget.
    OUTDATED,
    OF_REMINDERS,
    OF_TASKS,

    // Arguments of commands
    LEAVE, LINK, UNLINK, KIND_TASK, KIND_IDEA, KIND_POST, NOTES, ARCHIVE, SINCE, THROUGH,
    FACTS_HEALTH, FACTS_FAMILY, FACTS_HOME, FACTS_WORK, FACTS_TASTE, FACTS_PLAN, FACTS_OTHER,
    BEFORE_A_KEY, BEFORE_A_VALUE, I_LIVE, IN,

    // Undo
    UNDO, UNDO_VERB, RESTORE, REDO, CANCEL,

    // Second thoughts
    SNOOZE,
    /// A snooze for an hour.
    LATER,
    MORE, SECOND_THOUGHT, GIVE_ME, UNTIL, DONE, SKIP_IT, SKIP_NEXT, PAUSE_IT, RESUME_IT, STOP_IT,
    STOP_NAGGING,
    NAG_ME, BEFORE_A_SUBJECT,
    /// These open the right words.
    MEANT,
    PM_NOT_AM, AM_NOT_PM,

    // Changes by name
    MOVE, MOVE_TO,
    /// Enough by themselves before a name.
    DELETE,
    RESUME, SKIP, STOPPING, STOP_REMINDING, THE_REMINDER, REMINDER_NOUN, THE_EVENT,
    BEFORE_A_NAME,
    /// These point at something, and name nothing.
    NO_NAME,
    MARK, AS_DONE, REPORTING_DONE, DONE_WITH_A_NUMBER,

    // Items
    HIGH, MEDIUM, LOW, SECRET, LOW_IN_WORDS, MEDIUM_IN_WORDS, HIGH_IN_WORDS, DETAIL_CATEGORY,
    DETAIL_SOURCE, DETAIL_AREA, DETAIL_PROJECT, DETAIL_PLATFORM, DETAIL_FORMAT, DETAIL_URL,
    DETAIL_MOOD, DETAIL_ENERGY, DETAIL_TYPE, DETAIL_CONTEXT,

    // Questions
    ASKING_PLANS, PLANNED_FOR, THIS_WEEK, LONGER_THAN_A_DAY, ASKING_ACTIONS, AFTER_ASKING_ACTIONS,
    ASKING_AGAIN,
    DAY_BEFORE_YESTERDAY, YESTERDAY, TODAY, TOMORROW, RECALLING, FREE, WE, I, ASKING_WHEN,
    /// In a question with no other telling word, these ask for a whole list.
    OF_ALL_GOODS,
    OF_ALL_TASKS, OF_THE_REST,
    WHOSE_OWN,
    ASKING_THE_HOUR, NEXT_UP,
    /// These ask that a thing stay as it is.
    LEAVING_ALONE,
    /// With no day, these ask for the week.
    AHEAD,
    /// With the words for "free", "we" and a day, all that a question about free time is made of.
    FREE_TIME_GLUE,
    NEXT, WEEK, WEEKEND, MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY, QUESTION,
    SHOPPING_LIST,

    // Events
    ADDING_AN_EVENT,
    /// These open other requests too, so they need a time.
    SCHEDULING,
    PUTTING, TITLED, ON_THE_CALENDAR, SOMEONE, ALL_DAY, BEFORE_ALL_DAY, COPULA,
    /// At either end, these are no part of a title.
    AROUND_A_TITLE,
    /// Russian nouns that a title may open with in the accusative: feminine ones, and masculine ones for people.
    TITLE_THINGS,
    TITLE_PEOPLE,

    // Periods
    CALENDARS, THE_MONTH,
    /// A question about a period has one of these.
    ASKING_ABOUT_DAYS,
    /// Beside the period, all that such a question is made of.
    IN_ASKING_ABOUT_DAYS,
    /// With these, a month is wanted as a grid.
    AS_A_PICTURE,
    PREVIOUS, WAS,

    // Events that are stated
    BEFORE_NEWS,
    /// These say that whole days are meant.
    AWAY,
    /// These take whole days if a range or a weekend goes with them.
    TRAVELLING,
    IS_IN,
    /// Words of a sentence that says where someone is.
    BEING,
    /// No part of a title.
    WE_HAVE,
    BEFORE_A_DATE, WEEK_AT_HAND, LESSONS,
    /// With dates, these open a search or a booking.
    WANTED,
    /// These ask, deny, doubt or look back, so the words are no plain name of a thing or a person.
    NOT_IN_A_NAME,
    PREPOSITION,

    // Birthdays and anniversaries
    BIRTHDAY, ANNIVERSARY, BORN, MARRIED,
    /// Before an age, these say that it is a birthday.
    TURNS,
    WILL_BE, IS_AGED, BEFORE_AN_AGE, YEARS, BEFORE_A_YEAR, AFTER_A_YEAR, EVERY_YEAR,
    AROUND_AN_OCCASION, OF_A_PERSON, OURS, MYSELF,
    /// Beside "birthday", these make it something else, or nobody's.
    NO_PERSON,

    // Some occurrences of a series
    ONLY, THIS_ONCE, FROM_NOW_ON, EVERY_TIME, AROUND_A_REACH, THIS_ONE, FOLLOWING_ONES, ALL_OF_THEM,
    ALL_OF, THE_NEXT, CALLING_OFF, PAUSING,
    /// These open news that something is off.
    NONE_OF,
    /// These end such news, or open it.
    IS_OFF,
    NO_MORE, TONIGHT, AROUND_A_SERIES, MOVE_SOME, WAS_MOVED,
    /// What stands between a name and its new time.
    HAS_MOVED,
    BEFORE_A_TIME, AT,
    /// "It".
    THE_THING,
    /// These name no one thing.
    ANY_THINGS,
    OPENING_NO_NAME,

    // Another name, length or details
    RENAME, RENAME_TO, CALL_IT, IDIOMS_OF_CALLING, EXTEND, SHORTEN, MAKE, LONGER, SHORTER, LONG,
    ENDS, LASTS, IT_IS, OFF, PLACE, NOTE, WHO_GOES, WHO_TAKES, BEFORE_A_LABEL, AFTER_A_LABEL, IS_AT,
    AT_THE_ADDRESS, STREET, TAKES, TO_AN_EVENT, THE_CHILD, CHILDREN,
    /// These open a note.
    BRINGING,

    // Notices and "when is…"
    NOTIFY, NO_NOTICES, JOINING_A_NOTICE, AROUND_A_NOTICE, WHEN_IS, WHEN_AT_THE_END,
    /// No part of the name that is asked about.
    IN_ASKING_WHEN,

    // A comment that awaits its forward
    /// As the last word, these point at something that is yet to come.
    POINTERS,
    POINTING, BARE_REQUESTS,

    REMINDER_OR_ALARM,

    // Where another request begins
    JOINING,
    /// These set what follows apart from the subject before them.
    JOINING_ANOTHER,
    REQUEST,
    /// These are said to the assistant, even where no rule reads what follows.
    IMPERATIVE,
    /// After "remind me to call Bob and", these go on with the subject.
    REQUEST_OR_SUBJECT,
    ASKING_ADVICE,
    /// In a subject, these make a question after them a part of it.
    ASKING_SOMEONE,
    /// In a subject, these make a time after them a part of it.
    PASSING_ON_WORDS,
    ERRAND,
    /// These open a sentence, and no name of goods.
    SENTENCE,

    // Words that no rule accounts for
    PRONOUN,
    /// In a reminder with no subject, these stand for one.
    ABOUT_A_PRONOUN,
    REFERRING_BACK, BEFORE_A_PRONOUN,
    /// Goods that only a model could list.
    TO_BE_WORKED_OUT,
    MUSING, NO_NAME_OF_GOODS, NO_TITLE, RELATIVE_TIME, OCCASION, ON, REMINISCING, DEMONSTRATIVE,
    STATING,
    /// A note with these says what has happened.
    REPORTING,
    /// A second time, which the grammar leaves in the subject.
    STRAY_TIME,
    /// At the end of a subject, these change a reminder that exists: «дневник теперь».
    REVISING,
    /// So do these, anywhere in it.
    PREFERRING,
    /// At the end of a title, these point at a thing that exists.
    A_STORED_ONE,
    CONDITION,
    /// These leave a time, a thing or a number to be worked out.
    LEFT_OPEN,
    /// What a voice assistant switches, books or sends.
    OTHER_SERVICES,
    NOW_PLAYING,
    /// "Didn't go off".
    FAILING,
    /// After a member's name, these make the words a request to that member.
    BIDDING,
    ASKING_WHETHER, ASKING_THE_PAST, WILL_YOU, ASKING_FOR_A_REMINDER,
    /// A note with these is an order about something that is stored.
    ORDERING,
    /// Such orders that may follow the thing's name.
    LATE_ORDER,

    // Offers to keep a statement
    /// These say nothing that could be kept or looked up.
    NO_CONTENT,
    /// These open something to do.
    INTENDING,
    /// These open goods.
    FETCHING,
    WAKING, WRITING_DOWN,

    // Forwarded notices
    SALUTATION, OPENING_A_NOTICE, BEFORE_A_NOTICES_DATE, CALLED_OFF_NEWS, MOVED_NEWS, RESUMING, STARTING_OR_ENDING,
    /// The full stop after these ends no sentence.
    ABBREVIATION,
}
