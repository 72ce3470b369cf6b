//! `sqlx::migrate!` embeds the files that it finds, so cargo must be told when one is added.

fn main() {
    println!("cargo::rerun-if-changed=../../infra/db/migrations");
}
