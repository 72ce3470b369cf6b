//! Which memory something belongs in. A wrong "personal" costs a tap on Share; a wrong "family"
//! can't be taken back, so personal wins every tie.

use people::{Person, Whose};

use super::Routine;
use when::Zone;

use crate::{Words, cues::are_forms_of_one_word};

pub(super) const CHILDREN: &str = "son|sons|daughter*|kid|kids|child|childs|children*|baby|babys|toddler*|twins|\
    сын|сына|сыну|сыном|сыне|сыновь*|сынок|сынишк*|дочь|дочер*|дочк*|дочек|дети|детей|детям|детьми|ребен*|малыш*|близнец*";
pub(super) const US: &str = "we|weve|were|our|ours|us|family|мы|нас|нам|наш|наша|наше|наши|нашего|нашей|нашему|нашу|наших|нашем|нашим|семейн*|семьей";
pub(super) const SINGULAR: &str = "i|im|ive|id|ill|me|myself|я|меня|мне|мной";
const KINSHIP: &str = "my|our|the|мой|моя|мои|наш|наша|наши|wife|husband|mother|father|mum|mom|dad|grandma|grandpa|dog|cat|\
    жена|муж|мама|папа|бабушка|дедушка|собака|кот|кошка";
const SECRETS: &str = "gift*|present|presents|surpris*|secret*|dont tell|do not tell|doesnt know|mustnt know|keep it from|keep this from|between us|private*|personal*|\
    подар*|сюрприз*|секрет*|тайн*|не говори*|не рассказывай*|не знает|не должен знать|не должна знать|не от|между нами|личн*";
const PARTNER: &str = "wife*|husband*|partner*|spouse*|girlfriend*|boyfriend*|fianc*|ex|lover*|in law|in laws|\
    жена|жены|жене|жену|женой|муж|мужа|мужу|мужем|супруг*|партнер*|бывш*|любовни*|теща|тещ*|свекр*";
const DELICATE: &str = "divorc*|lawyer*|solicitor*|custody|court|resign*|fired|separat*|break up|broke up|argu*|fight*|fought|quarrel*|affair|cheat*|sex|kiss*|dating|met|\
    love|hate*|angry|annoy*|afraid|worr*|scared|ashamed|upset|unhappy|lie|lied|lying|confess*|admit*|told|stole|steal*|gay|bullied|\
    therap*|psych*|depress*|anxi*|pregnan*|ivf|diagnos*|cancer|drink*|drunk|drug*|smok*|debt*|loan*|owe|owes|salary|bonus|stash|\
    maybe|perhaps|probably|might|think|thinking|suspect*|seems|wish|\
    развод*|развест*|адвокат*|юрист*|опек*|суд|суде|увол*|расста*|ссор*|поссор*|поруга*|руга*|измен*|секс*|целова*|встреча*|люблю|ненави*|злюсь|бесит|боюсь|стыдно|обид*|\
    врет|совра*|призна*|сказал*|украл*|психо*|депресс*|тревог*|беремен*|эко|диагноз*|рак|пьет|пьян*|наркот*|курит|долг*|кредит*|\
    должны|зарплат*|преми*|заначк*|может быть|возможно|наверно*|кажется|дума*|подозрева*";
/// There "we" means colleagues or friends.
const ELSEWHERE: &str = "office|boss|team|colleague*|coworker*|client*|customer*|company|project*|standup|stand up|sprint*|meeting*|\
    deploy*|release*|use|at work|staff|employees|friend*|band|офис*|начальни*|команд*|коллег*|клиент*|компани*|проект*|созвон*|стендап*|\
    планерк*|совещани*|релиз*|использу*|на работе|сотрудник*|отдел*|друг*|друз*|подруг*";
/// Other people's children and homes.
const OUTSIDERS: &str = "sister*|brother*|cousin*|niece|nephew|neighbours|neighbors|his|their|theirs|\
    сестр*|брат*|племянни*|соседей|соседки|с работы|его|их";
/// What a child's routine and needs are told with.
const NEEDS: &str = "allerg*|intoleran*|asthma*|diabet*|medicine*|medication*|takes|vaccin*|jab|doctor|dentist|pediatrician|glasses|diet|\
    eat|eats|like|likes|size|wears|weighs|tall|birthday|born|old|name|named|called|school|kindergarten|daycare|nursery|grade|class|classes|\
    teacher*|lesson*|club|practice|goes|sleep*|nap|naps|bed|bedtime|wakes|needs|blood|passport|\
    аллерг*|неперенос*|астм*|диабет*|лекарств*|принимает|привив*|врач*|стоматолог*|педиатр*|очки|диет*|нельзя|ест|едят|любит|любят|размер*|\
    носит|рост|весит|рождения|родил*|лет|года|год|зовут|школ*|сад*|класс*|учител*|воспитател*|урок*|заняти*|круж*|секци*|трениров*|ходит|\
    ходят|спит|спят|сон|ложится|встает|нужн*|нужен|крови|полис|паспорт";
/// Purchases that may be presents, or nobody else's business.
const PRIVATE_GOODS: &str = "for her|for him|her birthday|his birthday|anniversary|valentine*|ring|earrings|necklace|flowers|bouquet|lingerie|\
    pregnancy|antidepress*|condom*|contracept*|ей|ему|годовщин*|8 марта|кольцо|серьги|цветы|букет*|беременност*|антидепресс*|презерватив*|противозачат*";
/// What makes "we" plainly the household.
const HOUSEHOLD: &str = "live|lives|moved|address|home|house|flat|apartment|door|gate|intercom|garage|garden|kitchen|fridge|boiler|\
    wifi|wi fi|router|meter*|rent|landlord|neighbo*|plumber|cleaner|nanny|babysitter|doctor|dentist|pediatrician|vet|car|parking|\
    dog|dogs|cat|cats|pet|pets|puppy|kitten|hamster|parrot|bins|rubbish|trash|key|keys|insurance|breakfast|lunch|dinner|eat|\
    groceries|shop|holiday|vacation|anniversary|every|mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|weekends|\
    живем|переехали|адрес|дом|дома|доме|квартир*|подъезд*|домофон*|гараж*|дач*|кухн*|холодильник*|котел|вайфа*|роутер*|счетчик*|\
    аренд*|сосед*|сантехник*|нян*|врач*|стоматолог*|педиатр*|ветеринар*|машин*|парковк*|собак*|пес|кот|кота|кошк*|щен*|хомяк*|\
    попуга*|мусор*|ключ*|страховк*|завтрак*|обед*|ужин*|едим|продукт*|отпуск*|годовщин*|кажд*|\
    понедельникам|вторникам|средам|четвергам|пятницам|субботам|воскресеньям|выходным";

fn is_delicate(text: &str, others: &[Person]) -> bool {
    is_secret(text) || is_for_partner(text, others) || Words::of(text).contain(DELICATE)
}

/// Whether a text names a partner, or one of the `others` in the family.
fn is_for_partner(text: &str, others: &[Person]) -> bool {
    let words = Words::of(text);
    words.contain(PARTNER) || others.iter().any(|other| words.name(&other.name))
}

/// Whether a text speaks of a gift, a surprise or a secret.
pub fn is_secret(text: &str) -> bool {
    Words::of(text).contain(SECRETS)
}

/// `statement` is what would be shared, and `message` all that was said with it. `others` are the rest of the family.
pub fn whose_fact(statement: &str, message: &str, others: &[Person]) -> Whose {
    let words = Words::of(statement);
    let is_routine = || Routine::read(statement, Zone::UTC).is_some();
    let is_of_family = match words.contain(CHILDREN) {
        true => words.contain(NEEDS) || words.start_with("we have|у нас") || is_routine(),
        false => words.contain(US) && words.contain(HOUSEHOLD),
    };
    let is_doubtful = [SINGULAR, ELSEWHERE, OUTSIDERS].iter().any(|cues| words.contain(cues))
        || is_delicate(statement, others)
        || is_delicate(message, others);
    if is_of_family && !is_doubtful { Whose::Family } else { Whose::Own }
}

/// An event is the family's if its `request` says so, or it is the children's.
pub fn whose_event(request: &str, others: &[Person]) -> Whose {
    let words = Words::of(&request.replace("US", ""));
    let is_of_family =
        words.contain(CHILDREN) || words.contain(US) || words.contain("together|вместе");
    // «Нас с Ириной» is some other "us".
    let is_other_us = words.contain("нас с|нам с|мы с")
        && !words.contain(CHILDREN)
        && !is_for_partner(request, others);
    let is_doubtful = is_other_us
        || is_secret(request)
        || [SINGULAR, ELSEWHERE, OUTSIDERS, DELICATE].iter().any(|cues| words.contain(cues));
    if is_of_family && !is_doubtful { Whose::Family } else { Whose::Own }
}

/// Whether a purchase is better kept off the family's list.
pub fn is_private_purchase(text: &str, others: &[Person]) -> bool {
    is_secret(text) || is_for_partner(text, others) || Words::of(text).contain(PRIVATE_GOODS)
}

/// Whether a reminder that names a partner may rather be about them: «напомни жене купить цветы».
pub fn is_rather_about_them(subject: &str) -> bool {
    is_secret(subject)
        || [PRIVATE_GOODS, DELICATE].iter().any(|cues| Words::of(subject).contain(cues))
}

/// Whether "everyone" in a text may be people other than the family.
pub fn names_other_people(text: &str) -> bool {
    Words::of(text).contain(ELSEWHERE)
}

/// Whether `text` says nothing that `source` doesn't. A model has read personal memory, so it may
/// pass on to the family only words that the person has just used.
pub fn is_drawn_from(text: &str, source: &str) -> bool {
    let source = Words::of(source);
    let is_said = |word: &str| source.each().any(|said| are_forms_of_one_word(word, said));
    Words::of(text).each().all(|word| {
        is_said(word) || (word.chars().count() <= 3 && word.chars().all(char::is_alphabetic))
    })
}

/// Whether the family learns nothing from this name that the fact's own words don't tell it.
pub(super) fn may_show(name: &str, fact: &Words) -> bool {
    Words::of(name).each().all(|word| {
        fact.name(word) || Words::of(word).contain(CHILDREN) || Words::of(word).are(KINSHIP)
    })
}

#[cfg(test)]
mod tests {
    use people::{ChatId, SpaceId};
    use sanitize::Clean;

    use super::*;

    #[test]
    fn only_plain_family_matters_are_shared() {
        let anna = [Person {
            id: SpaceId(1),
            chat: SpaceId(2),
            user_id: ChatId(3),
            name: Clean::new("Anna"),
        }];
        let whose = |text| whose_fact(text, text, &anna);
        for text in [
            "Сын спит с 13 до 15",
            "У дочки аллергия на орехи",
            "My son wears size 31",
            "We go swimming every Saturday",
            "У нас кот Барсик",
            "Our flat is number 12",
        ] {
            assert_eq!(whose(text), Whose::Family, "{text}");
        }
        for text in [
            "Я работаю с 9 до 18",
            "I have migraines",
            "Сыну на день рождения подарим велосипед",
            "We have a standup every day at 10",
            "We argue every evening",
            "Мы с женой живём плохо",
            "Дочка больше любит Анну",
            "My son told me he skips school",
            "Кажется, сын курит",
            "We have known each other for years",
            "I take my son to the therapist",
            "наш сын не от него",
            "daughter failed her exam",
            "my sister has a baby due in May",
            "у Маши с работы сын болеет",
        ] {
            assert_eq!(whose(text), Whose::Own, "{text}");
        }
        assert_eq!(
            whose_fact("Our holiday is in May", "Our holiday is in May. It's a surprise!", &anna),
            Whose::Own
        );

        for (request, whose) in [
            ("schedule family dinner", Whose::Family),
            ("запиши нас с Анной в театр", Whose::Family),
            ("запиши нас с Ириной в отель", Whose::Own),
            ("schedule US visa interview", Whose::Own),
            ("запиши встречу с адвокатом по опеке над детьми", Whose::Own),
        ] {
            assert_eq!(whose_event(request, &anna), whose, "{request}");
        }
    }
}
