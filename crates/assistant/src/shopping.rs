//! Reads requests about shopping from plain words.

mod edits;
mod list;
mod purchases;

use agenda::{
    items::Kind,
    shopping::{self, Good, GoodId, LONGEST_NAME, MOST_TO_BUY},
};
use db::Result;
pub(crate) use edits::{Purchase, as_dated_task, follow_edit, rename};
pub(crate) use list::{add, press, remove, take_back, withdraw_news};
use memory::{Words, facts::sharing::Verdict};
pub(crate) use purchases::{judge, place, share};
use sanitize::Clean;

use crate::{chat::Chat, command::after, items, reply::Reply};

const ADDING: &str = "add to the shopping list|add to shopping list|add to our shopping list|add to my shopping list|shopping list:|\
    we need to buy|i need to buy|need to buy|we are out of|we're out of|we’re out of|buy|\
    добавь в список покупок|добавить в список покупок|добавь в покупки|в список покупок|список покупок:|добавь в общий список|в общий список|надо купить|нужно купить|\
    купи|купите|купить|докупи|докупить";
const ADDING_AFTER: [&str; 15] = [
    " to the list",
    " в список",
    " to the shopping list",
    " to shopping list",
    " to our shopping list",
    " to my shopping list",
    " on the shopping list",
    " в список покупок",
    " в покупки",
    " on our shopping list",
    " to our list",
    " to the family list",
    " to the grocery list",
    " в общий список",
    " в наш список",
];
const REMOVING_AFTER: [&str; 4] =
    [" from the shopping list", " from shopping list", " из списка покупок", " из покупок"];
/// These may mean another list, so they count only for things that are named and on this one.
const REMOVING_BY_NAME: [&str; 3] = [" from the list", " off the list", " из списка"];
const CLEARING: &str = "clear the shopping list|clear shopping list|clear our shopping list|clear my shopping list|\
    empty the shopping list|очисти список покупок|очистить список покупок";
const CROSSING_OUT: &str = "cross off|cross out|tick off|вычеркни";
const ALSO: &str = "and also|and|also|plus|а еще|и еще|еще|и";
/// These open ordinary talk too, so a model has them if there is one.
const HINTING: &str = "we need more|we need|we ran out of|add to the list|добавь в список|\
    у нас закончился|у нас закончилась|у нас закончилось|у нас закончились|закончился|закончилась|закончилось|закончились|\
    кончился|кончилась|кончилось|кончились";
/// After a hint, these show that no goods are meant.
const NO_GOODS: &str = "to|a|an|the|i|you|we|he|she|it|they|that|this|then|is|are|how|why|when|where|who|so|now|not|no|yes|ok|\
    thanks|help|time|money|sleep|rest|space|я|ты|вы|мы|он|она|они|это|все|так|как|где|когда|почему|не|нет|да|вот|раз|ладно|спасибо|\
    задач|дел|идей|гостей|время|деньги|силы|терпение|урок*|заняти*|отпуск|каникулы|фильм|день|работа|встреча|дождь";
const MOST_WORDS_IN_HINTED_NAME: usize = 3;
const BOUGHT: &str = "i have bought|i've bought|i bought|we bought|bought|i got|got|я купил|я купила|мы купили|купил|купила|купили|взял|взяла";
/// With these it is a question, a wish or a figure of speech.
const NO_LIST: &str = "what|which|whether|should|would|buy or|out of time|out of luck|out of ideas|out of money|out of here|\
    бы|ли|что|какой|какую|купить или|стоит";
const REASONS: [&str; 8] =
    [", а то ", " а то ", ", но ", ", потому ", ", чтобы ", ", but ", " because ", ", so "];
/// More words than this are a sentence about buying.
const MOST_WORDS_IN_NAME: usize = 7;

/// `None` if the message is not about the list.
pub(crate) async fn typed(
    chat: &mut Chat,
    message: &str,
    follows_addition: bool,
) -> Result<Option<Reply>> {
    let Some(text) = request_in(message) else { return Ok(None) };
    if let Some(goods) = after(text, BOUGHT) {
        // "Got it" and "I got home" open the same way.
        return match purchases::has_everyday_goods(&split(goods)) {
            true => settle_unless_closed(chat, goods, false).await,
            false => settle(chat, goods, false).await,
        };
    }
    if let Some(goods) = after(text, CROSSING_OUT) {
        return settle_unless_closed(
            chat,
            before(goods, &REMOVING_BY_NAME).unwrap_or(goods),
            false,
        )
        .await;
    }
    if Words::of(text).are(CLEARING) {
        let cleared = settle_unless_closed(chat, "everything", true).await?;
        return Ok(cleared.or_else(|| Some(Reply::new(chat.texts().nothing_to_buy()))));
    }
    let removed = after(text, "remove|delete|take|убери|удали").and_then(|rest| {
        let by_name =
            before(rest, &REMOVING_BY_NAME).or(after(rest, "из списка покупок|из списка"));
        before(rest, &REMOVING_AFTER)
            .or(by_name.filter(|goods| !Words::of(goods).contain("everything|all|все")))
    });
    if let Some(goods) = removed {
        return settle_unless_closed(chat, goods, true).await;
    }
    let Some(addition) = Addition::read(chat, message, follows_addition) else { return Ok(None) };
    let verdicts = purchases::judge(chat, &addition.names, message).await?;
    if addition.has_a_day(chat) && !verdicts.contains(&Verdict::Vetoed) {
        return items::add_typed(chat, Kind::Task, &chat.texts().buy(addition.goods))
            .await
            .map(Some);
    }
    purchases::place(chat, &addition.names, &verdicts).await.map(Some)
}

/// The message without its courtesy and its reason. `None` for a question or a figure of speech.
fn request_in(message: &str) -> Option<&str> {
    let text = after(message, "please|пожалуйста").unwrap_or(message).trim_end_matches(['.', '!']);
    (!text.ends_with('?') && !Words::of(text).contain(NO_LIST)).then(|| before_reason(text))
}

/// A request to buy something.
struct Addition<'a> {
    goods: &'a str,
    names: Vec<Clean>,
    names_the_list: bool,
}

impl<'a> Addition<'a> {
    fn read(chat: &Chat, message: &'a str, follows_addition: bool) -> Option<Self> {
        let text = request_in(message)?;
        let more = after(text, ALSO);
        let text = more.unwrap_or(text);
        let hinted = after(text, HINTING)
            .or(more.filter(|_| follows_addition))
            .filter(|goods| chat.settings.model.is_none() && are_plainly_goods(goods));
        let named = after(text, "add|put|добавь|добавить|запиши")
            .and_then(|rest| before(rest, &ADDING_AFTER));
        let goods = named.or_else(|| after(text, ADDING)).or(hinted)?;
        let names = split(goods);
        let are_names =
            names.iter().all(|name| name.split_whitespace().count() <= MOST_WORDS_IN_NAME);
        (are_names && !names.is_empty()).then_some(Self {
            goods,
            names,
            names_the_list: named.is_some(),
        })
    }

    /// What has a day is a task.
    fn has_a_day(&self, chat: &Chat) -> bool {
        !self.names_the_list && when::find_due(self.goods, chat.moment()).is_ok()
    }
}

fn are_plainly_goods(goods: &str) -> bool {
    !Words::of(goods).contain(NO_GOODS)
        && !when::mentions_time(goods)
        && split(goods)
            .iter()
            .all(|name| name.split_whitespace().count() <= MOST_WORDS_IN_HINTED_NAME)
}

fn before_reason(text: &str) -> &str {
    REASONS
        .iter()
        .filter_map(|reason| text.find(reason))
        .min()
        .map_or(text, |end| text[..end].trim_end_matches(','))
}

fn before<'a>(text: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
        let (rest, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
        (end.to_lowercase() == *ending).then_some(rest)
    })
}

/// At commas, line ends and "and"; the commas of «2,5%» and «сок, который…» part nothing.
fn split(goods: &str) -> Vec<Clean> {
    let chars: Vec<char> = goods.chars().collect();
    let is_digit = |index: Option<usize>| {
        index.and_then(|index| chars.get(index)).is_some_and(char::is_ascii_digit)
    };
    let is_decimal = |index: usize| is_digit(index.checked_sub(1)) && is_digit(Some(index + 1));
    let opens_clause = |index: usize| {
        Words::of(&chars.iter().skip(index).take(12).collect::<String>())
            .start_with("котор*|the one")
    };
    let lines: String = chars
        .iter()
        .enumerate()
        .map(|(index, c)| {
            if *c == ';' || (*c == ',' && !is_decimal(index) && !opens_clause(index)) {
                '\n'
            } else {
                *c
            }
        })
        .collect();
    let names = lines.lines().flat_map(|line| {
        let words: Vec<_> = line
            .split_whitespace()
            .filter(|word| {
                !Words::of(word).are("please|пожалуйста|еще|also|some")
                    && !["-", "•", "*"].contains(word)
            })
            .collect();
        words
            .split(|word| *word == "&" || Words::of(word).are("and|и|а"))
            .map(|name| name.join(" "))
            .collect::<Vec<_>>()
    });
    names
        .filter(|name| name.contains(char::is_alphanumeric))
        .map(|name| Clean::new(name).truncated(LONGEST_NAME))
        .collect()
}

/// `/shopping`, with or without things to add. To name the list so is as good as its Share button.
pub(crate) async fn command(chat: &mut Chat, goods: &str) -> Result<Reply> {
    if goods.is_empty() { list::show(chat).await } else { add(chat, &split(goods)).await }
}

/// In a closed group, what is not found may well be on the family's list.
async fn settle_unless_closed(
    chat: &mut Chat,
    goods: &str,
    is_removal: bool,
) -> Result<Option<Reply>> {
    match settle(chat, goods, is_removal).await? {
        None => chat.closed_notice().await,
        settled => Ok(settled),
    }
}

/// Ticks the named things off, or removes them. `None` if the list has none of them.
pub(crate) async fn settle(
    chat: &mut Chat,
    goods: &str,
    is_removal: bool,
) -> Result<Option<Reply>> {
    let all = shopping::list(&mut chat.tx, &chat.audience).await?;
    let but =
        after(goods, "everything except|everything but|all except|all but|все, кроме|все кроме");
    let (mut ids, mut unknown) = (Vec::new(), Vec::new());
    for name in split(but.unwrap_or(goods)).into_iter().take(MOST_TO_BUY) {
        // Postgres doesn't stem «яиц» as it does «яйца».
        match shopping::find(&mut chat.tx, &chat.audience, &Clean::new(name.replace("яиц", "яйца")))
            .await?
            .or_else(|| in_another_case(&all, &name))
        {
            Some(id) => ids.push(id),
            None => unknown.push(name.into_string()),
        }
    }
    if (but.is_some() && unknown.is_empty())
        || Words::of(goods).are("everything|it all|all|все|все по списку")
    {
        (ids, unknown) =
            (all.iter().map(|good| good.id).filter(|id| !ids.contains(id)).collect(), Vec::new());
    } else if but.is_some() {
        return Ok(None);
    }
    list::settle(chat, ids, &unknown, is_removal).await
}

/// Postgres gives «сметану» and «сметаны» different stems.
fn in_another_case(all: &[Good], name: &str) -> Option<GoodId> {
    let stems = |name: &str| -> Vec<String> {
        let stem =
            |word: &str| word.trim_end_matches(['а', 'я', 'у', 'ю', 'ы', 'и', 'е', 'о']).to_owned();
        Words::of(name).each().map(stem).collect()
    };
    let said = stems(name);
    all.iter().find(|good| !good.is_bought && stems(&good.name) == said).map(|good| good.id)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_parted_as_people_write_it() {
        let cases: [(&str, &[&str]); 4] = [
            ("сок, который любит Миша, хлеб", &["сок, который любит Миша", "хлеб"]),
            ("молоко 2,5%, яйца и хлеб", &["молоко 2,5%", "яйца", "хлеб"]),
            ("some milk, eggs, and bread please", &["milk", "eggs", "bread"]),
            ("- сыр\r\n- чай; соль", &["сыр", "чай", "соль"]),
        ];
        for (text, names) in cases {
            assert_eq!(split(text), names, "{text}");
        }
    }

    #[test]
    fn fuzz_each_name_is_one_short_line() {
        let samples = [
            "молоко 2,5%, хлеб и ещё яйца в список, а то кончились",
            "- milk & eggs;\n• some tea to the list",
        ];
        fuzzer::Fuzzer::text(samples).run(|text| {
            let goods = before_reason(text);
            let goods = before(goods, &ADDING_AFTER).unwrap_or(goods);
            assert!(text.starts_with(goods));
            let names = split(goods);
            assert!(
                names.iter().all(|name| (1..=LONGEST_NAME).contains(&name.chars().count())
                    && !name.contains('\n'))
            );
            !names.is_empty()
        });
    }
}
