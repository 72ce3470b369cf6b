//! The commands about the bot, the account and the family.

use actions::{Action, FamilyAction, Session, View};
use db::Result;
use intent::Command;

use super::{act, guests, help, onboarding, own_data, stats, status, tokens};
use crate::{reading::consent, render, reply::Reply, usage};

pub(super) async fn run(session: &mut Session, command: Command) -> Result<Reply> {
    use Command::*;
    match (command, session.audience().is_group()) {
        (Start(_), true) => onboarding::greet_group(session).await,
        (Invite | People | Token(_) | Tokens | Usage | Export | ForgetMe, true) => {
            Ok(Reply::new(session.texts().only_in_private()))
        }
        (Start(code), _) => onboarding::start(session, &code).await,
        (AskZone, _) => onboarding::ask_zone(session, false).await,
        (Help, _) => Ok(help::page(session, None)),
        (Status, _) => status::show(session).await,
        (Context(text), _) => status::context(session, &text).await,
        (Sync, _) => status::sync(session).await,
        (Invite, _) => act(session, Action::Family(FamilyAction::AskToInvite)).await,
        (People, _) => guests::list(session).await,
        (Token(name), _) => tokens::issue(session, &name).await,
        (Tokens, _) => tokens::list(session).await,
        (Stats, _) => stats::show(session).await.map(|stats| render::noting_closed(session, stats)),
        (Usage, _) => usage::show(session).await,
        (Pictures, _) => consent::ask_again(session).await,
        (Export, _) => own_data::export(session).await,
        (ForgetMe, _) => own_data::confirm_erasure(session).await,
        (LeaveFamily, false) => act(session, Action::Family(FamilyAction::AskToLeave)).await,
        (LinkGroup(is_linked), true) => {
            act(session, Action::Family(FamilyAction::LinkGroup(is_linked))).await
        }
        (Family | LeaveFamily | LinkGroup(_), _) => act(session, Action::Show(View::Family)).await,
    }
}
