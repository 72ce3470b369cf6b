//! Parts goods that were typed with only spaces between them.

use super::{
    nominative::agree,
    terms::{Kind, Term, Text},
};
use crate::facts::sharing::grammar::reads;

/// "Milk eggs bread" is three names, and "chicken stock" one. A run with an unknown word stays whole.
pub fn parted(run: &str) -> Vec<String> {
    let text = Text::of(run);
    let mut starts = vec![0];
    if text.is_all_goods() {
        let goods =
            Vec::from_iter((0..text.terms.len()).filter(|at| text.terms[*at].aisle().is_some()));
        let cuts = goods.windows(2).filter_map(|pair| cut_between(&text, pair[0], pair[1]));
        let words = cuts.map(|term| text.terms[term].words.start);
        // A hyphen parts nothing.
        let words = words.filter(|word| text.piece_of[*word] != text.piece_of[word - 1]);
        starts.extend(words.map(|word| text.piece_of[word]));
    }
    starts.push(text.pieces.len());
    starts.windows(2).map(|pair| text.pieces[pair[0]..pair[1]].join(" ")).collect()
}

/// The term that opens a new name, between the goods at `first` and at `second`.
fn cut_between(text: &Text, first: usize, second: usize) -> Option<usize> {
    let (terms, between) = (&text.terms, &text.terms[first + 1..second]);
    if let Some(link) = between.iter().rposition(|term| term.kind == Kind::Link) {
        // «Корм для попугая хлеб», but «булочки с маком».
        let object = between[link..].iter().position(|term| term.kind == Kind::Unknown)?;
        return Some(first + link + object + 2);
    }
    if between.is_empty() {
        return (!is_compound(text, &terms[first], &terms[second])).then_some(second);
    }
    // "Fillet of salmon".
    if between.iter().all(|term| term.kind == Kind::AmountWord) && between[0].listed == "=of" {
        return None;
    }
    let amounts_follow = !terms[0].is_amount() && terms.last().is_some_and(Term::is_amount);
    let word = |term: &Term| text.words[term.words.start].text.as_str();
    let is_russian = !word(&terms[second]).is_ascii();
    let looks_back = |term: &&Term| match term.kind {
        Kind::Quality => is_russian && !agree(word(term), word(&terms[second])),
        Kind::Percentage => is_russian,
        _ => amounts_follow,
    };
    Some(first + 1 + between.iter().take_while(looks_back).count())
}

fn is_compound(text: &Text, first: &Term, second: &Term) -> bool {
    let last = &text.words[first.words.end - 1].text;
    let is_plural = last.ends_with('s') && !last.ends_with("ss");
    !is_plural && reads("compound", &text.words[first.words.start..second.words.end])
}
