//! Words that show whether a message with no request verb is a note or talk.
//!
//! They have no senses, since the grammar takes a word with none for a possible noun.

use std::{collections::HashSet, sync::LazyLock};

use crate::token::Token;

type Words = LazyLock<HashSet<&'static str>>;

/// Persons, verbs that only state, greetings, and what one asks an assistant for.
static TALK: Words = LazyLock::new(|| {
    set("i im ive id ill me we weve were us you youre youve youll your u ur ya he he's she she's \
        they theyre theyll it's its that's thats there's theres let's lets \
        is isnt are arent am was wasnt be been has hasnt had have havent does doesnt did didnt dont \
        will wont would can cant cannot could should might gonna wanna never usually always already \
        closes opens starts begins ends finishes arrives departs comes goes gets seems happens expires \
        if because since apparently maybe probably hopefully yes yeah yep sure ok okay thanks thank thx bye \
        hi hello good great fine nice cool happy lol haha ugh wow brb cya ttyl omw fyi sorry \
        weather forecast temperature rain sunrise sunset traffic news horoscope convert translate \
        explain summarize summarise suggest recommend ideas task tasks todo digest reminders \
        snooze postpone reschedule timezone quiet \
        я мы ты вы он она они оно меня мне нас нам тебя тебе вас вам него нее них это что чего \
        был была было были буду будем будет будут будешь уже обычно всегда никогда если потому \
        можно нельзя удобно лень неохота хочется придется получится \
        может наверное вроде кажется ли да ага угу ок окей ладно хорошо отлично норм нормально \
        никаких ужас кошмар жаль увы ура давай давайте спасибо спс привет пока добрый доброе доброй спокойной удачи \
        погода погоду погоде прогноз температура дождь закат рассвет пробки курс новости гороскоп \
        задача задачу задачи дайджест сводка сводку напоминания пояс тихие")
});

/// What makes a sentence of a few nouns.
static PREDICATES: Words = LazyLock::new(|| {
    set("leaves lands runs works sounds suits looks airs plays returns wakes sleeps eats says \
        takes makes needs wants likes means kicks moves stops lasts costs rings barks cries \
        visits calls meets flies drops resets equals sucks hurts open close \
        met went came got left saw woke slept ate ran took made said told sent paid bought began \
        done gone found lost fell felt broke won rang \
        love hate see talk speak catch busy free available ready away here there late asleep awake online \
        still only same too very really just again perfect deal best recipe \
        show list find search give add create delete remove cancel skip pause plan plans schedule write play make set \
        занят занята заняты свободен свободна свободны готов готова готово закрыт закрыта закрыто \
        открыт открыта открыто дома тут здесь там месте только тоже очень опять \
        снова все всем встречи связи есть идем едем пойдем поедем ждем могу хочу ждет начнет \
        отменен отменена отменено перенесен перенесена перенесено назначен назначена назначено \
        сможет придем приедем летим сидим спим выходим \
        берет берут орет орут живет живут зовет везет несет пишет пишут печет поют пьют \
        привез увез отвез принес унес")
});

/// What people and things do by habit. With an "s", or after a plural, these make a sentence.
static HABITS: Words = LazyLock::new(|| {
    set("teach drive nap swim prefer shut boil cook bake ride jog commute live stay sing \
        dance study studie attend rise reopen restart reboot renew charge ship deliver serve \
        arrive leave come go start finish end sleep wake eat work play watch feed bring \
        pick collect love hate enjoy")
});

/// After a word that could be an errand, these show it to be a noun.
static OUTCOMES: Words = LazyLock::new(|| {
    set("ended arrived died started finished stopped moved cancelled canceled shipped delivered \
        failed dropped confirmed came went took left rang broke sent done")
});

/// "home in 20 min" and "the match at 8pm" answer a question, where "drive home at 6pm" doesn't.
static OPENERS: Words = LazyLock::new(|| {
    set("the a an this that these those it my our his her their every everyone nobody nothing \
        something anything home back off out up in on at from until till and but or so now time eta earlier later \
        trains flights buses \
        мой моя мои наш наша наши у а но и до с от время сейчас")
});

static ERRANDS: Words = LazyLock::new(|| {
    set("call phone ring email text buy order pay renew return submit send post mail file sign \
        book confirm take pick collect fetch grab bring pack drop put move change replace charge \
        water feed walk wash clean empty defrost cook bake boil flip turn switch unplug lock \
        check drink stretch meditate exercise practice practise study review finish print \
        refill transfer backup visit wish congratulate vacuum mow weigh measure log leave go get \
        pop nip swing hang thaw preheat stir drain mop tidy")
});

/// They end like verbs.
static NOUNS: Words = LazyLock::new(|| {
    set(
        "driving meeting training swimming shopping cleaning boxing running cycling climbing dancing \
        skating parking recycling washing ironing briefing planning tutoring grooming stretching \
        reading wedding viewing screening coaching boarding morning evening spring thing bed med \
        red shed seed feed ted fred ahmed \
        зал спортзал вокзал канал журнал филиал сериал финал материал персонал отдел мила михаил \
        павел кирилл даниил кредит визит депозит аудит кроссфит чай май трамвай николай \
        футзал фестиваль бал карнавал гости воду еду посуду меню интервью ревью мать дочь ночь кровать печать память сеть часть путь",
    )
});

/// The endings of Russian verbs in the present, the past and the imperative.
const FINITE_ENDINGS: &str = "ает яет еет ует оет ьет дет ит ают яют уют дут ят тся ешь ишь аем яем уем \
    аю яю ду жу сь лся мся ал ил ыл ел ял ул ала ила ыла ыли ела яла ула али или ели яли ули шла шли ай уй йте ите ьте";

fn set(words: &'static str) -> HashSet<&'static str> {
    words.split_whitespace().collect()
}

/// Whether the word has no place in any note.
pub(crate) fn is_talk(word: &str) -> bool {
    TALK.contains(word)
}

/// Whether a subject that begins with this word is something to do.
pub(crate) fn is_errand(first: &Token) -> bool {
    let word = &*first.text;
    ERRANDS.contains(word)
        || (first.is_infinitive()
            && first.senses.is_empty()
            && !["ость", "ости"].iter().any(|end| word.ends_with(end))
            && !NOUNS.contains(word)
            && !PREDICATES.contains(word))
}

/// Whether two words that begin like an errand only remark on something: "order arrived".
pub(crate) fn is_remark(first: &str, second: &str) -> bool {
    OUTCOMES.contains(second)
        || is_habit(second)
        || matches!(
            (first, second),
            ("go", "live" | "ahead" | "on") | ("take", "care") | ("get", "well" | "lost")
        )
}

/// Whether the word names what one cancels with a company.
pub(crate) fn is_subscription(word: &str) -> bool {
    ["subscription", "trial", "membership", "подписк", "автоплатеж", "автопродлен", "абонемент"]
        .iter()
        .any(|stem| word.starts_with(stem))
}

/// Whether the words take something off the heat.
pub(crate) fn ends_cooking(words: &[Token]) -> bool {
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&&*word.text));
    has(&["out", "off"]) && has(&["oven", "stove", "hob", "grill", "heat", "fryer", "boil"])
}

fn is_habit(word: &str) -> bool {
    ["s", "es"].iter().filter_map(|end| word.strip_suffix(end)).any(|stem| HABITS.contains(stem))
}

pub(crate) fn is_verb(word: &str) -> bool {
    let endings = if word.is_ascii() { "ed ing" } else { FINITE_ENDINGS };
    PREDICATES.contains(word)
        || (endings.split_whitespace().any(|end| word.ends_with(end)) && !NOUNS.contains(word))
}

/// Whether the words name a thing and say nothing about it.
pub(crate) fn is_label(words: &[&Token]) -> bool {
    let agrees = |pair: &[&Token]| {
        let is_plural =
            ["kids", "children", "parents", "boys", "girls", "twins", "neighbours", "neighbors"]
                .contains(&&*pair[0].text);
        is_habit(&pair[1].text) || (is_plural && HABITS.contains(&*pair[1].text))
    };
    words.first().is_some_and(|first| !opens_sentence(&first.text))
        && words.iter().any(|word| word.text.chars().count() > 1)
        && !words.windows(2).any(agrees)
        && !matches!(words, [first, second] if is_remark(&first.text, &second.text))
        && !words.iter().any(|word| is_verb(&word.text))
}

/// At the head, «позвоню», «составь» and «найди» are verbs, though «таблетку» and «таблетки» aren't.
fn opens_sentence(word: &str) -> bool {
    let ends = |endings: &[&str]| endings.iter().any(|end| word.ends_with(end));
    OPENERS.contains(word)
        || (ends(&["у", "ю", "вь", "рь", "нь", "ди", "жи", "ши", "ни", "ри", "си", "чи", "ви"])
            && !ends(&["ку", "арь", "ень", "такси"])
            && !NOUNS.contains(word))
}
