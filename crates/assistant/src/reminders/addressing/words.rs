//! The words that tell whom a reminder is for. Phrases are parted by `|`, the longer ones first.

// ---- Who

pub(super) const ME: &str = "myself|me|мне|себе|меня|я";
pub(super) const EVERYONE: &str = "us all|all of us|everyone|everybody|the whole family|the family|\
    нам всем|всем нам|всем|всей семье|семье";
pub(super) const BOTH: &str = "us both|us two|both of us|the two of us|the both of us|both|\
    нам обоим|нам обеим|нам двоим|обоим";
pub(super) const US: &str = "us|нам";
pub(super) const US_WITH: &str = "нам с|нам со";
pub(super) const AND: &str = "and also|and|plus|а также|и еще|и";
pub(super) const EXCEPT: &str = "except for|except|but not|but|apart from|other than|кроме";

pub(super) const PARTNER: &str = "my wife|my husband|my partner|the wife|wife|husband|hubby";
pub(super) const PARTNER_DATIVE: &str = "моей жене|моему мужу|жене|мужу|супруге|супругу";
pub(super) const PARTNER_ACCUSATIVE: &str = "моего мужа|мою жену|мужа|жену|супруга|супругу";
pub(super) const PARTNER_NOMINATIVE: &str = "мой муж|моя жена|муж|жена";
/// Any member may be called this, or none of them.
pub(super) const PARENT: &str = "my mum|my mom|my dad|mum|mom|dad|маме|папе";

// ---- Before the verb

/// In the verb's clause, these make it something that the speaker will do: "I must tell Anna".
pub(super) const OWN_PLAN: &str = "i|im|ill|id|ive|we|me|must|need|should|gotta|did|didnt|dont|not|never|\
    я|мне|надо|нужно|не";
/// These hand the verb to the assistant, whatever came before.
pub(super) const HANDING_OVER: &str =
    "you to|forget to|remember to|can you|could you|would you|will you";

// ---- After the name

pub(super) const COURTESY: &str = "please|pls|again|also|пожалуйста|плиз|обязательно|еще раз|тоже";
pub(super) const TO: &str = "not to|to|чтобы|чтоб|пусть";
pub(super) const THAT: &str = "that|know|he|she|they|we|its|theres|что|надо|нужно|пора";
pub(super) const ABOUT: &str = "about|abt|bout|of|re|regarding|про|обо|об|о|насчет|по поводу";
/// "Jake to the dentist" is a note of a lift.
pub(super) const DESTINATIONS: &str = "to the|to a|to an|to his|to her|to school|to nursery|to bed|to dentist|to doctor*|\
    to gp|to orthodontist|to optician*|to clinic|of all people|to vet|to physio|to church|to college|to hospital|to airport|to station|to football|to swimming|to training|to do list";
/// A time doesn't end with one of these.
pub(super) const JOINTS: &str = "to|of|the|not|for|and|in|on|at|about|и|в|на|о|не|чтобы";
pub(super) const INFINITIVE_ENDINGS: [&str; 6] = ["ть", "ти", "чь", "ться", "тись", "чься"];

// ---- Subjects that may be about the person

pub(super) const OCCASIONS: &str = "birthday*|bday|b day|party|card|cake|anniversar*|wedding|christmas|xmas|turns|\
    день рожден*|дня рожден*|днем рожден*|дню рожден*|др|юбиле*|именин*|годовщин*|открытк*|торт*|лет|год|года|исполн*";
/// In the subject, one of these may be a member.
pub(super) const KIN: &str = "mum*|mom*|dad*|mother*|father*|gran*|nan|nans|nana*|son|sons|daughter*|brother*|sister*|\
    мам*|пап*|бабушк*|дедушк*|сын*|доч*|брат*|сестр*";
pub(super) const SPOUSES: &str =
    "wife*|husband*|partner*|hubby*|жена|жены|жене|жену|женой|муж|мужа|мужу|мужем|супруг*";
/// After a name and a time, these tell of the person or of what to do with them.
pub(super) const OF_THE_PERSON: &str = "is|has|was|will|needs|wants|owes|gets|goes|comes|arrives|lands|leaves|starts|\
    finishes|ask|tell|talk|speak|discuss|congratulate|thank";
pub(super) const LACKING_AN_OBJECT: &str = "call|ring|phone|text|email|message|pick up|pickup|collect|drop off|meet|wake|wake up|\
    забрать|встретить|разбудить|поздравить|спросить|попросить";
/// Russian puts the one who is called, told or given to in the dative, like the one who is reminded.
pub(super) const CALLING: &str = "позвонить|перезвонить|написать|ответить|набрать|отписаться";
/// After a verb of calling, these still leave open who is called.
pub(super) const AFTER_CALLING: &str = "про|о|об|обо|насчет|по поводу|по|и|что|чтобы|спросить|узнать|сказать|поздравить|\
    уточнить|обсудить|если|когда|после|перед|до|с|еще|обязательно|срочно|письмо|сообщение|смс|на";
pub(super) const TELLING: &str = "сказать|рассказать|признаться";
pub(super) const GIVING: &str = "дать|отдать|передать|перевести|вернуть|отправить|переслать|скинуть|показать|помочь|\
    напомнить|предложить|объяснить|сообщить|пожелать|поздравить с|не звонить|не писать|не говорить|не отвечать|не давать";
pub(super) const CARRYING: &str = "отвезти|завезти|привезти|занести|отнести|принести";
/// After a verb of carrying, these say where to.
pub(super) const DIRECTIONS: &str = "в|на|к|из|домой";
pub(super) const BUYING: &str = "купить|подарить|выбрать|заказать";
/// With one of these in the subject, the verb has someone else to take.
pub(super) const RECIPIENTS: &str = "мне|нам|для|маме|папе|бабушке|дедушке|сыну|дочке|дочери|детям|ребенку|малышу|брату|сестре|\
    родителям|теще|свекрови|врачу|няне|учителю|учительнице|воспитательнице|тренеру|репетитору|мастеру|соседу|соседке|соседям|\
    коту|кошке|собаке|в школу|в сад|в садик|в банк|в библиотеку|в магазин|в налоговую|показания|часы";

// ---- Typed answers

pub(super) const THEM: &str = "yes|yes please|yep|yeah|y|ok|okay|sure|him|her|them|to him|to her|to them|\
    да|ага|ок|давай|конечно|ему|ей|им";
pub(super) const ALL: &str = "all|все|всех|вся семья";
pub(super) const AROUND_NAMES: &str =
    "and|just|only|for|to|with|please|no|its|my|и|с|со|только|для|пожалуйста|нет|это";
