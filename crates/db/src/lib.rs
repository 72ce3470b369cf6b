//! Postgres: the pool, the embedded server, migrations, queues and the clock.
