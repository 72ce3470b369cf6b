//! Putting a backup in the place of a database's contents, in one transaction.

use std::path::Path;
use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::migrate::{Migrate, Migrator};
use sqlx::{Connection, PgConnection};

use super::catalog::{self, execute};
use super::file::{Entry, Header, Reader};
use super::{BackupError, Contents, Result, lost_time};
use crate::server::{APPLICATION, create_schema, migration_error, migrator};
use crate::{Server, ServerError};

/// The connections of a program that has just ended take a moment to go.
const LOOKS_FOR_OTHERS: u32 = 10;
const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// What to do if the database already holds data.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

#[derive(Debug)]
pub struct Restored {
    pub contents: Contents,
    /// Tables of the backup that no migration makes: someone added them to the schema by hand.
    pub left_out: Vec<String>,
}

/// A file that has proved whole, and that this release can restore.
pub struct Backup {
    reader: Reader,
    contents: Contents,
    /// The migrations that its rows had been through.
    then: Migrator,
    now: Migrator,
}

impl Backup {
    /// Reads the whole file; needs no database.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_for(path, migrator())
    }

    pub(super) fn open_for(path: &Path, now: Migrator) -> Result<Self> {
        let (_, contents) = Reader::open(path)?.verify()?;
        let mut reader = Reader::open(path)?;
        let then = migrations_of(&reader.header()?, &now)?;
        Ok(Self { reader, contents, then, now })
    }

    /// Migrates an emptied schema to the backup's version, loads the rows, and migrates on.
    /// A failure changes nothing.
    pub async fn restore(
        mut self,
        server: &Server,
        existing: Existing,
        now: DateTime<Utc>,
    ) -> Result<Restored> {
        let mut connection = server.connect().await?;
        catalog::prepare_session(&mut connection).await?;
        // Held until the connection closes, so a bot that starts meanwhile waits.
        connection.lock().await.map_err(migration_error)?;
        ensure_alone(&mut connection).await?;

        let mut tx = connection.begin().await?;
        create_schema(&mut tx).await?;
        let filled = catalog::filled_tables(&mut tx).await?;
        let replaced = catalog::sequences(&mut tx).await?;
        empty_schema(&mut tx).await?;
        migrate(&mut tx, &self.then).await?;
        // A table that the migrations themselves fill is no sign of use.
        let seeded = catalog::filled_tables(&mut tx).await?;
        if existing == Existing::Keep && filled.iter().any(|table| !seeded.contains(table)) {
            tx.rollback().await?;
            return Err(BackupError::HoldsData);
        }
        let resume = suspend_rules(&mut tx).await?;
        let left_out = load(&mut tx, &mut self.reader).await?;
        execute(&mut tx, resume).await?;
        migrate(&mut tx, &self.now).await?;
        lost_time::step_over(&mut tx, &replaced, self.contents.made_at, now).await?;
        let analyze = format!("ANALYZE {}", catalog::list(&catalog::tables(&mut tx).await?));
        execute(&mut tx, analyze).await?;
        tx.commit().await?;
        // It is done, whatever becomes of the goodbye.
        let _ = connection.close().await;
        Ok(Restored { contents: self.contents, left_out })
    }
}

fn migrations_of(header: &Header, known: &Migrator) -> Result<Migrator> {
    let mut migrations = Vec::new();
    for applied in &header.migrations {
        let ours = known.iter().find(|migration| migration.version == applied.version);
        let ours = ours.ok_or(BackupError::NewerRelease)?;
        if hex::encode(&ours.checksum) != applied.checksum {
            return Err(BackupError::ChangedMigration(applied.version));
        }
        migrations.push(ours.clone());
    }
    Ok(Migrator { migrations: migrations.into(), ..migrator() })
}

async fn migrate(
    connection: &mut PgConnection,
    migrator: &Migrator,
) -> std::result::Result<(), ServerError> {
    migrator.run(connection).await.map_err(migration_error)
}

/// Every bot and worker keeps a connection open to listen for jobs.
async fn ensure_alone(connection: &mut PgConnection) -> Result<()> {
    for _ in 0..LOOKS_FOR_OTHERS {
        let is_alone = sqlx::query_scalar(
            "SELECT NOT EXISTS (SELECT FROM pg_stat_activity
                                WHERE datname = current_database() AND application_name = $1)",
        );
        if is_alone.bind(APPLICATION).fetch_one(&mut *connection).await? {
            return Ok(());
        }
        tokio::time::sleep(PAUSE_BETWEEN_LOOKS).await;
    }
    Err(BackupError::InUse)
}

/// The schema itself stays: this role may not be allowed to create it again.
async fn empty_schema(connection: &mut PgConnection) -> Result<()> {
    // Objects that users make have ids from 16384. An address starts with the schema's name.
    let outsider: Option<String> = sqlx::query_scalar(
        "SELECT pg_describe_object(classid, objid, objsubid)
         FROM (SELECT classid, objid, objsubid, refclassid, refobjid FROM pg_depend WHERE deptype = 'n' AND refobjid >= 16384
                  AND refclassid <> 'pg_namespace'::regclass OFFSET 0) dependencies,
              pg_identify_object_as_address(classid, objid, 0) dependent,
              pg_identify_object_as_address(refclassid, refobjid, 0) needed
         WHERE needed.object_names[1] ~ '^todo_bot([.]|$)'
           AND dependent.object_names[1] !~ '^todo_bot([.]|$)'
         LIMIT 1",
    )
    .fetch_optional(&mut *connection)
    .await?;
    if let Some(outsider) = outsider {
        return Err(BackupError::Depended(outsider));
    }
    // Tables go first and take their sequences along, which can't be dropped alone.
    let drops: Vec<String> = sqlx::query_scalar(
        "SELECT format('DROP %s IF EXISTS %s CASCADE;', object.type, object.identity)
         FROM pg_depend member, pg_identify_object(classid, objid, 0) object
         WHERE refclassid = 'pg_namespace'::regclass AND refobjid = to_regnamespace('todo_bot')
           AND deptype = 'n' AND classid <> 'pg_extension'::regclass
           AND NOT EXISTS (SELECT FROM pg_depend WHERE deptype = 'e'
                           AND (classid, objid) = (member.classid, member.objid))
         ORDER BY object.type <> 'table'",
    )
    .fetch_all(&mut *connection)
    .await?;
    Ok(execute(connection, drops.concat()).await?)
}

/// Lets tables load in any order, and keeps triggers from deriving rows that the backup has too,
/// with no more than an owner's rights. Returns the statements that undo it and check every key.
async fn suspend_rules(connection: &mut PgConnection) -> Result<String> {
    let rules: Vec<(String, String)> = sqlx::query_as(
        "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname),
                format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname,
                       pg_get_constraintdef(oid))
         FROM pg_constraint
         WHERE connamespace = to_regnamespace('todo_bot') AND contype = 'f' AND conparentid = 0
         UNION ALL
         SELECT format('ALTER TABLE %s DISABLE TRIGGER %I;', tgrelid::regclass, tgname),
                format('ALTER TABLE %s ENABLE TRIGGER %I;', tgrelid::regclass, tgname)
         FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
         WHERE relnamespace = to_regnamespace('todo_bot') AND relkind = 'r'
           AND NOT tgisinternal AND tgenabled = 'O'
         UNION ALL
         SELECT '', format('REFRESH MATERIALIZED VIEW %s;', oid::regclass)
         FROM pg_class WHERE relnamespace = to_regnamespace('todo_bot') AND relkind = 'm'",
    )
    .fetch_all(&mut *connection)
    .await?;
    let (suspend, resume): (String, String) = rules.into_iter().unzip();
    execute(connection, suspend).await?;
    Ok(resume)
}

/// Returns the names of the tables that have no place here.
async fn load(connection: &mut PgConnection, reader: &mut Reader) -> Result<Vec<String>> {
    let tables = catalog::tables(connection).await?;
    execute(connection, format!("TRUNCATE {}", catalog::list(&tables))).await?;
    let mut left_out = Vec::new();
    loop {
        match reader.entry()? {
            Entry::Table(table) if tables.iter().any(|known| known.name == table.name) => {
                let statement = format!("COPY {} FROM STDIN", table.with_columns());
                let mut copy = connection.copy_in_raw(&statement).await?;
                while let Some(rows) = reader.rows()? {
                    copy.send(rows).await?;
                }
                copy.finish().await?;
            }
            Entry::Table(table) => left_out.push(table.name),
            Entry::Sequence(sequence) => {
                sqlx::query("SELECT setval(to_regclass($1), $2, $3)")
                    .bind(catalog::qualified(&sequence.name))
                    .bind(sequence.last_value)
                    .bind(sequence.is_called)
                    .execute(&mut *connection)
                    .await?;
            }
            Entry::End => return Ok(left_out),
        }
    }
}
