//! The word lists for members, dependants, chores and what has been done.

words::lexicon! {
    files = ["../../lexicon/people.en.txt", "../../lexicon/people.ru.txt"];

    // Whom a reminder is for
    REMIND, REMIND_DATIVE, ASK, ASK_ACCUSATIVE, NUDGE, TELL, GET, TELL_DATIVE, LET_NOMINATIVE,
    BEFORE_A_PAIR, NOT, INFINITIVE_MARK, ME, EVERYONE, BOTH, US, US_WITH, AND, EXCEPT, PARTNER,
    PARTNER_DATIVE, PARTNER_ACCUSATIVE, PARTNER_NOMINATIVE,
    /// Any member may be called this, or none of them.
    PARENT,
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
}
