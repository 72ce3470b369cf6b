//! The family, joining and leaving it, and linked groups.

use actions::{Belonging, Chat, FamilyChange, JoinAnswer, JoinQuestion, Joined, describe};
use memory::{facts::household::Dependant, one_line};
use people::{
    Person, Whose, families,
    invitations::{self, InvitationId},
};

use crate::{
    press::{OnFamily, Press},
    reply::{Reply, Trace},
};

/// Each of the first so many belongings has a button that keeps it personal. All are listed.
const MAX_BUTTONS: usize = 20;

pub(super) fn change(chat: &Chat, change: FamilyChange) -> Reply {
    let t = chat.texts();
    match change {
        FamilyChange::Invited { invitation, is_family } => {
            let days = invitations::VALID_FOR.num_days();
            with_link(if is_family { t.family_link(days) } else { t.invitation(days) }, invitation)
        }
        FamilyChange::Removed(person) => Reply::new(t.person_removed(describe::user(&person))),
        FamilyChange::Agreed(request, waited_for) => {
            Reply::new(t.waiting_for(describe::names(&waited_for)))
                .row([(t.cancel(), Press::Family(OnFamily::Join(request, JoinAnswer::No)))])
        }
        FamilyChange::Declined => Reply::new(t.cancelled()),
        FamilyChange::Joined(family) => joined(chat, &family),
        FamilyChange::Left => Reply::new(t.you_left()),
        FamilyChange::GroupLinked(true) => Reply::new(t.group_linked()),
        FamilyChange::GroupLinked(false) => Reply::new(t.group_unlinked()),
    }
}

fn with_link(text: String, invitation: InvitationId) -> Reply {
    let mut reply = Reply::new(text);
    reply.message.invitation = Some(invitation);
    reply
}

pub(super) fn joined(chat: &Chat, Joined { members, unshown }: &Joined) -> Reply {
    let t = chat.texts();
    Reply::new(t.now_a_family(describe::names(members)))
        .then_maybe((*unshown > 0).then(|| Reply::new(t.unshown_kept_personal(unshown))))
        .then_maybe(describe::assumed_zone(chat).map(Reply::new))
}

pub(super) fn show(
    chat: &Chat,
    members: &[Person],
    dependants: &[(Dependant, Whose)],
    invitation: Option<InvitationId>,
) -> Reply {
    let (t, days) = (chat.texts(), invitations::VALID_FOR.num_days());
    let link = if chat.audience().is_owner() {
        t.family_link(days)
    } else {
        t.family_link_for_users(days)
    };
    let dependant = |(one, whose): &(Dependant, Whose)| {
        format!(
            "{}{} ({})",
            if *whose == Whose::Family { "" } else { "🔒 " },
            one.name,
            t.kin(one.kin)
        )
    };
    let named = (!dependants.is_empty())
        .then(|| t.children_and_pets(Vec::from_iter(dependants.iter().map(dependant)).join(", ")));
    Reply::new(t.your_family(families::public_id(members), describe::names(members)))
        .then_maybe(named.map(Reply::new))
        .then_maybe(invitation.map(|invitation| with_link(link, invitation)))
        .row([(t.add_dependant(), Press::Family(OnFamily::AddDependant))])
        .row((members.len() > 1).then(|| (t.leave_family(), Press::Family(OnFamily::AskToLeave))))
}

pub(super) fn group(chat: &Chat, is_linked: bool) -> Reply {
    let t = chat.texts();
    let (text, label) = match (is_linked, chat.is_closed()) {
        (false, _) => (t.group_not_linked(), t.link_group()),
        (true, true) => (t.group_has_others(), t.unlink_group()),
        (true, false) => (t.group_is_family(), t.unlink_group()),
    };
    Reply::new(text).row([(label, Press::Family(OnFamily::Link(!is_linked)))])
}

pub(super) fn ask_to_join(
    chat: &Chat,
    JoinQuestion { request, guest, hosts, shared }: &JoinQuestion,
) -> Reply {
    let (t, press) = (chat.texts(), |answer| Press::Family(OnFamily::Join(*request, answer)));
    let Some((shared, listing)) = shared else {
        return Reply::new(t.leave_yours_first(describe::names(hosts)))
            .row([(t.cancel(), press(JoinAnswer::No))]);
    };
    let question = match guest.id == chat.audience().own() {
        true => t.join_family_of(describe::names(hosts)),
        false => t.wants_to_join(describe::name(guest)),
    };
    let mut lines = vec![
        question,
        t.what_family_means(),
        if shared.is_empty() { t.nothing_to_share() } else { t.would_be_shared() },
    ];
    lines.extend(shared.iter().map(|thing| format!("• {}", thing.line())));
    let one_by_one = shared.iter().filter_map(|thing| {
        let answer = match thing {
            Belonging::Fact(fact) => JoinAnswer::Fact(fact.id),
            Belonging::Event(id, _) => JoinAnswer::Event(*id),
            Belonging::Good(_) | Belonging::List(..) | Belonging::Calendar(_) => return None,
        };
        Some([(format!("🔒 {}", one_line(&thing.line(), 300)), press(answer))])
    });
    let agree = if shared.is_empty() { t.agree() } else { t.agree_and_share() };
    Reply::lines(lines)
        .row([(agree, press(JoinAnswer::Listed(*listing)))])
        .row((!shared.is_empty()).then(|| (t.agree_keeping_mine(), press(JoinAnswer::KeepAll))))
        .row([(t.decline(), press(JoinAnswer::No))])
        .rows(one_by_one.take(MAX_BUTTONS))
        .leaving(Trace::Heading)
}
