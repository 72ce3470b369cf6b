//! Several tasks after one opening: "add task send the cards, return the parcel, book a haircut".

use agenda::items::Kind;
use memory::facts::household::is_person;
use sanitize::Clean;
use words::Words;

use crate::{
    Intent, ItemWords, Parse, Request, Rule, Scene,
    cutting::tidy,
    hurried::{
        cues::{BEFORE_A_NOUN, FIRST_STEP, NEXT_STEP, VERB_OR_NOUN},
        tasks::verb_in,
    },
    lexicon::{ADDING_A_TASK, ADDING_TASKS, JOINING, PLEASE, PRONOUN},
};

const MAX_TASKS: usize = 20;
/// After an opening for one task, two things to do with a mere comma may be its steps: "call the bank, check the rate".
pub(crate) const MIN_UNANNOUNCED: usize = 3;

/// `None` unless commas or lines part the words into tasks.
pub(crate) fn read(text: &str, scene: &Scene) -> Option<Parse> {
    let text = PLEASE.skip(text);
    let announced = ADDING_TASKS.after(text);
    let all = announced.or_else(|| ADDING_A_TASK.after(text))?;
    let titles = all.split(['\n', ';']).flat_map(|line| line.split(", "));
    let titles = titles.map(|title| JOINING.skip(tidy(title))).filter(|title| !title.is_empty());
    let titles = Vec::from_iter(titles.take(MAX_TASKS + 1));
    let are_tasks = match announced {
        Some(_) => !titles.is_empty(),
        None => {
            titles.len() >= MIN_UNANNOUNCED && titles.iter().all(|title| when::is_errand(title))
        }
    };
    (are_tasks && titles.len() <= MAX_TASKS && !text.ends_with('?')).then_some(())?;
    let requests = titles.into_iter().map(|title| {
        let item = Some(ItemWords::read(Kind::Task, title, scene.moment))
            .filter(|item| item.title.is_some())?;
        Some(Request::new(Intent::AddItem(Kind::Task, item), Rule::PlainCommand, title))
    });
    let requests = requests.collect::<Option<_>>()?;
    Some(Parse { rule: Rule::Several, requests, unread: Vec::new(), is_tentative: false })
}

/// Makes a task of each thing to do that "and" joins in a title: "book the MOT and pay the window cleaner".
pub(crate) fn part_titles(parse: &mut Parse) {
    let count = parse.requests.len();
    parse.requests = std::mem::take(&mut parse.requests).into_iter().flat_map(parted).collect();
    if parse.requests.len() > count {
        parse.rule = Rule::Several;
    }
}

fn parted(request: Request) -> Vec<Request> {
    let (Intent::AddItem(Kind::Task, item) | Intent::AddChore(item, _)) = &request.intent else {
        return vec![request];
    };
    let title = item.title.as_deref().unwrap_or_default();
    let titles = things_to_do(title);
    // A day at either end is for them all. One from the middle is for the task that it stood in.
    let dated = match titles[..] {
        _ if request.rule == Rule::Command || titles.len() < 2 => return vec![request],
        _ if item.due.is_none() || request.words.contains(title) => None,
        // The title is not as it was typed, so nothing shows where the day stood.
        _ if !titles.iter().all(|one| request.words.contains(one)) => None,
        [first, _] => Some(usize::from(!request.words.contains(&title[first.len()..]))),
        _ => return vec![request],
    };
    let with_title = |(place, title): (usize, &str)| {
        let mut one = request.clone();
        if let Intent::AddItem(_, item) | Intent::AddChore(item, _) = &mut one.intent {
            item.title = Some(Clean::new(title));
            if dated.is_some_and(|dated| dated != place) {
                (item.due, item.repeat) = (None, None);
            }
        }
        one
    };
    titles.into_iter().enumerate().map(with_title).collect()
}

fn things_to_do(title: &str) -> Vec<&str> {
    let (mut all, mut rest) = (Vec::new(), title);
    let is_first = |words: &str| {
        words.contains(' ') && verb_in(words).is_some_and(|verb| !FIRST_STEP.is(verb))
    };
    while all.len() < MAX_TASKS
        && !title.contains(['"', '«', '“'])
        && let Some((head, next)) = JOINING
            .splits(rest)
            .take(MAX_TASKS)
            .find(|(head, next)| is_first(head) && stands_alone(next))
    {
        all.push(tidy(head));
        rest = next;
    }
    all.push(rest);
    all
}

/// Whether the words open with a verb and its own object, and are no step of what precedes them.
fn stands_alone(words: &str) -> bool {
    let Some((verb, object)) = words.split_once(' ') else { return false };
    // "Pay the gas and phone bills".
    let is_verb = !VERB_OR_NOUN.is(verb)
        || BEFORE_A_NOUN.strip(object).is_some()
        || object.split(' ').next().is_some_and(is_person);
    verb_in(verb).is_some() && is_verb && !NEXT_STEP.is(verb) && !Words::of(object).contain(PRONOUN)
}
