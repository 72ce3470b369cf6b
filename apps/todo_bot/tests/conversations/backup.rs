//! Backing up and restoring with the real binary, between an external and an embedded Postgres.

mod old_buttons;
mod released;

use std::{fs, path::Path, process::Stdio};

use chrono::TimeDelta;
use db::{
    Server,
    backup::{Backup, Existing},
    testing::TestDatabase,
};
use tempfile::TempDir;
use tokio::process::Command;

use crate::world::{Text, World};

/// A folder to run in, with the data folder inside.
pub(crate) struct Machine(pub(crate) TempDir);

impl Machine {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// All that it printed: `Ok` if it succeeded.
    pub(crate) async fn run(
        &self,
        arguments: &str,
        settings: &[(&str, &str)],
    ) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_todo_bot"));
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env_clear()
            .stdin(Stdio::null());
        command
            .envs(["PATH", "HOME"].map(|name| (name, std::env::var_os(name).unwrap_or_default())));
        command.envs([("TG_DATA_DIR", "data"), ("TZ", "UTC")]).envs(settings.iter().copied());
        let output = command.output().await.unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if output.status.success() { Ok(text) } else { Err(text) }
    }

    fn dailies(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join("data/backups")).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// Every row, but for the notes of restores.
async fn everything(world: &World) -> Vec<String> {
    let tables = "SELECT tablename FROM pg_tables
                  WHERE schemaname = 'todo_bot' AND tablename NOT IN ('_sqlx_migrations', 'restores') ORDER BY 1";
    let mut all = Vec::new();
    for table in world.column(tables).await {
        all.extend(
            world
                .column(&format!("SELECT '{table}' || whole::text FROM {table} whole ORDER BY 1"))
                .await,
        );
    }
    all
}

/// All test databases are on one server, and differ only in their names.
pub(crate) async fn url_of(world: &World) -> String {
    let other = TestDatabase::create().await.url();
    let (server, rest) = other.rsplit_once("/test_").unwrap();
    // Renamed, or the connection that asks would pass for a bot.
    let name = &world
        .column("SELECT current_database() FROM set_config('application_name', 'test', false)")
        .await[0];
    format!("{server}/{name}{}", &rest[rest.find('?').unwrap_or(rest.len())..])
}

async fn server_of(world: &World) -> Server {
    Server::open(Some(&url_of(world).await.into()), Path::new("")).await.unwrap()
}

/// Into a world that has not been started.
async fn restore(world: &World, backup: &Path) {
    let (backup, server) = (Backup::open(backup).unwrap(), server_of(world).await);
    let restored = backup.restore(&server, Existing::Keep, world.clock.now()).await.unwrap();
    assert_eq!(restored.left_out, [""; 0]);
}

#[tokio::test]
async fn a_life_goes_to_the_embedded_postgres_and_back() {
    let (mut world, machine) = (World::plain().await, Machine::new());
    world.ann().ask("remind me in 2 hours to feed the bees").await;
    world.ann().ask("/remember the hive tool is under the blue pot").await;
    world.boris().ask("/addtask купить ёлку \\. и\tшары").await;
    let url = url_of(&world).await;
    let external = [("DATABASE_URL", url.as_str())];
    machine.run("backup live", &external).await.unwrap().has("Saved Postgres at");
    machine.run("restore live --replace", &external).await.unwrap_err().has("Stop them all");

    world.stop().await;
    let before = everything(&world).await;
    machine.run("backup out", &external).await.unwrap();
    machine.run("restore out", &[]).await.unwrap().has("to embedded Postgres");
    machine.run("restore out", &[]).await.unwrap_err().has("--replace");
    machine.run("backup back", &[]).await.unwrap();

    let mut moved = World::new().await;
    machine.run("restore back", &[("DATABASE_URL", &url_of(&moved).await)]).await.unwrap();
    assert_eq!(everything(&moved).await, before);
    moved.telegram.reset_update_ids(1 << 30);
    moved.start().await;
    moved.ann().ask("/search hive").await.has("blue pot");
    moved.boris().ask("/addtask повесить гирлянду").await.has("гирлянду");
    moved.advance(TimeDelta::hours(2)).await;
    moved.ann().hears().await.has("feed the bees");
}

#[tokio::test]
async fn the_embedded_postgres_is_backed_up_once_a_day() {
    let machine = Machine::new();
    machine.run("backup none", &[]).await.unwrap_err().has("nothing to back up");
    machine.run("chat", &[("TG_DAILY_BACKUP", "off")]).await.unwrap();
    machine.run("doctor", &[]).await.unwrap().has("No daily backup yet");

    machine.run("chat", &[]).await.unwrap();
    let folder = machine.0.path().join("data/backups");
    let old = "daily-2020-01-01T000000Z.backup";
    fs::rename(folder.join(&machine.dailies()[0]), folder.join(old)).unwrap();
    for _ in 0..2 {
        machine.run("chat", &[]).await.unwrap();
    }
    let [kept, new] = <[_; 2]>::try_from(machine.dailies()).unwrap();
    assert_eq!(kept, old);
    machine.run("doctor", &[]).await.unwrap().has(&new);

    fs::write(folder.join(&new), &fs::read(folder.join(&new)).unwrap()[..200]).unwrap();
    machine.run("doctor", &[]).await.unwrap_err().has("damaged");
    let restore = |name| format!("restore --replace data/backups/{name}");
    machine.run(&restore(&new), &[]).await.unwrap_err().has("Nothing was restored");

    // The database is lost. However often it is started, it names the newest backup that is whole.
    let lose_database = || fs::remove_dir_all(machine.0.path().join("data/postgres")).unwrap();
    lose_database();
    for command in ["chat", "doctor", "serve"] {
        let refusal = machine.run(command, &[]).await.unwrap_err();
        refusal.has("todo_bot restore ").has(&format!("{kept}`")).has("start afresh");
    }
    assert_eq!(machine.dailies().len(), 2);
    machine.run(&format!("restore data/backups/{kept}"), &[]).await.unwrap();
    machine.run("chat", &[]).await.unwrap();

    lose_database();
    fs::remove_file(folder.join(kept)).unwrap();
    machine.run("chat", &[]).await.unwrap_err().has("none of the backups");
    fs::rename(&folder, machine.0.path().join("old backups")).unwrap();
    machine.run("chat", &[]).await.unwrap();
}
