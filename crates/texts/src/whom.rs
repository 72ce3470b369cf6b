//! Asking whom a reminder is for.

texts! {
    whom_to_remind() => "Whom shall I remind?", "Кому напомнить?";
    who_are_us() => "Whom do you mean by \"us\"?", "«Нам» — это кому?";
    they_will_see(what) => "They will see: {what}", "Адресат увидит: {what}";
    only_me() => "Only me", "Только мне";
    remind_here() => "This group", "В эту группу";
    me_and(names) => "Me and {names}", "Я и {names}";
    everyone() => "Everyone", "Всем";
    everyone_but(name) => "Everyone but {name}", "Всем, кроме: {name}";
    us_remembered(names) =>
        "From now on \"us\" is you and {names}. You can change that in /prefs.",
        "Теперь «нам» — это вы и {names}. Изменить это можно в /prefs.";
}
