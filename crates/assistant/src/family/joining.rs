//! Joining a family. The guest is asked first and then each member; each sees what would become shared.

use std::collections::HashMap;

use agenda::{events, shopping};
use db::Result;
use memory::{
    actions::{Object, Verb},
    facts, one_line,
};
use people::{
    Whose,
    families::{self, Request, RequestId},
};

use super::{
    belongings::{Belonging, own_goods},
    name, names, refresh_readers,
};
use crate::{
    chat::Chat,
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
    let shared = Belonging::all(chat).await?;
    let identities: Vec<_> = shared.iter().map(Belonging::identity).collect();
    let listed =
        Choice::Listed(request.note_listing(&mut chat.tx, &chat.audience, &identities).await?);

    let guest = match request.guest.name.is_empty() {
        true => name(&request.guest),
        false => format!("{} ({})", name(&request.guest), request.guest.user_id),
    };
    let mut lines = vec![
        if is_guest { t.join_family_of(names(&request.hosts)) } else { t.wants_to_join(guest) },
        t.what_family_means(),
    ];
    lines.push(if shared.is_empty() { t.nothing_to_share() } else { t.would_be_shared() });
    lines.extend(shared.iter().map(|thing| format!("• {}", thing.line())));
    let one_by_one = shared.iter().filter_map(|thing| {
        Some([(format!("🔒 {}", one_line(&thing.line(), 300)), press(thing.choice()?))])
    });
    let agree = match shared.is_empty() {
        true => vec![(t.agree(), press(listed))],
        false => vec![
            (t.agree_and_share(), press(listed)),
            (t.agree_keeping_mine(), press(Choice::KeepAll)),
        ],
    };
    Ok(Reply::lines(lines)
        .rows(agree.into_iter().map(|button| [button]))
        .row([(t.decline(), press(Choice::No))])
        .rows(one_by_one.take(MOST_BUTTONS))
        .leaving(Trace::Heading))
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
        _ if is_taken => {}
        // Nothing tells what that question showed, so it is asked again.
        Choice::Share if !Belonging::all(chat).await?.is_empty() => {}
        Choice::Listed(_) | Choice::Share | Choice::KeepAll => {
            let listing = if let Choice::Listed(listing) = choice { Some(listing) } else { None };
            request.agree(&mut chat.tx, &chat.audience, listing).await?;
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
    let mut unshown = HashMap::new();
    for person in request.everyone() {
        let home = chat.visit(person).await?;
        unshown.insert(person.id, keep_rest_personal(chat, request).await?);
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
        memory::preferences::spread_zone(&mut chat.tx, &joined, &chat.settings).await?;
    }
    chat.come_back(home);
    chat.reload().await?;

    let members = families::members(&mut chat.tx, &chat.audience).await?;
    let news = |chat: &Chat| {
        let zone = (!chat.standing.zone_is_chosen)
            .then(|| Reply::new(chat.texts().zone_assumed(chat.standing.zone)));
        let kept = unshown.get(&chat.audience.own()).filter(|count| **count > 0);
        Reply::new(chat.texts().now_a_family(families::public_id(&members), names(&members)))
            .then_maybe(kept.map(|count| Reply::new(chat.texts().unshown_kept_personal(count))))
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

/// Makes personal all that the person's consent doesn't cover. Returns how much of it they may
/// think shared: they chose to share, and it was added or reworded after they were asked.
async fn keep_rest_personal(chat: &mut Chat, request: &Request) -> Result<usize> {
    let consent = request.consent_of(&mut chat.tx, &chat.audience).await?;
    let mut kept = 0;
    // First, or taking a fact back would bring back an older one that it had replaced.
    facts::withdraw_history(&mut chat.tx, &chat.audience).await?;
    for thing in Belonging::all(chat).await? {
        if !consent.covers(&thing.identity()) {
            thing.keep_personal(chat).await?;
            kept += 1;
        }
    }
    Ok(if request.choice_of(chat.audience.own()) == Some(true) { kept } else { 0 })
}
