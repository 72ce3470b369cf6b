//! Joining a family. The guest is asked first and then each member; each sees what would become shared.

use agenda::{
    events,
    items::{Fields, Kind},
    shopping::{self, Good},
};
use db::Result;
use memory::{
    actions::{Object, Verb},
    facts, one_line,
};
use people::{
    Whose,
    families::{self, Request, RequestId},
};

use super::{name, names, refresh_readers};
use crate::{
    chat::Chat,
    items,
    press::{Choice, OnFamily, Press},
    reply::{Reply, Trace},
};

/// Each of the first so many has a button that keeps it personal. All are listed.
const MOST_BUTTONS: usize = 20;

/// The question of the oldest request that waits for this person's answer.
pub(crate) async fn waiting_request(chat: &mut Chat) -> Result<Option<Reply>> {
    let requests = Request::to_show(&mut chat.tx, &chat.audience).await?;
    match requests.iter().find(|request| request.choice_of(chat.audience.own()).is_none()) {
        Some(request) => ask(chat, request).await.map(Some),
        None => Ok(None),
    }
}

async fn ask(chat: &mut Chat, request: &Request) -> Result<Reply> {
    let (t, is_guest) = (chat.texts(), request.guest.id == chat.audience.own());
    let press = |choice| Press::Family(OnFamily::Join(request.id, choice));
    if is_guest && !families::others(&mut chat.tx, &chat.audience).await?.is_empty() {
        return Ok(Reply::new(t.leave_yours_first(names(&request.hosts)))
            .row([(t.cancel(), press(Choice::No))]));
    }
    let facts = facts::in_care_of(&mut chat.tx, &chat.audience).await?;
    let events = events::in_care_of(&mut chat.tx, &chat.audience).await?;
    let goods = own_goods(chat).await?;
    let mut shared: Vec<_> = facts
        .iter()
        .map(|fact| (one_line(&fact.words, 300), Some(Choice::Fact(fact.id))))
        .collect();
    shared.extend(
        events.iter().map(|event| (format!("📅 {}", event.title), Some(Choice::Event(event.id)))),
    );
    shared.extend(goods.iter().map(|good| (format!("🛒 {}", good.name), None)));

    let guest = match request.guest.name.is_empty() {
        true => name(&request.guest),
        false => format!("{} ({})", name(&request.guest), request.guest.user_id),
    };
    let mut lines = vec![
        if is_guest { t.join_family_of(names(&request.hosts)) } else { t.wants_to_join(guest) },
        t.what_family_means(),
    ];
    lines.push(if shared.is_empty() { t.nothing_to_share() } else { t.would_be_shared() });
    lines.extend(shared.iter().map(|(words, _)| format!("• {words}")));
    let one_by_one = shared
        .iter()
        .filter_map(|(words, choice)| Some([(format!("🔒 {words}"), press((*choice)?))]));
    let agree = match shared.is_empty() {
        true => vec![(t.agree(), press(Choice::Share))],
        false => vec![
            (t.agree_and_share(), press(Choice::Share)),
            (t.agree_keeping_mine(), press(Choice::KeepAll)),
        ],
    };
    Ok(Reply::lines(lines)
        .rows(agree.into_iter().map(|button| [button]))
        .row([(t.decline(), press(Choice::No))])
        .rows(one_by_one.take(MOST_BUTTONS))
        .leaving(Trace::Heading))
}

async fn own_goods(chat: &mut Chat) -> Result<Vec<Good>> {
    let others = families::others(&mut chat.tx, &chat.audience).await?;
    let mut goods = shopping::list(&mut chat.tx, &chat.audience).await?;
    goods.retain(|good| !others.iter().any(|other| Some(other.id) == good.author_id));
    Ok(goods)
}

pub(super) async fn decide(
    chat: &mut Chat,
    id: RequestId,
    choice: Choice,
) -> Result<Option<Reply>> {
    let (t, me) = (chat.texts(), chat.audience.own());
    let requests = Request::all_of(&mut chat.tx, &chat.audience).await?;
    let Some(mut request) = requests.into_iter().find(|request| request.id == id) else {
        return Ok(Some(Reply::new(t.request_is_over())));
    };
    let is_guest = request.guest.id == me;
    let has_agreed = request.choice_of(me).is_some();
    let is_taken = is_guest && !families::others(&mut chat.tx, &chat.audience).await?.is_empty();
    match choice {
        Choice::No => return decline(chat, &request).await.map(Some),
        _ if has_agreed => return Ok(None),
        _ if request.hosts.len() >= families::MOST_MEMBERS => {
            return Ok(Some(Reply::new(t.family_is_full(families::MOST_MEMBERS))));
        }
        Choice::Fact(fact) => {
            facts::withhold(&mut chat.tx, &chat.audience, &chat.settings, fact).await?
        }
        Choice::Event(event) => {
            drop(events::move_to(&mut chat.tx, &chat.audience, event, Whose::Own).await?)
        }
        Choice::Share | Choice::KeepAll if is_taken => {}
        Choice::Share | Choice::KeepAll => {
            request.agree(&mut chat.tx, &chat.audience, choice == Choice::Share).await?;
            return go_on(chat, &request).await.map(Some);
        }
    }
    ask(chat, &request).await.map(Some)
}

async fn decline(chat: &mut Chat, request: &Request) -> Result<Reply> {
    request.close(&mut chat.tx).await?;
    let (me, were_hosts_asked) =
        (chat.audience.own(), request.choice_of(request.guest.id).is_some());
    for person in request.everyone().filter(|person| person.id != me && were_hosts_asked) {
        let home = chat.visit(person).await?;
        chat.mention(Reply::new(chat.texts().joining_declined(name(&request.guest)))).await?;
        chat.come_back(home);
    }
    Ok(Reply::new(chat.texts().cancelled()))
}

/// After one more consent.
async fn go_on(chat: &mut Chat, request: &Request) -> Result<Reply> {
    let waited_for: Vec<_> = request
        .everyone()
        .filter(|person| request.choice_of(person.id).is_none())
        .cloned()
        .collect();
    if waited_for.is_empty() {
        return join(chat, request).await;
    }
    let is_guest = request.guest.id == chat.audience.own();
    for host in waited_for.iter().filter(|_| is_guest) {
        let home = chat.visit(host).await?;
        let question = ask(chat, request).await?;
        chat.mention(question).await?;
        chat.come_back(home);
    }
    let withdraw = Press::Family(OnFamily::Join(request.id, Choice::No));
    Ok(Reply::new(chat.texts().waiting_for(names(&waited_for)))
        .row([(chat.texts().cancel(), withdraw)]))
}

async fn join(chat: &mut Chat, request: &Request) -> Result<Reply> {
    let home = chat.visit(&request.guest).await?;
    // Since they agreed, someone may have joined the guest's own family.
    let is_alone = families::others(&mut chat.tx, &chat.audience).await?.is_empty();
    chat.come_back(home);
    if !is_alone {
        return decline(chat, request).await;
    }
    for person in request.everyone() {
        let home = chat.visit(person).await?;
        facts::withdraw_history(&mut chat.tx, &chat.audience).await?;
        if request.choice_of(person.id) == Some(false) {
            keep_all_personal(chat).await?;
        }
        chat.come_back(home);
    }

    let home = chat.visit(&request.guest).await?;
    let goods = own_goods(chat).await?;
    if let Some(joined) = request.fulfil(&mut chat.tx, &chat.audience).await? {
        facts::carry_over(&mut chat.tx, &chat.audience, &joined, &chat.settings, true).await?;
        events::carry_over(&mut chat.tx, &chat.audience, &joined, true).await?;
        for good in goods.iter().filter(|good| !good.is_bought) {
            shopping::add(&mut chat.tx, &joined, &good.name).await?;
        }
        families::dissolve_if_empty(&mut chat.tx, &chat.audience).await?;
        refresh_readers(chat, &joined).await?;
    }
    chat.come_back(home);
    chat.reload().await?;

    let members = families::members(&mut chat.tx, &chat.audience).await?;
    let news = |chat: &Chat| {
        let zone = (!chat.standing.zone_is_chosen)
            .then(|| Reply::new(chat.texts().zone_assumed(chat.standing.zone)));
        Reply::new(chat.texts().now_a_family(families::public_id(&members), names(&members)))
            .then_maybe(zone)
    };
    for other in families::others(&mut chat.tx, &chat.audience).await? {
        let home = chat.visit(&other).await?;
        chat.mention(news(chat)).await?;
        chat.come_back(home);
    }
    chat.did(Verb::Added, Object::Family, 0, &name(&request.guest)).await?;
    Ok(news(chat))
}

/// There is no personal shopping list, so what was still to be bought becomes tasks.
async fn keep_all_personal(chat: &mut Chat) -> Result<()> {
    for fact in facts::in_care_of(&mut chat.tx, &chat.audience).await? {
        facts::withhold(&mut chat.tx, &chat.audience, &chat.settings, fact.id).await?;
    }
    for event in events::in_care_of(&mut chat.tx, &chat.audience).await? {
        events::move_to(&mut chat.tx, &chat.audience, event.id, Whose::Own).await?;
    }
    for good in own_goods(chat).await? {
        shopping::remove(&mut chat.tx, &chat.audience, good.id).await?;
        if !good.is_bought {
            let title = sanitize::Clean::new(chat.texts().buy(&good.name));
            items::add(chat, Kind::Task, Fields { title, secret: true, ..Fields::default() })
                .await?;
        }
    }
    Ok(())
}
