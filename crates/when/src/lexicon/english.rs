//! English words.

use chrono::Weekday::{Fri, Mon, Sat, Sun, Thu, Tue, Wed};

use super::{Entries, Sense::*, Verb as V};
use crate::spec::{Part as P, Unit as U};

pub(super) const CARDINALS: &str = "0 zero, oh, o; 1 one; 2 two; 3 three; 4 four; 5 five; 6 six; 7 seven; 8 eight; \
    9 nine; 10 ten; 11 eleven; 12 twelve; 13 thirteen; 14 fourteen; 15 fifteen; 16 sixteen; 17 seventeen; \
    18 eighteen; 19 nineteen; 20 twenty; 30 thirty; 40 forty, fourty; 50 fifty; 60 sixty; 70 seventy; 80 eighty; \
    90 ninety; 100 {a |one |}hundred{| and}";

pub(super) const ORDINALS: &str = "1 first; 2 second; 3 third; 4 fourth; 5 fifth; 6 sixth; 7 seventh; 8 eighth; \
    9 ninth; 10 tenth; 11 eleventh; 12 twelfth; 13 thirteenth; 14 fourteenth; 15 fifteenth; 16 sixteenth; \
    17 seventeenth; 18 eighteenth; 19 nineteenth; 20 twentieth; 30 thirtieth";

pub(super) const MONTHS: &str = "1 ~january, jan{|.}; 2 ~february, feb{|.}; 3 march, mar{|.}; 4 april, apr{|.}; 5 may; \
    6 june, jun{|.}; 7 july, jul{|.}; 8 ~august, aug{|.}; 9 ~september, sep{|t}{|.}; 10 ~october, oct{|.}; \
    11 ~november, nov{|.}; 12 ~december, dec{|.}";

#[rustfmt::skip]
pub(super) const ENTRIES: Entries = &[
    (Verb(V::Remind), "~remind, ~remindme, remind m, {remine|remid|rmd|rmnd|remaind|remimd|remins|temind|remund|reming|remin|remember} me, \
        {ping|nudge|poke|buzz|bug|nag|pester|prompt|alert|notify} {me|us}, keep {reminding|nagging|bugging|pinging} me, \
        {dont|do not|never} let {me|us} forget, {dont|do not} forget, {make sure|so} i {dont forget|do not forget|remember}, \
        help me {remember|not forget|not to forget}, i {mustnt|must not|cant|shouldnt} forget, reminding me, \
        {give me|give us|gimme|gimmie|giz|send me|send us|shoot me|drop me} a {|quick |little }{nudge|ping|shout|heads up|heads-up|poke|buzz|prod|bell|holler|yell}, \
        {prod|holler at|yell at|shout at|hassle|chase|badger} me, jog my memory, {dont|do not} lemme forget, {i need to|need to|must|gotta|i have to} remember to, \
        {i need|i want|id like|i would like} to be reminded, help me to remember, \
        {|i }{need|want} reminding, {id|i would} like reminding, {|i }could do with a {reminder|nudge}, shout me, mustnt forget"),
    (Verb(V::Set), "{set|set up|setup|add|create|make|put|put in|schedule|need|want|id like|get|have} {a |an |another |a new |}{reminder|remider|remainder|alarm|timer|alert}, \
        {set me|give me|give us|gimme|send me|make me|shoot me|drop me|pop in|stick in} {a|an} {reminder|alarm}, new reminder, \
        set {|two |2 |three |3 }{alarms|reminders}"),
    (Verb(V::Noun), "~reminder, {a|quick} reminder, timer, alarm, note to self, remember to"),
    (Verb(V::Tell), "{tell|text|message|msg|dm|warn|ask|call} me, {let me|lemme|let us} know, lmk, hmu, hit me up, send me a {message|text|note}"),
    (Verb(V::Wake), "wake {me|us}{| up}, get me up"),
    (Nag, "keep {reminding|nagging|bugging|pinging}{| me}, {nag|pester} me, and nag, dont stop, persistently"),
    (UntilDone, "{until|till|til} {i|ive|i have|we|they} {do|did|done|finish|finished|confirm|complete|completed|respond|reply|answer|pay|paid|acknowledge}{| it| that| so}, \
        {until|till|til} {i|ive|i have|we|they} {take|taken} {it|them}, {until|till|til} {he|she} {does|confirms|responds|replies|answers|pays|takes}{| it| them| so}, \
        {until|till|til} {it's |its |it is |im |i am |i say |i mark it |i mark it as |i press |i tap |}done, {until|till|til} {confirmed|acknowledged}, nag {until|till|til} done, \
        if i {dont|do not} {answer|respond|reply|confirm|do it}"),
    (NagEvery, "{|with }{nag|nags|nagging}, {nag|pester|bug|chase|hassle|badger} {me|us|him|her|them}{| about it}, keep {reminding|nagging|bugging|pinging}{| me| us| him| her| them}{| about it}, keep on at me"),
    (Again, "{repeat|repeating}{| it}, again, then, {remind|ping|nudge|poke|buzz|alert|ask}{| me| us| him| her| them}{| again}, follow up, snooze"),
    (Courtesy, "{can|could|would|will|cant|wont} {you|u|ya}{| be able to| mind}, {i need|i want|id like|i would like} {you|u} to, \
        {be sure|make sure|remember|dont forget|do not forget} to, make sure you, {can|could|may} i, do me a {favor|favour}, i, and, also, then, but, so, just, lets"),
    (Filler, "hey, hi, hello, yo, ok, okay, so, oh, um, umm, uh, er, hmm, well, bot, assistant, siri, alexa, buddy, mate, dude, there, btw, \
        also, just, kindly, maybe, like, yeah, yes, again, actually, alright, one more thing, good {morning|evening|afternoon} bot, quickly"),
    (Thanks, "~please, pls, plz, plse, thanks{| a lot| so much}, thank {you|u}, thx, ty, tia, ta, cheers{| mate}, {will|would|can|could} you, if you can, ok, okay, lol"),
    (Denial, "dont{| ever| you| bother to| need to| need you to| want you to| have to}, do not{| need to}, never, not{| to}, stop, quit, no need to, no longer, \
        {did|didnt|didnt even|have|havent} {you|u|i}, didnt, did not, {forgot|failed|supposed|used|going|promised|him|her|them} to, {thanks|thank you|thx} for, \
        {cancel|delete|remove|edit|change|move|show|list|snooze|skip|pause}{| the| my| that| this| all}, \
        {they|these|those|things|songs|people|who|she will|he will|you always|you really|you kind of|ill|i will}, \
        {he|she|they} {will|would|can|could|should|did|might}, hed, shed, theyd, hell, shell, theyll"),
    (Needless, "no {need|point|reason|use}, neednt, need not, shouldnt, should not, not necessary, \
        {dont|do not} {bother|have to|need|think|want you}, didnt {ask|want|need}, never asked"),
    (Me, "me, us, myself, mee, em"),
    (Somebody, "him, her, them, everyone, everybody, my {wife|husband|mom|mum|dad|son|daughter|partner}"),
    (AskWord, "what, what's, whats, how, where, where's, who, who's, whose, when, when's, which, why, whether"),
    (Fact, "{the|my|our|your|his|her|their}{| wifi| wi-fi| door} {name|names|password|address|number|phone number|code|recipe|title|capital|rules|plan|schedule|tasks|reminders}, \
        of {someone|somebody|my|a|him|her|what}"),

    (InOrderTo, "to"),
    (About, "about, abt, bout, re, regarding, of, for"),
    (That, "that"),
    (Need, "{i |we |}{need|have|got|want|ought} to, {i|we} {must|should|gotta}, gotta, ive got to, im supposed to"),
    (It, "this{| one| message| post| photo}, that{| one| message}, it, do {it|this|that}"),
    (Determiner, "the, a, an, my, our, your, his, their, about, of, re, from, since, black, good, cyber, taco, palm, easter, last, happy"),
    (Counted, "percent, %, $, €, £, dollars, bucks, euros, pounds, people, guests, kg, km, miles, mg, ml, cup, cups, inch, tsp, tbsp, degrees, \
        pills, tablets, units, iu, mcg, items, things, tickets, pages, eleven, floor, grade, street, st ., avenue, ave, \
        {main|high|oak|elm|park|baker|downing|maple|king|church} {street|st|road|rd|avenue|ave|lane}"),
    (Dose, "pill, tablet, tab, tabs, capsule, capsules, drops, puffs, teaspoon, teaspoons, dose"),

    (OrdinalEnding, "st, nd, rd, th"),
    (Article, "a, an, another"),
    (Half, "half, a half"),
    (Quarter, "quarter, a quarter"),
    (Amount(250), "{a |}quarter{| of}{| an}"),
    (Amount(500), "{a |}half{| of}{| a| an}, half-, ½"),
    (Amount(750), "three quarters{| of}{| an}"),
    (Amount(2000), "{a |}{couple|pair}{| of}"),
    (AndAHalf, "and {a |an |}half, & a half, ½"),
    (Unit(U::Second), "second, ~seconds, sec, secs, s"),
    (Unit(U::Minute), "~minute, ~minutes, min, mins, mn, m, minuts, minits, '"),
    (Unit(U::Hour), "hour, hours, hour's, hr, hrs, h, huors, hous"),
    (Unit(U::Day), "day, days, day's, d"),
    (Unit(U::Week), "week, weeks, week's, wk, wks, w"),
    (Unit(U::Fortnight), "fortnight, fortnights"),
    (Unit(U::Month), "month, ~months, month's, mo, mos, mth, mths"),
    (Unit(U::Quarter), "quarter, quarters"),
    (Unit(U::Year), "year, years, year's, yr, yrs, y"),
    (Weekday(Mon), "~monday, mon{|.}"),
    (Weekday(Tue), "~tuesday, tue{|s}{|.}"),
    (Weekday(Wed), "~wednesday, wensday, wendsday, wed{|s}{|.}"),
    (Weekday(Thu), "~thursday, thu{|r|rs}{|.}"),
    (Weekday(Fri), "~friday, fri{|.}"),
    (Weekday(Sat), "~saturday, saterday, sat{|.}"),
    (Weekday(Sun), "~sunday, sun{|.}"),
    (Weekdays(Mon), "mondays"),
    (Weekdays(Tue), "tuesdays"),
    (Weekdays(Wed), "wednesdays"),
    (Weekdays(Thu), "thursdays"),
    (Weekdays(Fri), "fridays"),
    (Weekdays(Sat), "saturdays"),
    (Weekdays(Sun), "sundays"),
    (MonWedFri, "mwf, m/w/f, m-w-f"),
    (OfWeekday(Mon), "monday's"),
    (OfWeekday(Tue), "tuesday's"),
    (OfWeekday(Wed), "wednesday's"),
    (OfWeekday(Thu), "thursday's"),
    (OfWeekday(Fri), "friday's"),
    (OfWeekday(Sat), "saturday's"),
    (OfWeekday(Sun), "sunday's"),
    (OfDayOffset(0), "today's, todays, tonight's"),
    (OfDayOffset(1), "tomorrow's, tomorrows"),
    (OfPart(P::Evening), "tonight's, tonights"),
    (OfPart(P::Night), "bedtime"),
    (Workdays, "weekdays, workdays, {week|work|working|business} days, m-f"),
    (Workday, "weekday{|s}, workday{|s}, {week|work|working|business} {day|days}"),
    (Weekends, "weekends"),
    (Weekend, "weekend{| day}"),
    (Holiday(12, 24), "{christmas|xmas} eve"),
    (Holiday(12, 25), "{christmas|xmas}{| day}"),
    (Holiday(12, 26), "boxing day"),
    (Holiday(12, 31), "new {year's|years|year} eve, nye"),
    (Holiday(1, 1), "new {year's|years} day"),
    (Holiday(2, 14), "{valentine's|valentines} day"),
    (Holiday(10, 31), "halloween"),
    (DayOffset(-2), "{the |}day before yesterday"),
    (DayOffset(-1), "~yesterday, last night"),
    (DayOffset(0), "today, todya, tday, tdy, 2day, later today"),
    (DayOffset(1), "~tomorrow, ~tommorow, tomorow, tommorrow, tomoro, tomorro, tomorrw, tmrw, tmr, tmw, tmrrw, tmro, tmoro, tomoz, tomo, 2moro, 2morrow, 2mrw"),
    (DayOffset(2), "{the |}day after {tomorrow|tmrw|tmr|tomorow|tommorow|tommorrow}, overmorrow"),
    (Part(P::Morning), "{early |}in the {morning|am|morn|early morning}, first thing{| in the morning}, early morning"),
    (Part(P::Lunch), "{at|around|during} {lunch|lunchtime|lunch time}, lunchtime"),
    (Part(P::Afternoon), "in the {afternoon|pm|arvo}, after lunch"),
    (Part(P::EndOfDay), "{at |by |}{eod|cob|close of business}, {at |by |}{the |}end of {the |}{day|workday|work day}"),
    (Part(P::Evening), "in the {evening|eve}"),
    (Part(P::Night), "at night, in the night"),
    (PartNoun(P::Morning), "~morning, morn, am"),
    (PartNoun(P::Afternoon), "~afternoon, arvo"),
    (PartNoun(P::Evening), "~evening, eve"),
    (PartNoun(P::Night), "night, nite"),
    (PartNoun(P::Pm), "pm, p.m{|.}"),
    (PartNoun(P::Am), "a.m{|.}"),
    (Parts(P::Morning), "{in the |}mornings"),
    (Parts(P::Afternoon), "{in the |}afternoons"),
    (Parts(P::Evening), "{in the |}evenings"),
    (Parts(P::Night), "nights, nightly"),
    (PartToday(P::Morning), "{later |}this morning"),
    (PartToday(P::Afternoon), "{later |}this {afternoon|arvo}"),
    (PartToday(P::Evening), "{later |}this {evening|eve}"),
    (PartToday(P::Night), "~tonight, tonite, 2nite, 2night, later tonight, this night"),
    (Meridiem(P::Am), "am, a.m{|.}, a m"),
    (Meridiem(P::Pm), "pm, p.m{|.}, p m"),
    (NamedHour(12), "{12 |twelve |the |high |}{noon|midday}, mid-day, mid day, noonish"),
    (NamedHour(24), "{12 |twelve |}midnight, midnite"),
    (Frequency(1, U::Hour), "hourly"),
    (Frequency(30, U::Minute), "half-hourly, half hourly"),
    (Frequency(1, U::Day), "daily, everyday, every single day"),
    (Frequency(1, U::Week), "weekly"),
    (Frequency(2, U::Week), "fortnightly, biweekly, bi-weekly"),
    (Frequency(1, U::Month), "monthly"),
    (Frequency(3, U::Month), "quarterly"),
    (Frequency(1, U::Year), "yearly, annually"),
    (Times, "times, time, x, occurrences"),
    (Sessions, "doses, sessions, lessons, classes, injections, shots"),
    (TimesOf(1), "once"),
    (TimesOf(2), "twice"),
    (TimesOf(3), "thrice"),

    (At, "at, @"),
    (On, "on, over, during"),
    (In, "in, after, within"),
    (For, "for"),
    (By, "by, due{| on| by| at}, no later than"),
    (Of, "of, in"),
    (The, "the"),
    (And, "and{| again| also| then| then again| once more}, &, +, plus, then{| again}, as well as"),
    (Another, "{|set |add |make }{another|a second|one more|one|the other|the second}{| one| alarm| reminder| time}"),
    (Around, "around, about, approx, approximately, roughly, like, exactly, precisely, say, maybe, ~"),
    (Sharp, "sharp, exactly, on the dot, ish, -ish, or so, {local|my} time, only"),
    (OClock, "oclock, o clock, o' clock, 'o clock, 'oclock, h, hrs"),
    (Past, "past, after"),
    (ToHour, "to, till, til, before, of"),
    (FromNow, "from {now|right now|today}, later, hence, {' |}time"),
    (SameTime, "{at |}{this|the same|same|this same} time"),
    (Ago, "ago"),
    (More, "more"),
    (Before, "before{|hand}, prior{| to}, ahead{| of}, in advance{| of}, early, earlier"),
    (After, "after, from, on"),
    (Eve, "{the|on the} {day|eve} before, {the|on the} eve of, day before"),
    (TheDay, "{on |}the {|same }day{| itself| of}, on that day, same day, day of"),
    (AllDay, "all{ |-}day{| long| event}, allday, {for |}the {whole|entire|full} day, whole day"),
    (This, "this, {this |the |}{coming|upcoming}, the current"),
    (Next, "{the |}next, nxt, the following"),
    (AfterNext, "after next"),
    (Last, "last, final"),
    (Previous, "last, previous, this past"),
    (EndOf, "{very |}end{| of}"),
    (StartOf, "{start|beginning} of"),
    (MiddleOf, "middle of, mid{|-}"),
    (Every, "~every, each, evry, ev"),
    (Other, "other, alternate"),
    (Per, "a, an, per, every, each, /"),
    (Starting, "{starting|beginning|start|starts|commencing|effective}{| from| on| with}, as of"),
    (From, "from, between"),
    (Until, "until, untill, till, til, through, thru, up {to|until}, ending{| on}"),
    (Through, "to, through, thru, till, til, until, -"),
    (During, "for{| another| a further| the next| the coming| next}, {over|during} the next"),
    (Course, "x, ×, for a {total|course|period} of, over"),
    (CourseNoun, "course"),
    (RestOf(U::Week), "all {|this }week, {for |}the rest of {the|this} week"),
    (RestOf(U::Month), "all {|this }month, {for |}the rest of {the|this} month"),
    (InARow, "in a row, straight, running"),
    (InAll, "in total, total, in all, altogether, {stop|stopping|end|ending} after, inclusive, repeat, repeating"),
    (Except, "except{| for| on}, excluding, but not{| on}, not on, {apart|aside} from, other than, skip, skipping, but"),
    (ShortMonth, "or {on |}the last day{| of the month}{| if the month is shorter| in shorter months| in short months| if shorter| if there is none| if there isnt one}, \
        or last day{| of the month}{| if shorter| in shorter months}"),

    (Vague, "later{| on}, sometime, some time, someday, some day, one day, soon, shortly, eventually, asap, at some point, whenever, now, right now, \
        in a {bit|while|sec|moment|little while|little bit}, {in |}{a |}{few|several} {minutes|mins|hours|days|weeks|months}, early, late, \
        {when|once|as soon as|next time|if} {i|we} {get|arrive|leave|am|are|reach|come|wake|finish|land|go}, when {im|were|it's}, \
        at {dawn|dusk|sunrise|sunset|bedtime|breakfast|dinner|dinnertime}, {in|this|next} {the |}{spring|summer|autumn|fall|winter}, \
        regularly, periodically, often, occasionally, overnight, {business|work|working|office} hours, during the day, throughout the day, bimonthly, holidays"),
    (ByRoutine, "{before|after|with|at|during} {|my |the |each |every }{breakfast|lunch|dinner|supper|meal|meals|evening meal}, \
        before {bed|sleep|sleeping|going to bed|going to sleep|i go to bed|i sleep}, after {work|school|nursery}"),
    (Someday, "later{| on}, sometime, some time, someday, some day, one day, soon, shortly, eventually, at some point, whenever, {|right }now, \
        in a {bit|while}, {in |}{a |}{few|several} {minutes|mins|hours|days|weeks|months}, {in|this|next} {the |}{spring|summer|autumn|fall|winter}"),
    (Occasion, "on {my|her|his|their|our} {birthday|anniversary|day off}, on {payday|easter|thanksgiving}, on {mother's|mothers|father's|fathers} day"),
    (ZoneName, "utc, gmt, est, edt, et, cst, cdt, ct, mst, mdt, pst, pdt, pt, cet, cest, eet, bst, ist, jst, aest, aedt, msk, eastern, pacific, central, z, \
        {their|his|her} time"),
    (Qualifier, "to last, -to-last, last day, closest, penultimate, on the hour, any day, {no|not} {earlier|sooner} than"),
    (Unsupported, "{odd|even}{| numbered|-numbered} {days|dates|weeks}, on {1|2|3|4|5|7|one|two|three|four|five|seven}{| days| nights| week| weeks} off"),
    (TimeWord, "time, timezone"),
    (Or, "or"),

    (Retract, "no, nope, nah, actually, wait, sorry, oops, {i |}{mean|meant}, rather, better, instead, correction, wrong, make {it|that}, scratch that, on second thought"),
    (Move, "{move|change|reschedule|shift|switch|set|put|do|bring|push|bump}{| it| that| this| the reminder| the time}, lets {do|say|make it}, {it |}should be, {it |that |}should say"),
    (Not, "not, instead of, rather than"),
    (But, "but"),
    (Earlier, "earlier, sooner, before"),
    (Later, "later, back, {postpone|delay|snooze|push}{| it| that| this}"),
    (Cancel, "{cancel|delete|remove|undo|scrap|drop|forget|forget about|scratch}{| it| that| this| that one| the reminder| that reminder| this reminder| reminder| the last one| the last reminder}, \
        never mind, nevermind, nvm, ignore {it|that|this}, {dont|do not} remind me, no need"),
];
