//! The Russian and English words that tell "my password is X" from "my password is wrong".

use crate::words::Words;

pub(super) const PASSWORD: Words = Words::new(
    "password passwd pwd pw passcode passphrase пароль пароля паролем пароли парольчик пасс parol",
);
pub(super) const PIN: Words =
    Words::new("pin pincode пин пинкод пинкода cvv cvc cvv2 cvc2 цвв свв puk");
pub(super) const TOKEN: Words = Words::new("token secret apikey токен токена секрет");
/// Everyday words: only a value that looks generated makes them a label.
pub(super) const KEY: Words = Words::new("key ключ");
/// A password in "login bob pass hunter2", but more often a verb or a ticket.
pub(super) const PASS: &str = "pass";
/// Before "key", these make it a token.
pub(super) const KEY_KINDS: Words =
    Words::new("api апи secret секретный access license licence лицензионный");

/// The codes of doors are what people ask to have remembered, and are left alone.
pub(super) const DOORS: Words = Words::new(
    "door doors gate intercom entrance building garage домофон* двер* подъезд* калитк* ворот* шлагбаум*",
);

/// Before the label, these show that the talk is about a password that is not being told.
pub(super) const ACTIONS: Words = Words::new(
    "change* changing reset* update* rotate renew forgot* forget lost recover ask check send find \
     what whats wrong invalid incorrect смени* поменя* меня* измени* обнови* сброс* забы* потеря* \
     восстанов* спроси* узна* провер* отправ* придума* найти какой неверн* неправильн*",
);

/// The value comes next.
pub(super) const COPULAS: Words = Words::new("is 's was it's its becomes это будет был станет");
/// With "be" after them, these announce the value too.
pub(super) const FUTURE: Words = Words::new("will would shall");
/// Before a password's label, these say that a login comes ahead of the value.
pub(super) const LOGINS: Words = Words::new("login user username email логин юзер почта");
/// The value may come next ("change it to X"), or what the password opens ("password to the safe").
pub(super) const TOWARDS: Words = Words::new("to на");
/// What the password opens comes next.
pub(super) const OWNERS: Words = Words::new("for of on from от для к ко у из");
/// A place comes next, or in a reminder a time.
pub(super) const PLACES: Words = Words::new("in at в во");
/// A word before one of these ends its clause.
pub(super) const CONJUNCTIONS: Words =
    Words::new("and but please thanks и а но пожалуйста спасибо запомни");
/// These change nothing.
pub(super) const FILLERS: Words = Words::new(
    "code number now just still simply actually set changed код теперь такой вот просто новый сейчас там",
);
/// The number after one of these is not a secret.
pub(super) const NUMBERED: Words = Words::new(
    "room flat apartment office error port year windows ticket issue january february march april \
     may june july august september october november december комнат* квартир* кабинет* офис* \
     ошибк* порт* январ* феврал* март* апрел* мая июн* июл* август* сентябр* октябр* ноябр* декабр*",
);
/// After these the sentence has moved on.
pub(super) const TURNS: Words = Words::new(
    "and but or so if when because please thanks not by before after until every with about \
     today tomorrow tonight yesterday next this that again manager reset policy authentication limit count usage length field expire* \
     must should has have will can doesn't isn't и а но или если когда чтобы пожалуйста спасибо не \
     до после через кажд* по с со за при сегодня завтра послезавтра вчера утром днем вечером \
     должен истек* состоит",
);
/// What is said of a password, in the place where the password itself could stand.
pub(super) const REMARKS: Words = Words::new(
    "a an the my your our his her their it i you we he she they there here what where which how \
     too very also only always never no none same different wrong right correct incorrect invalid \
     valid bad good fine ok okay weak strong long short old new easy hard simple complex secure \
     insecure safe unsafe secret private public empty blank missing unknown lost gone forgotten \
     stolen written hidden known ready done important urgent optional mandatory necessary temporary \
     case case-sensitive mine yours below above inside somewhere under enough better best awful terrible \
     broken due overdue unique random given chosen taken told kept made over up out back later soon sent shown see use enter remind 1password bitwarden keepass \
     lastpass gmail google yandex apple icloud telegram github steam instagram facebook windows \
     netflix outlook notion mon tue wed thu fri sat sun monday tuesday wednesday thursday friday \
     saturday sunday я ты он она мы вы они его ее их мой твой наш тот та то как где что какой нет \
     да все уже еще тут здесь под см очень слишком важн* срочн* неверн* неправильн* верн* правильн* \
     стар* прежн* слаб* сложн* прост* длинн* коротк* надежн* пуст* обязател* неизвест* секрет* тайна \
     забы* запис* измен* смен* сохран* сброш* сброс* введ* спрос* напомн* нуж* надо готов* сделан* \
     выполн* удал* скрыт* пн вт ср чт пт сб вс понедельник вторник среда четверг пятница суббота \
     воскресенье",
);
/// Digits as a transcript spells them.
pub(super) const DIGITS: Words = Words::new(
    "zero oh one two three four five six seven eight nine ноль нуль один два три четыре пять шесть \
     семь восемь девять",
);
/// The number after one of these is a length.
pub(super) const AMOUNTS: Words =
    Words::new("min max minimum maximum around exactly минимум максимум около ровно длин*");

/// Without their hyphens. What looks like a password after one of these is the network's.
pub(super) const WIFI: Words = Words::new("wifi wlan вайфай вайфая вайфаю вайфае вафля вафли");
/// After "wifi", the network's name comes next.
pub(super) const NETWORK_NAMES: Words =
    Words::new("name named called ssid network сеть сети имя название называется");
/// What follows the digits in `1000Mbps` or `802.11ac`.
pub(super) const NETWORK_UNITS: Words =
    Words::new("ghz mhz mbps mbit* gbps gbit* mb mb/s gb ac ax n ггц мгц мбит* гбит*");
/// A login and its password may follow one of these.
pub(super) const ACCOUNTS: Words = Words::new(
    "login logins username user account creds credentials логин логины юзер аккаунт акк учетка вход доступ",
);
/// After "wifi" or "login", these show that the talk is of something else.
pub(super) const NOT_A_LOGIN: Words = Words::new(
    "router modem extender adapter model driver speed bill plan support page form screen error bug \
     ticket issue number id balance роутер* модем* адаптер* модел* скорост* тариф* поддержк* договор* \
     счет* страниц* ошибк* номер*",
);
/// A seed phrase's name has one of these, and one of [`SEED_KINDS`].
pub(super) const SEEDS: Words =
    Words::new("seed phrase words mnemonic сид сидка фраза фразу фразы слова слов мнемоника");
pub(super) const SEED_KINDS: Words = Words::new(
    "seed mnemonic recovery backup secret wallet metamask ledger trezor сид сидка мнемони* \
     восстановлен* резервн* секретн* кошел*",
);
/// The words of a shopping or packing list that are on the BIP-39 list too.
pub(super) const SEED_LOOK_ALIKES: Words = Words::new(
    "almond apple avocado bacon banana bean beef bread broccoli butter cabbage cake candy celery cereal \
     cheese cherry chicken cinnamon coconut coffee corn cream egg fish fruit garlic ginger grape honey \
     ice juice kiwi lemon mango maple meat milk muffin mushroom noodle nut oil olive onion orange oyster \
     peanut pear pepper pizza potato pudding pumpkin rice salad salmon salt sauce sausage soap soda soup \
     spice sugar tomato tuna turkey walnut water wheat wine bag blanket book bottle brush cable camera \
     cup dress fork glove hat helmet jacket jeans knife lamp laptop lock paper pen pencil phone pill \
     plate razor shoe skirt sock spoon tent ticket tissue torch towel toy umbrella wallet",
);
/// With the lists above, all that a secret's name is made of.
pub(super) const LABEL_GLUE: Words = Words::new(
    "the a my our new home card s for to of мой моя наш наша от для карта карты пинкод сидфраза please thanks спасибо",
);
