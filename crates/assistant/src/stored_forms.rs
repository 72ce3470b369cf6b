//! Each JSON form that the first release stored still reads, and is written back the same.

use actions::Origin;
use agenda::{items::PushItem, occurrences::Step};
use db::queue::Job;
use memory::{facts::Routine, preferences, suggestions};
use messenger::{Event, outbox, telegram};
use testkit::released::{check_form, check_form_without, check_job};

use crate::{
    conversation::own_data::Erase, press::Press, questions::Pending, reply::Topic, turn::Checkpoint,
};

#[test]
fn buttons_and_columns() {
    check_form::<Press>("buttons");
    check_form_without::<Pending>("questions", &["errand", "asked"]);
    check_form::<Topic>("topics");
    check_form_without::<Origin>("origins", &["errand", "asked"]);
    check_form_without::<Checkpoint>("checkpoints", &["stored_a_time"]);
    check_form::<Event>("inbox");
    check_form::<outbox::Outgoing>("outbox");
    check_form::<outbox::Attempt>("delivery_attempts");
    check_form::<Step>("occurrence_steps");
    check_form::<Routine>("routines");
    check_form::<when::Schedule>("schedules");
    check_form::<preferences::Entry>("suggestions");
}

/// Those whose payload has fields. A conversation runs a job of every kind.
#[test]
fn jobs() {
    fn check<J: Job>() {
        check_job::<J>(J::KIND);
    }
    check::<Erase>();
    check::<PushItem>();
    check::<preferences::PushPreference>();
    check::<suggestions::Extract>();
    check::<telegram::Joined>();
    check::<telegram::Outage>();
}
