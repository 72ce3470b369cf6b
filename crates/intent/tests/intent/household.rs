//! The family of the scene "household", and how its requests are written in the tables.

use std::sync::LazyLock;

use agenda::items::{Due, Repeat};
use intent::{Deed, Family, Intent, ItemWords, Order, View, Which};
use memory::facts::household::{Kin, introduced};
use people::{ChatId, Person, SpaceId};
use sanitize::Clean;
use when::Schedule;

use crate::summary::{item, plain};

/// Tom (1) is the partner, Дмитрий (2) and Jake (3) are not known as anything, and Оля (4) is the mother.
pub(crate) static FAMILY: LazyLock<Family> = LazyLock::new(|| {
    let mut family = crate::family();
    family.others.extend([("Jake", 3), ("Оля", 4)].map(|(name, id)| Person {
        id: SpaceId(id),
        chat: SpaceId(id),
        user_id: ChatId(id),
        name: Clean::new(name),
    }));
    family.relations = [(Kin::Partner, Some(SpaceId(1))), (Kin::Mother, Some(SpaceId(4)))].into();
    family.dependants = introduced("we have a daughter Mia, a baby Маша and a dog Biscuit");
    family
});

pub(crate) fn summary(intent: &Intent) -> Option<String> {
    Some(match intent {
        Intent::AddChore(words, doers) => format!("chore {} {}", plain(doers), task(words)),
        Intent::AddItem(_, words) if words.repeat.is_some() => format!("Task {}", task(words)),
        Intent::Dose(words, at) => format!("dose {words} @{}", at.format("%m-%d %H:%M")),
        Intent::Change(Which::Due(done), Order::Done) => format!("did {}", deed(done)),
        Intent::Show(View::Card(one)) => format!("card {}", one.name),
        Intent::Show(View::Record { who, deed: done }) => {
            format!("record {}: {}", who.as_deref().unwrap_or("we"), deed(done))
        }
        Intent::Show(View::Doses { who, what }) => {
            format!(
                "doses {}: {}",
                who.as_deref().unwrap_or("me"),
                what.as_deref().unwrap_or("any")
            )
        }
        _ => return None,
    })
}

fn deed(deed: &Deed) -> String {
    format!("{} {}", deed.verbs.first().map_or("*", String::as_str), deed.object).trim().to_owned()
}

fn task(words: &ItemWords) -> String {
    let hour = match words.due {
        Some(Due::At(at)) => at.format(" %H:%M").to_string(),
        _ => String::new(),
    };
    let repeat = match &words.repeat {
        Some(Repeat::On(schedules)) => match &schedules[..] {
            [Schedule::Series(series)] => {
                format!(" {:?}", series.rule()).split(" {").take(1).collect()
            }
            _ => " On".to_owned(),
        },
        Some(interval) => format!(" {interval:?}"),
        None => String::new(),
    };
    format!("{}{hour}{repeat}", item(words))
}
