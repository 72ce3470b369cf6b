//! The word lists for members, dependants, chores and what has been done.

words::lexicon! {
    files = ["../../lexicon/people.en.txt", "../../lexicon/people.ru.txt"];

    // Whom a reminder is for
    REMIND, REMIND_DATIVE, ASK, ASK_ACCUSATIVE, NUDGE, TELL, GET, TELL_DATIVE, LET_NOMINATIVE,
    BEFORE_A_PAIR, NOT, INFINITIVE_MARK, ME, EVERYONE, BOTH, US, US_WITH, AND, EXCEPT,
    A_REMINDER_FOR, A_REMINDER_FOR_GENITIVE, A_REMINDER_DATIVE,
    /// A name and `A_REMINDER` follow these.
    SEND,
    SEND_DATIVE, A_REMINDER,
    NUDGE_ACCUSATIVE, NOT_LETTING, TO_FORGET,
    REMIND_INFINITIVE,
    /// Russian puts the one for whom these are done in the dative too.
    DOING_FOR_SOMEONE,
    /// In the verb's clause, these make it something that the speaker will do: "I must tell Anna".
    OWN_PLAN,
    /// These hand the verb to the assistant, whatever came before.
    HANDING_OVER,
    COURTESY, TO, THAT, ABOUT,
    /// "Jake to the dentist" is a note of a lift.
    DESTINATIONS,
    /// A time doesn't end with one of these.
    JOINTS,
    OCCASIONS,
    /// In the subject, one of these may be a member.
    KIN,
    SPOUSES,
    /// After a name and a time, these tell of the person or of what to do with them.
    OF_THE_PERSON,
    LACKING_AN_OBJECT,
    /// Russian puts the one who is called, told or given to in the dative, like the one who is
    /// reminded.
    CALLING,
    /// After a verb of calling, these still leave open who is called.
    AFTER_CALLING,
    TELLING, GIVING, CARRYING,
    /// After a verb of carrying, these say where to.
    DIRECTIONS,
    BUYING,
    /// With one of these in the subject, the verb has someone else to take.
    RECIPIENTS,
    THEM, ALL, AROUND_NAMES,

    // Passing words on
    PASS_ON,
    /// After a name, these begin a sentence for that person.
    OPENING_NEWS,
    KNOW, BEFORE_WORDS_TO_PASS,
    /// These open a condition or a question, and no news.
    NO_NEWS,

    // What has been done
    BEFORE_A_REPORT,
    /// These say nothing of what was done.
    AROUND_A_DEED,
    ALREADY, DID, WHETHER, THE_SPEAKER, TAKE,
    /// Alone, these may also mean "understood".
    UNDERSTOOD,
    /// Two words each, for verbs whose past has no regular ending.
    PAST_AND_INFINITIVE,
    /// "Bins done".
    DEED_DONE,
    /// Before `DEED_DONE` or a verb, these name nothing that was done.
    DEED_NO_OBJECT,
    /// Who did it doesn't matter.
    DEED_ANYONE,
    /// After a noun, these tell what it did: "school called".
    DEED_BY_OTHERS,
    DEED_DO, DEED_YET, DEED_IS, DEED_BEEN, DEED_LATELY, DEED_WHO,
    /// Two words each: the ending of a Russian past, and that of its infinitive.
    DEED_ENDINGS,
    /// The same, for endings that nouns and orders have too: «политы» and «диван», «вынули» and «удали».
    DEED_DOUBTFUL_ENDINGS,
    /// Each phrase is infinitives that name one chore.
    DEED_ASPECTS,

    // Dependants
    KIN_POSSESSIVE, KIN_OPENING, KIN_CARD, KIN_CARD_AFTER_NAME, KIN_SHOW,

    // Chores
    /// Each phrase is an infinitive, then the forms of it that no rule gives.
    CHORE_VERBS,
    /// Two words each: the ending of a Russian verb that is said of others, and that of its infinitive.
    CHORE_ENDINGS,
    /// With a repeat, these are a task with no verb.
    CHORE_NOUNS,
    CHORE_ADD, CHORE_TASK, CHORE_A_TASK, CHORE_FOR, CHORE_OF_FAMILY, CHORE_ASSIGN, CHORE_GIVE,
    /// With one of these, words that repeat are said to the assistant or are about the calendar.
    CHORE_NOT,
    CHORE_ASK, CHORE_NEED, CHORE_AS_THEY_LIKE, CHORE_AFTER_CANNOT, CHORE_REMINDING_THEM,
    CHORE_ALTERNATE_WEEKS, CHORE_WEEKLY,
    CHORE_IN_TURNS, CHORE_WITH_ME, CHORE_I, CHORE_THEN, CHORE_AROUND_TURNS, CHORE_EVERYONE,
    CHORE_IT, CHORE_TO, CHORE_WITH, CHORE_TAKE_ON, CHORE_ON_MYSELF, CHORE_HAND, CHORE_HAND_OVER, CHORE_BACK,
    CHORE_RETURN, CHORE_DECLINE, CHORE_CANNOT, CHORE_PROPOSING, CHORE_SWAP, CHORE_TURN,
    CHORE_WHOSE_TURN, CHORE_AROUND_WHOSE_TURN,

    // Tasks that repeat
    /// No repeat is said without one of these.
    CHORE_REPEATING,
    CHORE_EVERY, CHORE_DAYS, CHORE_WEEKS, CHORE_FORTNIGHT, CHORE_MONTHS, CHORE_QUARTER,
    CHORE_HALF_YEAR, CHORE_YEARS,
    /// Each phrase is a number and the words for it.
    CHORE_NUMBERS,
    CHORE_FROM_LAST_TIME,

    // Doses
    DOSE_GAVE, DOSE_TOOK, DOSE_HAD,
    /// The same in a question.
    DOSE_GIVE,
    DOSE_TAKE, DOSE_WHEN, DOSE_LAST,
    /// These put a question in the past.
    DOSE_PAST,
    /// These tell of a dose only with someone to get it.
    DOSE_VAGUE_VERBS,
    /// An amount in these is of medicine, whatever its name.
    DOSE_UNITS,
    /// So is a small amount in these.
    DOSE_VOLUMES,
    /// These say nothing of who had what.
    DOSE_FILLERS,
    /// With one of these, it is no report of a dose.
    DOSE_NOT,
    /// These open what it was given for.
    DOSE_REASON,

    // When something was done
    DOSE_AGO, DOSE_AT, DOSE_JUST_NOW, DOSE_MORNING, DOSE_AFTERNOON, DOSE_EVENING, DOSE_NIGHT,
    DOSE_HALF_OF_DAY, DOSE_PART_IN_FULL,
}
