//! Lists, chores, children and what is just for two.

mod chores;
mod couples;
mod dependants;
mod lists;
mod planner;

use crate::{
    family::{agree, code, couple},
    world::{Person, World},
};

/// Ann, Борис and their teenager Jake.
async fn three(world: &mut World) -> (Person<'_>, Person<'_>, Person<'_>) {
    world.set("TG_ALLOWED_USER_IDS", "8,9").start().await;
    let ((ann, boris), jake) = (couple(world).await, world.person(9, "Jake", "en"));
    let invitation = ann.ask("/family").await;
    agree(&jake, &jake.ask(&format!("/start {}", code(&invitation))).await).await;
    agree(&ann, &ann.hears().await).await;
    agree(&boris, &boris.hears().await).await;
    ann.hears().await;
    jake.hears().await;
    (ann, boris, jake)
}
