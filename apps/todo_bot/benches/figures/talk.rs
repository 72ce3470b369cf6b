//! Everyday talk in Russian and English, which no rule takes for a request.

use fastrand::Rng;

const SENTENCES: &[&str] = &[
    "Как думаешь, стоит ли брать билеты на поезд заранее или лучше лететь?",
    "Мы с Машей обсуждали ремонт на кухне, и смета вышла почти 240 000 рублей.",
    "Врач сказал, что анализы в порядке, но витамин D низковат.",
    "В школе опять поменяли учебник по математике, и дети совсем запутались.",
    "Посоветуй, что приготовить из курицы, риса и замороженных овощей.",
    "Ключ от дачи остался у соседей, а они уехали к родственникам в Казань.",
    "Статья получилась длинной: введение хорошее, а вторая глава слабее остальных.",
    "Если ехать через центр, дорога выходит короче, зато там сложно с парковкой.",
    "Could you explain the difference between a fixed and a variable mortgage rate?",
    "The client liked the draft, but the pricing page still confuses their sales team.",
    "I found a decent guide at https://example.com/guides/sourdough?page=2 and it looks simple.",
    "Our flight was LH 1432, and the luggage turned up in Munich with a broken wheel.",
    "The key point is that the budget covers materials, though not the labour.",
    "Which of those two laptops is better for photo editing and the occasional game?",
    "Running feels easier with the new shoes, although my left knee still complains.",
    "There are three options: repair the old boiler, replace it, or switch to a heat pump.",
];

/// One or two sentences.
pub(crate) fn question(rng: &mut Rng) -> String {
    let count = rng.usize(1..=2);
    sentences(rng, count)
}

/// Two to five sentences.
pub(crate) fn answer(rng: &mut Rng) -> String {
    let count = rng.usize(2..=5);
    sentences(rng, count)
}

fn sentences(rng: &mut Rng, count: usize) -> String {
    let chosen: Vec<_> = (0..count).map(|_| SENTENCES[rng.usize(..SENTENCES.len())]).collect();
    chosen.join(" ")
}
