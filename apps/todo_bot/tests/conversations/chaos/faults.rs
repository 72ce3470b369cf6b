//! Each stand-in fails, stalls or loses an answer between one kill and the next.

use fastrand::Rng;
use testkit::{
    notion::{self, Call},
    openai::{Kind, Reply},
    telegram,
};

use super::Stage;

pub(super) fn heal(stage: &Stage) {
    stage.telegram.heal();
    stage.notion.heal();
}

pub(super) fn order(stage: &Stage, rng: &mut Rng) {
    heal(stage);
    for method in ["sendMessage", "getUpdates"] {
        use telegram::Fault::*;
        let faults = [DeliverThenDrop, DeliverThenDrop, Drop, Hang, RetryAfter(1), BadGateway];
        stage.telegram.fail(method, rng.choice(faults).unwrap());
    }

    let limited = Reply::RateLimited { retry_after: Some(1) };
    let faults = [Reply::Overloaded, Reply::BadGateway, Reply::CutBody, Reply::Hang, limited];
    stage.model.script(Kind::Planner, rng.choice(faults).unwrap());

    use notion::Fault::*;
    let unclear = [SaveThenDrop, SaveThenHang, SaveThenUnavailable { with_id: false }, Hang];
    stage.notion.fail_next(Call::CreatePage, rng.choice(unclear).unwrap());
    let call = rng.choice([Call::CreatePage, Call::UpdatePage, Call::Query]).unwrap();
    // The long pause would leave Notion out of the run.
    let passing = notion::Fault::PASSING.into_iter().filter(|fault| *fault != RateLimited(120));
    stage.notion.fail_next(call, rng.choice(Vec::from_iter(passing)).unwrap());
}
