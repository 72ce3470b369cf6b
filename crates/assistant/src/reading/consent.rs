//! Nothing inside a picture can be masked, so each person is asked before their first goes to the model.

use actions::Session;
use db::Result;
use messenger::MediaKind;
use people::picture_consent;

use super::Unread;
use crate::{
    press::Press,
    questions::{self, Pending, Question},
    reply::Reply,
};

/// The place of the yes among the question's answers.
const YES: usize = 0;

/// Whether the speaker's pictures may go to the model.
pub(super) enum Sight {
    Allowed,
    Unasked,
    /// With the cause, for the person.
    Barred(String),
}

impl Sight {
    pub(super) async fn of(session: &mut Session) -> Result<Self> {
        let Some(host) = host(session) else { return Ok(Self::Barred(no_model(session))) };
        let (tx, chat) = session.parts();
        Ok(match picture_consent::get(tx, chat.audience(), &host).await? {
            Some(true) => Self::Allowed,
            Some(false) => Self::Barred(chat.texts().pictures_are_not_sent()),
            None => Self::Unasked,
        })
    }
}

/// Where pictures would go; `None` if nowhere.
fn host(session: &Session) -> Option<String> {
    let model = session.settings().model.as_ref().filter(|model| model.vision.is_some())?;
    Some(model.endpoint.host())
}

/// Only an owner can change a setting, so only an owner hears its name.
fn no_model(session: &Session) -> String {
    let t = session.texts();
    if session.audience().is_owner() { t.pictures_need_model() } else { t.pictures_not_set_up() }
}

/// The message waits with the question, and is read after a yes.
pub(super) async fn ask(session: &mut Session, unread: Unread) -> Result<Reply> {
    put(session, Some(Box::new(unread))).await
}

/// `/pictures`: the same question, with no message waiting.
pub(crate) async fn ask_again(session: &mut Session) -> Result<Reply> {
    let t = session.texts();
    let standing = match Sight::of(session).await? {
        Sight::Allowed => host(session).map(|host| t.pictures_are_sent(host)),
        Sight::Barred(why) => host(session).and(Some(why)),
        Sight::Unasked => None,
    };
    Ok(Reply::lines(standing).then(put(session, None).await?))
}

async fn put(session: &mut Session, unread: Option<Box<Unread>>) -> Result<Reply> {
    let Some(host) = host(session) else { return Ok(Reply::new(no_model(session))) };
    let t = session.texts();
    let (text, answers) =
        (t.ask_to_send_pictures(&host), vec![t.do_send_pictures(), t.never_send_pictures()]);
    questions::ask(session, Pending::Pictures { host, unread }, text, answers).await
}

/// The answer holds for the `host` that the question named.
pub(crate) async fn answer(session: &mut Session, host: &str, choice: usize) -> Result<Reply> {
    let (t, (tx, chat)) = (session.texts(), session.parts());
    picture_consent::set(tx, chat.audience(), host, choice == YES).await?;
    Ok(Reply::new(if choice == YES {
        t.pictures_are_sent(host)
    } else {
        t.pictures_are_not_sent()
    }))
}

/// The message that waits for this press, if the press is a yes, or leaves words to be read.
pub(crate) async fn released_by(session: &mut Session, press: Press) -> Result<Option<Unread>> {
    let Press::Answer(id, Some(choice)) = press else { return Ok(None) };
    Ok(match questions::get(session, id).await?.flatten() {
        Some(Question { pending: Pending::Pictures { unread, .. }, .. }) => {
            let has_words = |one: &Unread| {
                !one.input.text.is_empty()
                    || one.files.iter().any(|file| file.media.kind == MediaKind::Document)
            };
            unread.map(|one| *one).filter(|one| choice == YES || has_words(one))
        }
        _ => None,
    })
}
