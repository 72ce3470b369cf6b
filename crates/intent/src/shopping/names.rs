//! Parts the goods or entries of a request into names.

use agenda::goods::MAX_NAME_CHARS;
use memory::goods;
use sanitize::Clean;
use words::Words;

use crate::lexicon::*;

/// More words than this are a sentence about buying.
const MAX_WORDS_IN_NAME: usize = 7;
/// How far a name with "and" in it reaches on either side: "sour cream and onion crisps".
const MAX_WORDS_BESIDE_AND: usize = 2;
const BULLETS: [char; 13] =
    ['-', '–', '—', '•', '*', '·', '▫', '▪', '☐', '✅', '✓', '\u{fe0f}', ' '];
const OPENING_QUOTES: [char; 3] = ['"', '«', '“'];
const CLOSING_QUOTES: [char; 3] = ['"', '»', '”'];

/// At commas, line ends and "and", and between goods that the lexicon knows. A note stays with its
/// goods, in brackets, and Russian goods are put in the nominative.
pub(crate) fn split(text: &str) -> Vec<Clean> {
    let mut names: Vec<String> = Vec::new();
    for (part, is_after_comma) in parts(text) {
        match names.last_mut() {
            Some(name) if is_after_comma && QUALIFYING.strip(part).is_some() => {
                // «Сыр, только не российский, и хлеб» has its comma, but people leave it out.
                let mut rest = between_ands(part).into_iter();
                *name += &format!(" ({})", rest.next().unwrap_or_default());
                names.extend(rest.flat_map(|run| in_run(&run)));
            }
            _ => names.extend(between_ands(part).iter().flat_map(|run| in_run(run))),
        }
    }
    // «Хлеб, а масло не надо». Alone, such a name is left for the rules that remove.
    if !names.iter().all(|name| is_refused(name)) {
        names.retain(|name| !is_refused(name));
    }
    cleaned(names.iter().map(String::as_str))
}

fn is_refused(name: &str) -> bool {
    name.split_once(" (").is_some_and(|(_, note)| GOODS_REFUSED.is(note))
}

/// At commas and line ends only, so that "Pride and Prejudice" stays whole.
pub(crate) fn titles(text: &str) -> Vec<Clean> {
    let titles = parts(text).into_iter().flat_map(|(part, _)| {
        let is_between_quotes = |(head, rest): &(&str, &str)| {
            head.ends_with(CLOSING_QUOTES) && rest.starts_with(OPENING_QUOTES)
        };
        let pair = BETWEEN_GOODS.splits(part).find(is_between_quotes);
        pair.map_or(vec![part], |(first, second)| vec![first, second])
    });
    cleaned(titles)
}

/// Whether there are names, and the lexicon has them all.
pub(crate) fn are_known(names: &[Clean]) -> bool {
    !names.is_empty() && names.iter().all(|name| goods::is_known(name))
}

pub(crate) fn are_short(names: &[Clean]) -> bool {
    names.iter().all(|name| word_count(name) <= MAX_WORDS_IN_NAME)
}

/// Its note aside.
pub(super) fn word_count(name: &str) -> usize {
    without_note(name).split_whitespace().count()
}

pub(super) fn without_note(name: &str) -> &str {
    name.split(" (").next().unwrap_or(name)
}

/// "Cake for Friday", but not "sun cream".
pub(crate) fn has_time(name: &str) -> bool {
    when::mentions_time(name) && !goods::opens_with_name(name, word_count(name))
}

/// "Book the MOT", «позвонить маме».
pub(crate) fn is_errand(name: &str) -> bool {
    let has_object = |verbs: words::Phrases| verbs.after(name).is_some_and(|rest| !rest.is_empty());
    [ERRAND, GOODS_ERRAND].into_iter().any(has_object) && !goods::is_known(name)
}

/// What stands between commas and line ends, without numbering, and whether a comma precedes it.
/// Quotes, brackets and the digits of «2,5%» protect a comma.
fn parts(text: &str) -> Vec<(&str, bool)> {
    let (mut parts, mut start, mut is_after_comma) = (Vec::new(), 0, false);
    let (mut is_quoted, mut is_bracketed) = (false, false);
    let is_digit = |c: char| c.is_ascii_digit();
    for (at, c) in text.char_indices() {
        let is_decimal = || text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
        match c {
            '"' => is_quoted = !is_quoted,
            '«' | '“' | '»' | '”' => is_quoted = OPENING_QUOTES.contains(&c),
            '(' | ')' => is_bracketed = c == '(',
            ',' | ';' if is_quoted || is_bracketed || (c == ',' && is_decimal()) => {}
            ',' | ';' | '\n' => {
                parts.push((without_numbering(&text[start..at]), is_after_comma));
                (start, is_after_comma) = (at + 1, c == ',');
                (is_quoted, is_bracketed) = (false, false);
            }
            _ => {}
        }
    }
    parts.push((without_numbering(&text[start..]), is_after_comma));
    parts
}

/// "1. milk" and "2) eggs" lose their numbers, while "1.5 kg" and "2 eggs" don't.
fn without_numbering(line: &str) -> &str {
    let line = line.trim().trim_start_matches(BULLETS);
    let line = ["[ ]", "[]", "[x]"].iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line);
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = rest
        .strip_prefix(['.', ')'])
        .filter(|name| rest.len() < line.len() && !name.starts_with(|c: char| c.is_ascii_digit()));
    numbered.unwrap_or(line).trim()
}

/// The runs of words between the "and"s that part goods, without filler.
fn between_ands(part: &str) -> Vec<String> {
    let words = Vec::from_iter(part.split_whitespace());
    let (mut runs, mut is_enclosed) = (vec![Vec::new()], false);
    for (at, word) in words.iter().enumerate() {
        is_enclosed |= word.starts_with(OPENING_QUOTES) || word.starts_with('(');
        let plain = Words::of(word);
        let is_and = *word == "&" || *word == "+" || plain.are(BETWEEN_GOODS);
        // "1. milk 2. eggs", pasted on one line.
        let is_number =
            word.starts_with(|c: char| c.is_ascii_digit()) && without_numbering(word).is_empty();
        match runs.last_mut() {
            Some(run) if is_enclosed || (is_and && joins(&words, at)) => run.push(*word),
            _ if is_and || (is_number && at + 1 < words.len()) => runs.push(Vec::new()),
            Some(run) if plain.are(AMONG_GOODS) || (run.is_empty() && plain.are(GOODS_ARTICLE)) => {
            }
            Some(run) => run.push(*word),
            None => {}
        }
        is_enclosed &= !word.ends_with(CLOSING_QUOTES) && !word.ends_with(')');
    }
    runs.into_iter().map(|run| run.join(" ")).collect()
}

/// Whether the "and" at `at` is inside one name: "mac and cheese", «йогурты Маше и Пете».
fn joins(words: &[&str], at: usize) -> bool {
    let sides = [at.wrapping_sub(1), at + 1].map(|side| words.get(side));
    let is_person =
        |side: &Option<&&str>| side.is_some_and(|word| memory::is_usual_name_in_dative(word));
    let end = words.len().min(at + 1 + MAX_WORDS_BESIDE_AND);
    let is_name = |start: usize| {
        let and = BETWEEN_GOODS.each().find(|and| and.is_ascii()).unwrap_or_default();
        goods::opens_with_name(&words[start..end].join(" ").replace('&', and), at - start + 2)
    };
    sides.iter().all(is_person)
        || (words[at].is_ascii() && (at.saturating_sub(MAX_WORDS_BESIDE_AND)..at).any(is_name))
}

fn in_run(run: &str) -> Vec<String> {
    if run.starts_with(OPENING_QUOTES) {
        return vec![run.to_owned()];
    }
    // «Сыр только не российский», with no comma.
    let note = QUALIFYING
        .splits(run)
        .next()
        .filter(|(head, _)| !run.contains('(') && goods::is_known(head));
    let (run, note) = match note {
        Some((head, _)) => (head, format!(" ({})", run[head.len()..].trim())),
        None => run
            .split_once(" (")
            .map_or((run, String::new()), |(head, note)| (head, format!(" ({note}"))),
    };
    let mut names = Vec::from_iter(goods::parted(run).iter().map(|name| goods::nominative(name)));
    if let Some(last) = names.last_mut() {
        *last += &note;
    }
    names.retain(|name| !name.is_empty());
    names
}

fn cleaned<'a>(names: impl Iterator<Item = &'a str>) -> Vec<Clean> {
    let unquoted = |name: &'a str| {
        let inner =
            name.strip_prefix(OPENING_QUOTES).and_then(|rest| rest.strip_suffix(CLOSING_QUOTES));
        inner.or(name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''))).unwrap_or(name)
    };
    names
        .map(|name| unquoted(name.trim().trim_end_matches('.')))
        .filter(|name| name.contains(char::is_alphanumeric))
        .map(|name| Clean::new(name).truncated(MAX_NAME_CHARS))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_parted_as_people_write_it() {
        let cases: [(&str, &[&str]); 10] = [
            ("хлеб сыр а масло не надо", &["хлеб", "сыр"]),
            ("сок, который любит Миша, хлеб", &["сок (который любит Миша)", "хлеб"]),
            ("молоко 2,5%, яйца и хлеб", &["молоко 2,5%", "яйца", "хлеб"]),
            ("some milk, eggs, and bread please", &["milk", "eggs", "bread"]),
            ("- сыр\r\n- чай; соль", &["сыр", "чай", "соль"]),
            ("1. milk\n2) 6 eggs\n3. 1.5 kg flour", &["milk", "6 eggs", "1.5 kg flour"]),
            ("1. milk 2. gaviscon", &["milk", "gaviscon"]),
            ("mac & cheese and salt and vinegar", &["mac & cheese", "salt", "vinegar"]),
            ("\"Now, and then\", tea (green, loose)", &["Now, and then", "tea (green, loose)"]),
            ("сыр только не российский и гречку", &["сыр (только не российский)", "гречка"]),
        ];
        for (text, names) in cases {
            assert_eq!(split(text), names, "{text}");
        }
    }

    #[test]
    fn fuzz_each_name_is_one_short_line() {
        let samples = [
            "молоко 2,5%, хлеб и ещё яиц, только не «мелких»",
            "1. milk & eggs;\n• some tea (green) mac and cheese",
        ];
        fuzzer::Fuzzer::text(samples).slow(4).run(|text| {
            let names = [split(text), titles(text)].concat();
            assert!(names.iter().all(|name| {
                (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && !name.contains('\n')
            }));
            !names.is_empty()
        });
    }
}
