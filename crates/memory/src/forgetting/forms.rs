//! The stems that a phrase's words may have in a text. Postgres gives «Максим» and «Максима»
//! different stems, so each Russian word is declined first.

use db::{Result, Tx};
use sanitize::Clean;
use words::Words;

const MAX_WORDS: usize = 40;
const ENDINGS: [&str; 15] =
    ["", "а", "я", "у", "ю", "е", "ы", "и", "й", "ь", "ом", "ем", "ой", "ей", "ым"];

/// For each word, its stems parted by `|`. A name that is also a stop word, such as Will, is given
/// as `=Will`, and matched as it is written.
pub(super) async fn of(tx: &mut Tx, phrase: &Clean) -> Result<Vec<String>> {
    let words = Words::of(&phrase.replace(['\'', '’'], " "));
    let (plain, declined): (Vec<_>, Vec<_>) =
        words.each().take(MAX_WORDS).map(|word| (word, declensions(word))).unzip();
    let stems: Vec<String> = sqlx::query_scalar(
        "SELECT array_to_string(recall_words(forms), '|') FROM unnest($1::text[], $2::text[]) given (word, forms)
         WHERE recall_words(word) <> '{}' AND recall_words(word) <@ recall_words($3)",
    )
    .bind(plain)
    .bind(declined)
    .bind(phrase)
    .fetch_all(&mut **tx)
    .await?;
    let name = phrase.trim_matches(|c: char| !c.is_alphanumeric());
    let is_name = name.starts_with(char::is_uppercase)
        && name.chars().all(char::is_alphabetic)
        && name.chars().count() > 2;
    Ok(if stems.is_empty() && is_name { vec![format!("={name}")] } else { stems })
}

fn declensions(word: &str) -> String {
    if !word.chars().all(|c| matches!(c, 'а'..='я')) {
        return word.to_owned();
    }
    let mut bases: Vec<String> = ENDINGS
        .iter()
        .filter_map(|ending| word.strip_suffix(ending))
        .filter(|base| base.chars().count() >= 3)
        .map(str::to_owned)
        .collect();
    // Павел and Павла, Лев and Льва, щенок and щенка.
    let fleeting = [("ел", "л"), ("лев", "льв"), ("ец", "ц"), ("ок", "к"), ("ек", "к")];
    for base in bases.clone() {
        for (from, to) in
            fleeting.into_iter().flat_map(|(long, short)| [(long, short), (short, long)])
        {
            let root = base
                .strip_suffix(from)
                .filter(|root| root.chars().count() >= 3 || from.chars().count() == 3);
            bases.extend(root.map(|root| format!("{root}{to}")));
        }
    }
    let forms = bases.iter().flat_map(|base| ENDINGS.map(|ending| format!("{base}{ending}")));
    forms.chain([word.to_owned()]).collect::<Vec<_>>().join(" ")
}
