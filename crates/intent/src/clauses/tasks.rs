//! Several tasks after one opening: "add task send the cards, return the parcel, book a haircut".

use agenda::items::Kind;

use crate::{
    Intent, ItemWords, Parse, Request, Rule, Scene,
    cutting::tidy,
    lexicon::{ADDING_A_TASK, ADDING_TASKS, JOINING, PLEASE},
};

const MAX_TASKS: usize = 20;
/// After an opening for one task, two things to do may be its steps: "call the bank, check the rate".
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
