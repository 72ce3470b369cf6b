//! Words that show whose length "for 7 days" is: a course's, or that of something in the subject.
//!
//! They have no senses, since the grammar takes a word with none for a possible noun.

/// What is taken in courses, and the verbs for taking it.
const TREATMENTS: &str = "pill pills tablet tablets capsule capsules dose doses meds medicine medicines medication \
    drops syrup ointment inhaler injection injections insulin iron steroid steroids mg ml mcg gargle \
    calpol nurofen paracetamol tylenol advil aspirin warfarin augmentin tamiflu \
    пить пропить принимать давать капать закапывать полоскать мазать колоть промывать брызгать \
    мг мл капли капель мазь спрей железо свечи укол уколы";
const TREATMENT_STEMS: &str = "antibiotic vitamin probiotic supplement painkiller antihistamin \
    таблет лекарств антибиотик витамин сироп капсул ингаляц пробиотик нурофен парацетамол амоксиклав";
/// How the names of drugs end.
const DRUG_ENDINGS: &str = "cillin mycin cycline oxacin alexin profen azole olone isone ovir pril statin \
    циллин циллина мицин мицина профен профена";

/// What is arranged for a length of time.
const BOOKINGS: &str = "book booking rent hire reserve buy order pack plan prep extend renew borrow lend cancel pause \
    suspend hotel ticket tickets pass menu groceries pick collect refill enough supply \
    купить закупить забрать получить хватит осталось заказать забронировать бронь снять арендовать продлить оплатить собрать спланировать \
    планировать составить приготовить готовить покупать заказывать составлять план меню продукты отель билет билеты";

fn listed(list: &str, fits: impl Fn(&str) -> bool) -> bool {
    list.split_whitespace().any(fits)
}

pub(crate) fn is_treatment(word: &str) -> bool {
    listed(TREATMENTS, |entry| word == entry)
        || listed(TREATMENT_STEMS, |stem| word.starts_with(stem))
        || listed(DRUG_ENDINGS, |end| word.len() > end.len() + 1 && word.ends_with(end))
}

pub(crate) fn is_booking(word: &str) -> bool {
    listed(BOOKINGS, |entry| word == entry)
}
