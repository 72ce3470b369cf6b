//! What a person has put into family memory, which a newcomer would see.

use agenda::{
    events::{self, Event},
    items::{Fields, Kind},
    shopping::{self, Good},
};
use db::Result;
use memory::{
    facts::{self, Fact},
    one_line,
};
use people::{Whose, families};
use sanitize::Clean;

use crate::{chat::Chat, items, press::Choice};

pub(super) enum Belonging {
    Fact(Box<Fact>),
    Event(Event),
    Good(Good),
}

impl Belonging {
    /// All that is this chat's person's to decide on.
    pub(super) async fn all(chat: &mut Chat) -> Result<Vec<Self>> {
        let facts = facts::in_care_of(&mut chat.tx, &chat.audience).await?;
        let mut all: Vec<_> = facts.into_iter().map(|fact| Self::Fact(Box::new(fact))).collect();
        all.extend(
            events::in_care_of(&mut chat.tx, &chat.audience).await?.into_iter().map(Self::Event),
        );
        all.extend(own_goods(chat).await?.into_iter().map(Self::Good));
        Ok(all)
    }

    /// Whole, since a consent covers only what was shown.
    pub(super) fn line(&self) -> String {
        match self {
            Self::Fact(fact) => one_line(&fact.words, usize::MAX),
            Self::Event(event) => format!("📅 {}", event.title),
            Self::Good(good) => format!("🛒 {}", good.name),
        }
    }

    /// What a consent knows it by. It changes when the words do.
    pub(super) fn identity(&self) -> String {
        let id = match self {
            Self::Fact(fact) => fact.id.0,
            Self::Event(event) => event.id.0,
            Self::Good(good) => good.id.0,
        };
        format!("{id} {}", self.line())
    }

    /// The answer that keeps this one personal.
    pub(super) fn choice(&self) -> Option<Choice> {
        match self {
            Self::Fact(fact) => Some(Choice::Fact(fact.id)),
            Self::Event(event) => Some(Choice::Event(event.id)),
            Self::Good(_) => None,
        }
    }

    /// There is no personal shopping list, so what was still to be bought becomes a task.
    pub(super) async fn keep_personal(&self, chat: &mut Chat) -> Result<()> {
        match self {
            Self::Fact(fact) => {
                facts::withhold(&mut chat.tx, &chat.audience, &chat.settings, fact.id).await?;
            }
            Self::Event(event) => {
                events::move_to(&mut chat.tx, &chat.audience, event.id, Whose::Own).await?;
            }
            Self::Good(good) => {
                shopping::remove(&mut chat.tx, &chat.audience, good.id).await?;
                if !good.is_bought {
                    let title = Clean::new(chat.texts().buy(&good.name));
                    let task = Fields { title, secret: true, ..Fields::default() };
                    items::add(chat, Kind::Task, task).await?;
                }
            }
        }
        Ok(())
    }
}

pub(super) async fn own_goods(chat: &mut Chat) -> Result<Vec<Good>> {
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    let mut goods = shopping::list(&mut chat.tx, &chat.audience).await?;
    goods.retain(|good| !others.iter().any(|other| Some(other.id) == good.author_id));
    Ok(goods)
}
