use notion::{Error, Id, Kind, NewColumn};
use sanitize::Clean;
use testkit::notion::Notion;

use crate::World;

async fn resolve(world: &World, id: &str) -> Result<Vec<String>, Error> {
    let sources = world.client.resolve(id.parse::<Id>().unwrap()).await?;
    Ok(sources.iter().map(|source| source.name.to_string()).collect())
}

#[tokio::test]
async fn resolves_a_database_a_data_source_and_a_page() {
    let world = World::new(Notion::add_tasks_database).await;
    let (tasks, page) = (&world.database, world.notion.add_page("Boards"));
    assert_eq!(resolve(&world, &tasks.id()).await.unwrap(), ["Tasks"]);
    assert_eq!(resolve(&world, &tasks.data_source_id()).await.unwrap(), ["Tasks"]);
    assert_eq!(resolve(&world, &page).await, Ok(vec![]));

    world.notion.set_page_size(1);
    world.notion.add_ideas_database().move_into(&page, &["toggle"]);
    tasks.move_to(&page);
    assert_eq!(resolve(&world, &page).await.unwrap(), ["Tasks", "Ideas"]);

    tasks.add_data_source("Old tasks");
    assert_eq!(resolve(&world, &tasks.id()).await.unwrap(), ["Tasks", "Old tasks"]);
    tasks.unshare();
    assert_eq!(resolve(&world, &tasks.id()).await, Err(Error::NotFound));
    world.notion.go_down();
    assert!(matches!(resolve(&world, &page).await, Err(Error::Transient { .. })));
}

#[tokio::test]
async fn creates_a_database_that_its_page_then_lists() {
    let World { notion, client, .. } = World::new(Notion::add_tasks_database).await;
    let page = notion.add_page("Assistant").parse().unwrap();
    let mood = NewColumn::new("Mood", Kind::Select).with_options(&["good", "so, so"]);
    let columns =
        [mood, NewColumn::new("Score", Kind::Number), NewColumn::new("Entry", Kind::Title)];
    let created = client.create_database(page, &Clean::new("Diary"), &columns).await.unwrap();

    let listed = client.child_databases(page).await.unwrap();
    assert_eq!(
        listed.iter().map(|it| (it.id, it.title.as_str())).collect::<Vec<_>>(),
        [(created.id, "Diary")]
    );
    let schema = client.data_source(created.data_sources[0].id).await.unwrap();
    assert_eq!(schema.database, Some(created.id));
    assert_eq!(schema.named("mood").unwrap().options, ["good", "so so"]);
    assert_eq!(notion.database("Diary").unwrap().columns().len(), 3);
}

#[tokio::test]
async fn adding_columns_never_touches_one_that_exists() {
    let World { notion, client, database, schema, .. } =
        World::new(Notion::add_tasks_database).await;
    let mut expected = database.columns();
    expected.push(("SyncNote".into(), "rich_text".into()));
    let wanted = [
        ("Title", Kind::Title),
        ("PMD", Kind::Text),
        ("duedate", Kind::Date),
        ("SyncNote", Kind::Text),
    ]
    .map(|(name, kind)| NewColumn::new(name, kind));

    let completed = client.add_columns(&schema, &wanted).await.unwrap();
    assert_eq!(database.columns(), expected);
    assert_eq!(client.add_columns(&completed, &wanted).await.unwrap(), completed);
    assert_eq!(notion.writes(), 1);
}
