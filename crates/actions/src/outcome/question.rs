//! What has to be asked before an action can go on.

use agenda::{
    events::EventId, goods::Good, items::Kind, lists::List, mentions::Mention, reminders::Reminder,
    subscriptions::Subscription,
};
use chrono::{DateTime, NaiveDate, Utc};
use intent::{Family, Order, Reach};
use memory::{
    facts::Fact,
    forgetting::{Matches, Target},
};
use people::{
    Person,
    families::{ListingId, RequestId},
};
use sanitize::Clean;
use when::Edit;

use super::Shown;
use crate::{CalendarFile, Difference, EventDraft, Goal, Thing, WhomQuestion, tools::Proposal};

#[allow(clippy::large_enum_variant, reason = "an outcome holds it in a box")]
pub enum TimeQuestion {
    /// The words left a doubt.
    Doubt(Goal, when::Question),
    /// An event has its day, but no hour.
    EventHour(EventDraft),
    /// A new time for the thing shown.
    New(Goal, Shown),
}

#[allow(clippy::large_enum_variant, reason = "an outcome holds it in a box")]
pub enum Choice {
    /// The first of the things that the `order` may be for.
    Things {
        first: Vec<(Thing, Shown)>,
        total: usize,
        order: Order,
    },
    /// `subject` is what the addressee would see. `has_left` if the last answer named a former member.
    Whom {
        question: WhomQuestion,
        family: Family,
        subject: Option<Clean>,
        has_left: bool,
    },
    /// Which occurrences of a series are to get the `edit` or, with none, to go.
    Reach {
        thing: Thing,
        shown: Option<Shown>,
        edit: Option<Edit>,
        next: NaiveDate,
        reaches: Vec<Reach>,
    },
    /// An item of this kind needs its title.
    Title(Kind),
    ListName,
    /// What is to go on this list.
    Entries(List),
    /// Which of these entries is to be ticked, or removed.
    Goods {
        fitting: Vec<Good>,
        is_removal: bool,
    },
    /// Which of these members is to do a task that is the speaker's own so far. They may be this relation.
    Doer {
        task: agenda::items::ItemId,
        members: Vec<Person>,
        kin: Option<memory::facts::household::Kin>,
    },
}

pub enum Confirmation {
    Plan(Box<Proposal>),
    /// The entries would reach others, and may be a secret.
    AddGoods(List, Vec<Clean>),
    /// "All" or a plural. `left_out` more fit than can be shown.
    Each {
        shown: Vec<Shown>,
        orders: Vec<(Thing, Order)>,
        left_out: usize,
    },
    /// Whether all its entries are to go.
    Clear(super::ListView),
    /// Whether the guest is family.
    Invite,
    Forget {
        target: Target,
        matches: Matches,
        on_agenda: Vec<Mention>,
    },
    MoveToZone(ZoneMoves),
    Notion(sync::Question),
    Join(JoinQuestion),
    Leave,
    CalendarFile {
        file: CalendarFile,
        difference: Difference,
        may_share: bool,
    },
    Subscribe {
        offered: Subscription,
        may_share: bool,
    },
}

/// What a new zone concerns.
pub struct ZoneMoves {
    /// The words of each thing that was set under an assumed zone, and when it would come in the
    /// new one. That is `None` if the hour has passed there, so that it can't be moved.
    pub misread: Vec<(String, Option<DateTime<Utc>>)>,
    /// The other series that keep another zone's clock.
    pub series: Vec<Reminder>,
}

pub struct JoinQuestion {
    pub request: RequestId,
    pub guest: Person,
    pub hosts: Vec<Person>,
    /// What would become shared, and the listing that a consent names. `None` for a guest who has
    /// to leave their own family first.
    pub shared: Option<(Vec<Belonging>, ListingId)>,
}

/// What a person has put into family memory, which a newcomer would see.
pub enum Belonging {
    Fact(Box<Fact>),
    /// With all its words.
    Event(EventId, Clean),
    Good(Good),
    /// A named one, with their entries.
    List(List, Vec<Good>),
    Calendar(Subscription),
}

impl Belonging {
    /// Whole, since a consent covers only what was shown.
    pub fn line(&self) -> String {
        match self {
            Self::Fact(fact) => memory::one_line(&fact.words, usize::MAX),
            Self::Event(_, title) => format!("📅 {title}"),
            Self::Calendar(calendar) => format!("🔗 {}", calendar.name),
            Self::List(list, entries) => {
                format!(
                    "📝 {}: {}",
                    list.name,
                    Vec::from_iter(entries.iter().map(|good| good.name.as_str())).join(", ")
                )
            }
            Self::Good(good) => format!("🛒 {}", good.name),
        }
    }
}
