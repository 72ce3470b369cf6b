//! Each JSON form that the first release stored still reads, and is written back the same.

use db::queue::Job;
use testkit::released::{check_form, check_job};

use crate::{
    Notice, Resumed,
    erasure::{TrashPage, TrashUnconfirmed},
    jobs::{PushProfile, Tend},
    links::Attempt,
    notes::Obstacle,
    pull::Poll,
};

#[test]
fn columns() {
    check_form::<Attempt>("notion_attempts");
    check_form::<Obstacle>("notion_obstacles");
}

#[test]
fn jobs() {
    fn check<J: Job>() {
        check_job::<J>(J::KIND);
    }
    check::<Notice>();
    check::<Poll>();
    check::<PushProfile>();
    check::<Resumed>();
    check::<Tend>();
    check::<TrashPage>();
    check::<TrashUnconfirmed>();
}
